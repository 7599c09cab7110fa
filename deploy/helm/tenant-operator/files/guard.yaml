# What the guard protects. templates/_helpers.tpl turns each entry into an admission policy.
policies:
  - name: namespaces
    resources: [{group: "", plural: namespaces}]
    selectors:
      objectSelector: {matchLabels: {managed-by: tenant-operator}}
    guarded: |
      oldObject.metadata.?labels[?'managed-by'].orValue('') == 'tenant-operator' &&
      'tenant-id' in oldObject.metadata.labels && !('tenant.example.com/ephemeral' in oldObject.metadata.labels)
    labels: [tenant-id, managed-by, tenant.example.com/ephemeral, tenant.example.com/environment]
    annotations: [tenant.example.com/cluster, tenant.example.com/deletion, tenant.example.com/retained]
    refusal: >-
      this is a tenant's namespace: drop the environment from its Tenant, or delete the Tenant, so that its database is
      backed up first.

  - name: databases
    resources:
      - {group: postgresql.cnpg.io, plural: clusters}
      - {group: barmancloud.cnpg.io, plural: objectstores}
      - {group: "", plural: secrets}
    selectors:
      objectSelector: {matchLabels: {managed-by: tenant-operator}}
    guarded: |
      oldObject.metadata.?labels[?'managed-by'].orValue('') == 'tenant-operator' &&
      (oldObject.metadata.?annotations[?'tenant.example.com/archive'].hasValue() ||
      oldObject.metadata.labels[?'tenant.example.com/component'].orValue('') == 'backup')
    labels: [tenant-id, managed-by, tenant.example.com/component]
    annotations: [tenant.example.com/archive]
    refusal: >-
      a tenant's database or its backups depend on this: set postgres.enabled to false in the Tenant, so that the
      database is backed up first.

  - name: volumes
    resources: [{group: "", plural: persistentvolumeclaims}]
    selectors:
      objectSelector: {matchExpressions: [{key: cnpg.io/cluster, operator: Exists}]}
      namespaceSelector:
        matchLabels: {managed-by: tenant-operator}
        matchExpressions:
          - {key: tenant-id, operator: Exists}
          - {key: tenant.example.com/ephemeral, operator: DoesNotExist}
    guarded: |
      oldObject.metadata.?labels[?'cnpg.io/cluster'].orValue('') ==
      namespaceObject.metadata.?annotations[?'tenant.example.com/cluster'].orValue('db')
    # CloudNativePG relabels volumes at a failover, and deletes replicas' when it scales down. Its account's name depends
    # on how it was installed, so it is known by a right that it has in every namespace. Whoever has that right through a
    # wildcard, as the garbage collector does, can update Tenants too.
    exempt: |
      (request.operation == 'UPDATE' || oldObject.metadata.labels[?'cnpg.io/instanceRole'].orValue('') != 'primary') &&
      (request.userInfo.username == 'system:serviceaccount:{{ .Values.cnpg.namespace }}:{{ .Values.cnpg.serviceAccount }}' ||
      (request.userInfo.username.startsWith('system:serviceaccount:') &&
      authorizer.group('postgresql.cnpg.io').resource('clusters').subresource('finalizers').check('update').allowed() &&
      !authorizer.group('tenant.example.com').resource('tenants').check('update').allowed()))
    labels: [cnpg.io/cluster, cnpg.io/instanceRole]
    annotations: [cnpg.io/pvcStatus]
    refusal: >-
      this volume holds a tenant's database: lower postgres.instances, or set postgres.enabled to false in the Tenant,
      so that it is backed up first.

  - name: retained-volumes
    resources: [{group: "", plural: persistentvolumes}]
    selectors:
      objectSelector: {matchExpressions: [{key: tenant.example.com/retained-data, operator: Exists}]}
    guarded: oldObject.metadata.?labels[?'tenant.example.com/retained-data'].hasValue()
    labels: [tenant.example.com/retained-data]
    annotations: [tenant.example.com/archive, tenant.example.com/reclaim-policy, tenant.example.com/claim-uid]
    fields: [spec.persistentVolumeReclaimPolicy, spec.claimRef.uid, spec.claimRef.name, spec.claimRef.namespace]
    refusal: >-
      this volume is retained for a deleted tenant, and may hold data that no backup has: kubectl tenant volume list
      says until when, and kubectl tenant volume release lets it go.

  - name: retained-secrets
    resources: [{group: "", plural: secrets}]
    selectors:
      objectSelector: {matchExpressions: [{key: tenant.example.com/retained-data, operator: Exists}]}
    guarded: |
      request.namespace == '{{ .Release.Namespace }}' &&
      oldObject.metadata.?labels[?'tenant.example.com/retained-data'].hasValue()
    labels: [tenant.example.com/retained-data]
    fields: [data]
    refusal: >-
      this holds a deleted tenant's Secrets, which its restore needs: they go when its archive is erased.

  - name: archives
    resources: [{group: tenant.example.com, plural: tenantarchives}]
    guarded: "true"
    labels: [tenant-id, managed-by]
    refusal: >-
      this archive says where a database's backups are, and more than its record in the store: keep it, or export it first.

  - name: crds
    resources: [{group: apiextensions.k8s.io, plural: customresourcedefinitions}]
    guarded: |
      oldObject.metadata.name in ['tenants.tenant.example.com', 'tenantarchives.tenant.example.com',
      'databaseoperations.tenant.example.com', 'clusters.postgresql.cnpg.io', 'objectstores.barmancloud.cnpg.io']
    refusal: >-
      deleting this CRD deletes every object of its kind with no backup: delete the Tenants and export their archives
      first.
