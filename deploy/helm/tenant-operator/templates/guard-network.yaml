{{- if .Values.guard.enabled }}
# NetworkPolicies add up, so one of a tenant's could open what the operator's have closed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" "network" | nindent 2 }}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}
  matchConstraints:
    namespaceSelector: {matchLabels: {managed-by: tenant-operator}}
    resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [networkpolicies]}
  matchConditions:
    - name: changes-the-rules
      expression: oldObject == null || object.spec != oldObject.spec
    - name: cannot-change-the-tenant
      expression: "!authorizer.group('tenant.example.com').resource('tenants').check('patch').allowed()"
  variables:
    - name: opensIngress
      expression: >-
        object.spec.?ingress.orValue([]).exists(rule, size(rule.?from.orValue([])) == 0 ||
        rule.from.exists(peer, has(peer.namespaceSelector) || has(peer.ipBlock)))
    # Naming the cluster's DNS server, by its pods' labels, opens nothing new.
    - name: opensEgress
      expression: >-
        object.spec.?egress.orValue([]).exists(rule, size(rule.?to.orValue([])) == 0 ||
        rule.to.exists(peer, has(peer.ipBlock) || (has(peer.namespaceSelector) &&
        !(size(rule.?ports.orValue([])) > 0 && rule.ports.all(port, !has(port.endPort) && port.?port.orValue(0) in [53, 5353]) &&
        (peer.namespaceSelector.?matchLabels[?'kubernetes.io/metadata.name'].orValue('') == '{{ .Values.network.dnsNamespace }}' ||
        peer.?podSelector.?matchLabels[?'k8s-app'].orValue('') == 'kube-dns')))))
    # Matches key=value of each label that the pods of a database, a pooler or a copy may have.
    - name: ofDatabases
      expression: >-
        '^([a-z0-9.]*cnpg[.]io/|tenant[.]example[.]com/|batch[.]kubernetes[.]io/|topology[.]|' +
        '(tenant-id|managed-by|job-name|controller-uid|pod-template-hash|app[.]kubernetes[.]io/(instance|version))=|' +
        '(role=(primary|replica)|app[.]kubernetes[.]io/(name=postgresql|component=(database|pooler)|managed-by=cloudnative-pg))$)'
    - name: inherited
      expression: params.metadata.?annotations[?'tenant.example.com/database-labels'].orValue('').split(',')
    - name: sparesDatabases
      expression: >-
        object.spec.podSelector.?matchLabels.orValue({}).map(key, key + '=' + object.spec.podSelector.matchLabels[key])
        .exists(label, !label.matches(variables.ofDatabases) && !(label in variables.inherited)) ||
        object.spec.podSelector.?matchExpressions.orValue([]).exists(term,
        (term.key == 'cnpg.io/cluster' && term.operator == 'DoesNotExist') ||
        (term.operator == 'In' && term.values.map(value, term.key + '=' + value)
        .all(label, !label.matches(variables.ofDatabases) && !(label in variables.inherited))))
  validations:
    - expression: variables.sparesDatabases || !(variables.opensIngress || variables.opensEgress)
      reason: Forbidden
      message: >-
        this would open the database's pods beyond the namespace. Select your own pods by a label of theirs, or add
        {key: cnpg.io/cluster, operator: DoesNotExist} to podSelector.matchExpressions. For a client of the database,
        ask the platform team to write networkPolicy.databaseFrom in the Tenant
    - expression: "!variables.opensEgress || !('Egress' in params.spec.policyTypes)"
      reason: Forbidden
      message: >-
        this namespace has egressIsolation, so its own policies may lead only to its own pods and to DNS. For another
        destination, ask the platform team to write networkPolicy.allowTo in the Tenant
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "guard.metadata" "network" | nindent 2 }}
spec:
  policyName: tenant-guard-network
  paramRef: {name: tenant-isolation, parameterNotFoundAction: Allow}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" "isolation" | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector: {matchLabels: {managed-by: tenant-operator}}
    objectSelector: {matchLabels: {managed-by: tenant-operator}}
    resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: ["*"], operations: [UPDATE, DELETE], resources: [networkpolicies]}
  matchConditions:
    - name: is-the-operators
      expression: request.name.startsWith('tenant-') || oldObject.metadata.name.startsWith('tenant-')
    - name: cannot-change-the-tenant
      expression: "!authorizer.group('tenant.example.com').resource('tenants').check('patch').allowed()"
  validations:
    - expression: has(namespaceObject.metadata.deletionTimestamp)
      reason: Forbidden
      message: this policy is the platform's; ask the platform team to change networkPolicy in the Tenant
---
{{ include "guard.binding" "isolation" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "guard.metadata" "database-pods" | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector: {matchLabels: {managed-by: tenant-operator}}
    objectSelector: {matchExpressions: [{key: cnpg.io/cluster, operator: Exists}]}
    resourceRules:
      - {apiGroups: [""], apiVersions: ["*"], operations: [UPDATE], resources: [pods]}
  matchConditions:
    - name: changes-labels
      expression: object.metadata.?labels != oldObject.metadata.?labels
  validations:
    # Controllers, CloudNativePG among them, have that right in every namespace.
    - expression: authorizer.group('').resource('pods').check('patch').allowed()
      reason: Forbidden
      message: network policies go by the labels of a database's pods, so only the platform can change them
---
{{ include "guard.binding" "database-pods" }}
{{- end }}
