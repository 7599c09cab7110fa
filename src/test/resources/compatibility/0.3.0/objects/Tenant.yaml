apiVersion: tenant.example.com/v1
kind: Tenant
metadata: {name: full}
spec:
  access:
  - {kind: ServiceAccount, name: sample, namespace: acme-prod, role: edit}
  adminUsers: [sample]
  autoscaling:
  - behavior:
      scaleDown:
        policies:
        - {periodSeconds: 2, type: Pods, value: 2}
        selectPolicy: Max
        stabilizationWindowSeconds: 2
        tolerance: '2'
      scaleUp:
        policies:
        - {periodSeconds: 2, type: Pods, value: 2}
        selectPolicy: Max
        stabilizationWindowSeconds: 2
        tolerance: '2'
    connectionsPerReplica: 2
    cpuUtilization: 2
    maxReplicas: 2
    memoryUtilization: 2
    metrics:
    - containerResource:
        container: sample
        name: sample
        target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
      external:
        describedObject: {apiVersion: sample, kind: sample, name: sample}
        metric:
          name: sample
          selector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
        target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
      object:
        describedObject: {apiVersion: sample, kind: sample, name: sample}
        metric:
          name: sample
          selector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
        target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
      pods:
        describedObject: {apiVersion: sample, kind: sample, name: sample}
        metric:
          name: sample
          selector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
        target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
      resource:
        container: sample
        name: sample
        target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
      type: Resource
    minReplicas: 2
    target: {kind: Deployment, name: sample}
    vertical: Recommend
  deletion: {backup: Final, gracePeriod: 1h, maxBackupAge: 1h, policy: Delete, protected: false, keepBackupsFor: 30d, applicationVolumes: Delete,
    keepVolumesFor: 1h}
  displayName: Acme Corp
  environments:
  - access:
    - {kind: ServiceAccount, name: sample, namespace: acme-prod, role: edit}
    autoscaling:
    - behavior:
        scaleDown:
          policies:
          - {periodSeconds: 2, type: Pods, value: 2}
          selectPolicy: Max
          stabilizationWindowSeconds: 2
          tolerance: '2'
        scaleUp:
          policies:
          - {periodSeconds: 2, type: Pods, value: 2}
          selectPolicy: Max
          stabilizationWindowSeconds: 2
          tolerance: '2'
      connectionsPerReplica: 2
      cpuUtilization: 2
      maxReplicas: 2
      memoryUtilization: 2
      metrics:
      - containerResource:
          container: sample
          name: sample
          target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
        external:
          describedObject: {apiVersion: sample, kind: sample, name: sample}
          metric:
            name: sample
            selector:
              matchExpressions:
              - key: sample
                operator: In
                values: [sample]
              matchLabels: {key: sample}
          target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
        object:
          describedObject: {apiVersion: sample, kind: sample, name: sample}
          metric:
            name: sample
            selector:
              matchExpressions:
              - key: sample
                operator: In
                values: [sample]
              matchLabels: {key: sample}
          target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
        pods:
          describedObject: {apiVersion: sample, kind: sample, name: sample}
          metric:
            name: sample
            selector:
              matchExpressions:
              - key: sample
                operator: In
                values: [sample]
              matchLabels: {key: sample}
          target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
        resource:
          container: sample
          name: sample
          target: {averageUtilization: 2, averageValue: '2', type: Utilization, value: '2'}
        type: Resource
      minReplicas: 2
      target: {kind: Deployment, name: sample}
      vertical: Recommend
    deletion: {backup: Final, gracePeriod: 1h, maxBackupAge: 1h, policy: Delete, protected: false, keepBackupsFor: 30d, applicationVolumes: Delete,
      keepVolumesFor: 1h}
    ephemeral: false
    labels: {key: sample}
    limitRange:
      limits:
      - default: {cpu: '2'}
        defaultRequest: {cpu: '2'}
        max: {cpu: '2'}
        maxLimitRequestRatio: {cpu: '2'}
        min: {cpu: '2'}
        type: Container
    name: sample
    networkPolicy:
      allowFrom:
      - from:
        - ipBlock:
            cidr: 192.0.2.0/24
            except: [sample]
          namespaceSelector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
          podSelector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
        ports:
        - {endPort: 2, port: 5432, protocol: TCP}
      allowTo:
      - ports:
        - {endPort: 2, port: 5432, protocol: TCP}
        to:
        - ipBlock:
            cidr: 192.0.2.0/24
            except: [sample]
          namespaceSelector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
          podSelector:
            matchExpressions:
            - key: sample
              operator: In
              values: [sample]
            matchLabels: {key: sample}
      egressIsolation: true
      ingressIsolation: true
      databaseFrom:
      - ipBlock:
          cidr: 10.0.0.0/8
          except: [10.1.0.0/16]
        namespaceSelector:
          matchExpressions:
          - key: sample
            operator: In
            values: [sample]
          matchLabels: {key: sample}
        podSelector:
          matchExpressions:
          - key: sample
            operator: In
            values: [sample]
          matchLabels: {key: sample}
    nodePool: sample
    postgres:
      backup:
        backupOwnerReference: none
        method: plugin
        objectStore:
          azureCredentials:
            connectionString: {key: sample, name: sample}
            inheritFromAzureAD: true
            storageAccount: {key: sample, name: sample}
            storageKey: {key: sample, name: sample}
            storageSasToken: {key: sample, name: sample}
            useDefaultAzureCredentials: true
          data: {compression: bzip2, encryption: AES256, immediateCheckpoint: true, jobs: 2}
          destinationPath: s3://backups/tenants
          endpointCA: {key: sample, name: sample}
          endpointURL: https://s3.example.com
          googleCredentials:
            applicationCredentials: {key: sample, name: sample}
            gkeEnvironment: true
          historyTags: {key: sample}
          s3Credentials:
            accessKeyId: {key: sample, name: sample}
            inheritFromIAMRole: true
            region: {key: sample, name: sample}
            secretAccessKey: {key: sample, name: sample}
            sessionToken: {key: sample, name: sample}
          tags: {key: sample}
          wal: {compression: bzip2, encryption: AES256, maxParallel: 2}
        retentionPolicy: 30d
        schedule: 0 2 * * *
        sharedCredentials: true
        volumeSnapshot: {className: sample, online: true, snapshotOwnerReference: none, independent: true}
        inspection: Auto
        sidecarEnv:
        - {name: TZ, value: UTC}
        keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
        vault:
          keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
          maxSize: 1Gi
          objectStore:
            azureCredentials:
              connectionString: {key: sample, name: sample}
              inheritFromAzureAD: true
              storageAccount: {key: sample, name: sample}
              storageKey: {key: sample, name: sample}
              storageSasToken: {key: sample, name: sample}
              useDefaultAzureCredentials: true
            data: {compression: none, encryption: AES256, immediateCheckpoint: true, jobs: 2}
            destinationPath: s3://backups/tenants
            endpointCA: {key: sample, name: sample}
            endpointURL: https://s3.example.com
            googleCredentials:
              applicationCredentials: {key: sample, name: sample}
              gkeEnvironment: true
            historyTags: {key: sample}
            s3Credentials:
              accessKeyId: {key: sample, name: sample}
              inheritFromIAMRole: true
              region: {key: sample, name: sample}
              secretAccessKey: {key: sample, name: sample}
              sessionToken: {key: sample, name: sample}
            tags: {key: sample}
            wal: {compression: none, encryption: AES256, maxParallel: 2}
          retentionPolicy: 30d
      className: sample
      databases:
      - extensions:
        - {name: sample, schema: sample, version: '1.0'}
        name: sample
        owner: app
        schemas:
        - {name: sample, owner: app}
      drill: {database: app, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
      enabled: true
      hibernated: true
      imageName: postgresql:17
      instances: 2
      onExistingArchive: Hold
      parameters: {key: sample}
      pooler:
        instances: 2
        pgbouncer:
          parameters: {key: sample}
          poolMode: session
        resources:
          limits: {cpu: '2'}
          requests: {cpu: '2'}
      publications:
      - dbname: sample
        name: sample
        parameters: {key: sample}
        target:
          allTables: false
          objects:
          - table: {name: sample, schema: sample}
            tablesInSchema: sample
      resources:
        limits: {cpu: '2'}
        requests: {cpu: '2'}
      restoreFrom: {archive: sample, empty: false, replaces: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90, targetTime: '2026-03-01T02:00:00Z', location: ObjectStore,
        targetXID: 3}
      roles:
      - comment: sample
        connectionLimit: 2
        createdb: true
        inRoles: [sample]
        inherit: true
        login: true
        name: sample
        replication: true
      storage:
        size: '2'
        storageClass: sample
        autoGrow: {limit: 50Gi}
      subscriptions:
      - dbname: sample
        name: sample
        parameters: {key: sample}
        publicationDBName: sample
        publicationName: sample
        source:
          host: db.example.com
          password: {key: sample, name: sample}
          port: 2
          sslmode: disable
          user: sample
      - dbname: sample
        name: sibling
        parameters: {key: sample}
        publicationDBName: sample
        publicationName: sample
        source: {environment: prod}
      vertical: Recommend
      approve: {destinationPath: 's3://backups/tenants', major: 17, size: 1Gi, storageClass: sample, writesBeforeBackup: true}
      clusterOverlay:
        postgresql:
          pg_hba: [hostnossl all all all reject]
      evictable: true
      maintenance: {duration: 1h, timeZone: Europe/Berlin, wave: 1, window: 0 3 * * 0}
      selfService: {copies: 2, maxAge: 1h}
    resourceQuota:
      hard: {cpu: '2'}
  labels: {key: sample}
  limitRange:
    limits:
    - default: {cpu: '2'}
      defaultRequest: {cpu: '2'}
      max: {cpu: '2'}
      maxLimitRequestRatio: {cpu: '2'}
      min: {cpu: '2'}
      type: Container
  namespacePrefix: acme
  networkPolicy:
    allowFrom:
    - from:
      - ipBlock:
          cidr: 192.0.2.0/24
          except: [sample]
        namespaceSelector:
          matchExpressions:
          - key: sample
            operator: In
            values: [sample]
          matchLabels: {key: sample}
        podSelector:
          matchExpressions:
          - key: sample
            operator: In
            values: [sample]
          matchLabels: {key: sample}
      ports:
      - {endPort: 2, port: 5432, protocol: TCP}
    allowTo:
    - ports:
      - {endPort: 2, port: 5432, protocol: TCP}
      to:
      - ipBlock:
          cidr: 192.0.2.0/24
          except: [sample]
        namespaceSelector:
          matchExpressions:
          - key: sample
            operator: In
            values: [sample]
          matchLabels: {key: sample}
        podSelector:
          matchExpressions:
          - key: sample
            operator: In
            values: [sample]
          matchLabels: {key: sample}
    egressIsolation: true
    ingressIsolation: true
    databaseFrom:
    - ipBlock:
        cidr: 10.0.0.0/8
        except: [10.1.0.0/16]
      namespaceSelector:
        matchExpressions:
        - key: sample
          operator: In
          values: [sample]
        matchLabels: {key: sample}
      podSelector:
        matchExpressions:
        - key: sample
          operator: In
          values: [sample]
        matchLabels: {key: sample}
  nodePool: sample
  postgres:
    backup:
      backupOwnerReference: none
      method: plugin
      objectStore:
        azureCredentials:
          connectionString: {key: sample, name: sample}
          inheritFromAzureAD: true
          storageAccount: {key: sample, name: sample}
          storageKey: {key: sample, name: sample}
          storageSasToken: {key: sample, name: sample}
          useDefaultAzureCredentials: true
        data: {compression: bzip2, encryption: AES256, immediateCheckpoint: true, jobs: 2}
        destinationPath: s3://backups/tenants
        endpointCA: {key: sample, name: sample}
        endpointURL: https://s3.example.com
        googleCredentials:
          applicationCredentials: {key: sample, name: sample}
          gkeEnvironment: true
        historyTags: {key: sample}
        s3Credentials:
          accessKeyId: {key: sample, name: sample}
          inheritFromIAMRole: true
          region: {key: sample, name: sample}
          secretAccessKey: {key: sample, name: sample}
          sessionToken: {key: sample, name: sample}
        tags: {key: sample}
        wal: {compression: bzip2, encryption: AES256, maxParallel: 2}
      retentionPolicy: 30d
      schedule: 0 2 * * *
      sharedCredentials: true
      volumeSnapshot: {className: sample, online: true, snapshotOwnerReference: none, independent: true}
      inspection: Auto
      sidecarEnv:
      - {name: TZ, value: UTC}
      keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
      vault:
        keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
        maxSize: 1Gi
        objectStore:
          azureCredentials:
            connectionString: {key: sample, name: sample}
            inheritFromAzureAD: true
            storageAccount: {key: sample, name: sample}
            storageKey: {key: sample, name: sample}
            storageSasToken: {key: sample, name: sample}
            useDefaultAzureCredentials: true
          data: {compression: none, encryption: AES256, immediateCheckpoint: true, jobs: 2}
          destinationPath: s3://backups/tenants
          endpointCA: {key: sample, name: sample}
          endpointURL: https://s3.example.com
          googleCredentials:
            applicationCredentials: {key: sample, name: sample}
            gkeEnvironment: true
          historyTags: {key: sample}
          s3Credentials:
            accessKeyId: {key: sample, name: sample}
            inheritFromIAMRole: true
            region: {key: sample, name: sample}
            secretAccessKey: {key: sample, name: sample}
            sessionToken: {key: sample, name: sample}
          tags: {key: sample}
          wal: {compression: none, encryption: AES256, maxParallel: 2}
        retentionPolicy: 30d
    className: sample
    clusterName: db
    databases:
    - extensions:
      - {name: sample, schema: sample, version: '1.0'}
      name: sample
      owner: app
      schemas:
      - {name: sample, owner: app}
    drill: {database: app, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
    enabled: true
    hibernated: true
    imageName: postgresql:17
    instances: 2
    onExistingArchive: Hold
    parameters: {key: sample}
    pooler:
      instances: 2
      pgbouncer:
        parameters: {key: sample}
        poolMode: session
      resources:
        limits: {cpu: '2'}
        requests: {cpu: '2'}
    publications:
    - dbname: sample
      name: sample
      parameters: {key: sample}
      target:
        allTables: false
        objects:
        - table: {name: sample, schema: sample}
          tablesInSchema: sample
    resources:
      limits: {cpu: '2'}
      requests: {cpu: '2'}
    roles:
    - comment: sample
      connectionLimit: 2
      createdb: true
      inRoles: [sample]
      inherit: true
      login: true
      name: sample
      replication: true
    storage:
      size: '2'
      storageClass: sample
      autoGrow: {limit: 50Gi}
    subscriptions:
    - dbname: sample
      name: sample
      parameters: {key: sample}
      publicationDBName: sample
      publicationName: sample
      source:
        host: db.example.com
        password: {key: sample, name: sample}
        port: 2
        sslmode: disable
        user: sample
    - dbname: sample
      name: sibling
      parameters: {key: sample}
      publicationDBName: sample
      publicationName: sample
      source: {environment: prod}
    vertical: Recommend
    approve: {destinationPath: 's3://backups/tenants', major: 17, size: 1Gi, storageClass: sample, writesBeforeBackup: true}
    clusterOverlay:
      postgresql:
        pg_hba: [hostnossl all all all reject]
    evictable: true
    maintenance: {duration: 1h, timeZone: Europe/Berlin, wave: 1, window: 0 3 * * 0}
    selfService: {copies: 2, maxAge: 1h}
  resourceQuota:
    hard: {cpu: '2'}
status:
  conditions:
  - {lastTransitionTime: '2026-03-01T02:00:00Z', message: sample, observedGeneration: 2, reason: sample, status: 'True', type: sample}
  firstActiveAt: '2026-03-01T02:00:00Z'
  namespaces: [sample]
  observedGeneration: 2
  phase: Active
  postgres:
  - archive: sample
    cluster: sample
    clusterUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
    connectionSecret: sample
    connectionSecrets: {key: sample}
    drillDueAt: '2026-03-01T02:00:00Z'
    environment: prod
    hibernated: true
    lastDrill: {finishedAt: '2026-03-01T02:00:00Z', name: sample, passed: true, restoreSeconds: 2}
    lastGoodBackup: {name: sample, stoppedAt: '2026-03-01T02:00:00Z'}
    namespace: acme-prod
    onDeletion:
      keeps: [sample]
      removes: [sample]
    roleSecrets: {key: sample}
    walArchiving: true
    archiveUID: sample
  recommendations:
  - {container: sample, cpu: sample, environment: prod, memory: sample, target: sample}
  removals:
  - {committedAt: '2026-03-01T02:00:00Z', extent: Database, namespace: acme-prod, requestedAt: '2026-03-01T02:00:00Z', step: sample}
  summary: {databases: 2, drillPassed: true, lastBackupAt: '2026-03-01T02:00:00Z', lastDrillAt: '2026-03-01T02:00:00Z', problem: sample, hibernated: 2}
  causes:
  - {condition: sample, message: sample, namespace: sample, reason: sample}
  deletionRules:
    key: {backup: Final, gracePeriod: 1h, keepBackupsFor: 30d, maxBackupAge: 1h, policy: Delete, protected: true, applicationVolumes: Retain,
      keepVolumesFor: 30d}
  lifetimes:
  - {environment: sample, expired: true, expiresAt: '2026-03-01T02:00:00Z', since: '2026-03-01T02:00:00Z'}
  operations:
  - committedAt: '2026-03-01T02:00:00Z'
    kind: Removal
    removedAt: '2026-03-01T02:00:00Z'
    requestedAt: '2026-03-01T02:00:00Z'
    restoreFrom: {archive: sample, replaces: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90, targetTime: '2026-03-01T02:00:00Z', location: ObjectStore,
      targetXID: 3}
    rules:
      backup: Final
      drill: {database: sample, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
      gracePeriodSeconds: 2
      keepBackupsFor: 30d
      maxBackupAgeSeconds: 2
      applicationVolumes: Delete
      keepVolumesFor: sample
    step: sample
    subject:
      clusterName: sample
      clusterUIDs: [6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90]
      environment: sample
      ephemeral: true
      extent: Database
      namespace: sample
      namespaceUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
  - committedAt: '2026-03-01T02:00:00Z'
    kind: Removal
    removedAt: '2026-03-01T02:00:00Z'
    requestedAt: '2026-03-01T02:00:00Z'
    restoreFrom: {empty: true}
    rules:
      backup: Final
      drill: {database: sample, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
      gracePeriodSeconds: 2
      keepBackupsFor: 30d
      maxBackupAgeSeconds: 2
    step: sample
    subject:
      clusterName: sample
      clusterUIDs: [6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90]
      environment: sample
      ephemeral: true
      extent: Database
      namespace: acme-empty
      namespaceUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
  - committedAt: '2026-03-01T02:00:00Z'
    kind: Removal
    removedAt: '2026-03-01T02:00:00Z'
    requestedAt: '2026-03-01T02:00:00Z'
    restoreFrom: {environment: prod}
    rules:
      backup: Final
      drill: {database: sample, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
      gracePeriodSeconds: 2
      keepBackupsFor: 30d
      maxBackupAgeSeconds: 2
    step: sample
    subject:
      clusterName: sample
      clusterUIDs: [6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90]
      environment: sample
      ephemeral: true
      extent: Database
      namespace: acme-environment
      namespaceUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
  - committedAt: '2026-03-01T02:00:00Z'
    kind: Removal
    removedAt: '2026-03-01T02:00:00Z'
    requestedAt: '2026-03-01T02:00:00Z'
    restoreFrom:
      folder:
        objectStore:
          azureCredentials:
            connectionString: {key: sample, name: sample}
            inheritFromAzureAD: true
            storageAccount: {key: sample, name: sample}
            storageKey: {key: sample, name: sample}
            storageSasToken: {key: sample, name: sample}
            useDefaultAzureCredentials: true
          data: {compression: none, encryption: AES256, immediateCheckpoint: true, jobs: 2}
          destinationPath: s3://backups/tenants
          endpointCA: {key: sample, name: sample}
          endpointURL: https://s3.example.com
          googleCredentials:
            applicationCredentials: {key: sample, name: sample}
            gkeEnvironment: true
          historyTags: {key: sample}
          s3Credentials:
            accessKeyId: {key: sample, name: sample}
            inheritFromIAMRole: true
            region: {key: sample, name: sample}
            secretAccessKey: {key: sample, name: sample}
            sessionToken: {key: sample, name: sample}
          tags: {key: sample}
          wal: {compression: none, encryption: AES256, maxParallel: 2}
        serverName: sample
    rules:
      backup: Final
      drill: {database: sample, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
      gracePeriodSeconds: 2
      keepBackupsFor: 30d
      maxBackupAgeSeconds: 2
    step: sample
    subject:
      clusterName: sample
      clusterUIDs: [6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90]
      environment: sample
      ephemeral: true
      extent: Database
      namespace: acme-folder
      namespaceUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
  - committedAt: '2026-03-01T02:00:00Z'
    kind: Removal
    removedAt: '2026-03-01T02:00:00Z'
    requestedAt: '2026-03-01T02:00:00Z'
    restoreFrom:
      import:
        databases: [sample]
        host: db.example.com
        password: {key: sample, name: sample}
        port: 5432
        roles: [sample]
        sslmode: disable
        user: sample
    rules:
      backup: Final
      drill: {database: sample, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
      gracePeriodSeconds: 2
      keepBackupsFor: 30d
      maxBackupAgeSeconds: 2
    step: sample
    subject:
      clusterName: sample
      clusterUIDs: [6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90]
      environment: sample
      ephemeral: true
      extent: Database
      namespace: acme-import
      namespaceUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
  waiting:
  - {namespace: sample, reason: sample, since: '2026-03-01T02:00:00Z'}
---
apiVersion: tenant.example.com/v1
kind: Tenant
metadata: {name: alternatives}
spec:
  displayName: Other
  namespacePrefix: other
  postgres:
    imageCatalogRef: {kind: ClusterImageCatalog, name: postgresql, major: 17, apiGroup: postgresql.cnpg.io}
  environments:
  - name: staging
    postgres:
      imageCatalogRef: {kind: ClusterImageCatalog, name: postgresql, major: 17, apiGroup: postgresql.cnpg.io}
      restoreFrom: {environment: prod}
---
apiVersion: tenant.example.com/v1
kind: Tenant
metadata: {name: moving-in}
spec:
  displayName: Moving in
  namespacePrefix: moving
  postgres:
    databases:
    - name: orders
      passwordSecret: {name: sample, key: password}
    roles:
    - name: analyst
      login: true
      passwordSecret: {name: sample, key: password}
  environments:
  - name: adopted
    namespace: shop
    postgres:
      adopt: {name: pg, uid: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90}
      databases:
      - name: orders
        passwordSecret: {name: sample, key: password}
      roles:
      - name: analyst
        login: true
        passwordSecret: {name: sample, key: password}
  - name: folder
    postgres:
      restoreFrom:
        folder:
          objectStore:
            azureCredentials:
              connectionString: {key: sample, name: sample}
              inheritFromAzureAD: true
              storageAccount: {key: sample, name: sample}
              storageKey: {key: sample, name: sample}
              storageSasToken: {key: sample, name: sample}
              useDefaultAzureCredentials: true
            data: {compression: none, encryption: AES256, immediateCheckpoint: true, jobs: 2}
            destinationPath: s3://backups/tenants
            endpointCA: {key: sample, name: sample}
            endpointURL: https://s3.example.com
            googleCredentials:
              applicationCredentials: {key: sample, name: sample}
              gkeEnvironment: true
            historyTags: {key: sample}
            s3Credentials:
              accessKeyId: {key: sample, name: sample}
              inheritFromIAMRole: true
              region: {key: sample, name: sample}
              secretAccessKey: {key: sample, name: sample}
              sessionToken: {key: sample, name: sample}
            tags: {key: sample}
            wal: {compression: none, encryption: AES256, maxParallel: 2}
          serverName: sample
  - name: imported
    postgres:
      restoreFrom:
        import:
          databases: [sample]
          host: db.example.com
          password: {key: sample, name: sample}
          port: 5432
          roles: [sample]
          sslmode: disable
          user: sample
  - {name: preview, ephemeral: true, ttl: 72h}
