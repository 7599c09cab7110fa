apiVersion: tenant.example.com/v1
kind: TenantArchive
metadata: {name: full}
spec:
  clusterName: db
  clusterUID: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90
  createdAt: '2026-03-01T02:00:00Z'
  databases:
  - {name: sample, owner: app}
  environment: prod
  imageName: postgresql:17
  life: 2
  lostAt: '2026-03-01T02:00:00Z'
  method: plugin
  namespace: acme-prod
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
  recoveryParameters: {key: 2}
  restorableBy: [sample]
  restoredFrom:
    archive: sample
    request: {archive: sample, empty: false, replaces: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90, targetTime: '2026-03-01T02:00:00Z', location: ObjectStore,
      targetXID: 3}
    targetTime: '2026-03-01T02:00:00Z'
    sameCluster: true
  seal:
    backupID: sample
    backupName: sample
    backupTime: '2026-03-01T02:00:00Z'
    basis: Final
    clearedUIDs: [sample]
    sealedAt: '2026-03-01T02:00:00Z'
    snapshots:
    - annotations: {key: sample}
      className: sample
      driver: sample
      handle: sample
      labels: {key: sample}
      name: sample
      restoreSize: 2
    waivedUIDs: [sample]
    backupEndLSN: 0/3000060
    keepBackupsFor: 30d
    otherSnapshots: [sample]
    retainedVolumes: [sample]
    storeInspected: true
    end: {lsn: 0/3000060, segment: '000000010000000000000003'}
    unloggedTables: true
  serverName: sample
  serviceAccountTemplate:
    metadata:
      annotations: {key: sample}
      labels: {key: sample}
  storage:
    size: '2'
    storageClass: sample
    autoGrow: {limit: 50Gi}
  tenant: acme
  tenantSpec: {displayName: Acme Corp, namespacePrefix: acme}
  adoption:
    at: '2026-03-01T02:00:00Z'
    keptFolder: true
    classSidecar: sample
    restarts: true
    sidecarResources:
      limits: {key: 1Gi}
      requests: {key: 1Gi}
  clusterOverlay:
    postgresql:
      pg_hba: [hostnossl all all all reject]
  eraseAfter: '2026-03-01T02:00:00Z'
  erasure:
    baseBackups: [sample]
    bytes: 2
    erasedAt: '2026-03-01T02:00:00Z'
    files: 2
    ground: EraseAfter
    snapshots: [sample]
    startedAt: '2026-03-01T02:00:00Z'
    stoppedAt: '2026-03-01T02:00:00Z'
    volumes: [sample]
    warnedAt: '2026-03-01T02:00:00Z'
    emptiedAt: '2026-03-01T02:00:00Z'
    folder: sample
    otherFiles: {count: 2, example: sample}
  expireWAL: true
  holds:
  - {name: sample, reason: sample}
  independentSnapshots: true
  inspection: Auto
  sidecarEnv:
  - {name: TZ, value: UTC}
  systemID: '7400000000000000001'
  installation: sample
  locations:
  - drainUntil: '2026-03-01T02:00:00Z'
    eraseAfter: '2026-03-01T02:00:00Z'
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
    retention:
      keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
      retentionPolicy: 30d
    role: Former
    since: '2026-03-01T02:00:00Z'
  move: {effectiveAt: '2026-03-01T02:00:00Z', failure: sample, from: '2026-03-01T02:00:00Z', keepBackupsFor: sample, leavesAdoptedFolder: true,
    since: '2026-03-01T02:00:00Z', step: Copying, to: sample}
  retained:
    keepVolumesFor: sample
    namespaceUID: sample
    restoredInto: sample
    secrets: [sample]
    secretsErasedAt: '2026-03-01T02:00:00Z'
    secretsLeftOut: [sample]
    secretsPassedOver: [sample]
    since: '2026-03-01T02:00:00Z'
    unusable: {at: '2026-03-01T02:00:00Z', cause: sample, restore: sample}
    volumes:
    - claim:
        accessModes: [sample]
        annotations: {key: sample}
        labels: {key: sample}
        name: sample
        size: 1Gi
        storageClassName: sample
        uid: sample
        volumeMode: sample
      endedAt: '2026-03-01T02:00:00Z'
      ground: Erasure
      name: sample
      problem: sample
      reclaimPolicy: sample
      size: 1Gi
      state: Lost
      uid: sample
      use: Application
      waived: true
  retention:
    keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
    retentionPolicy: 30d
  tenantLabels: {key: sample}
status:
  phase: Live
  expiry: {eraseAfter: '2026-03-01T02:00:00Z', erasesAt: '2026-03-01T02:00:00Z', message: sample, reason: DatabaseRemains, uid: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90,
    warnedAt: '2026-03-01T02:00:00Z'}
  holds:
  - {name: sample, placedAt: '2026-03-01T02:00:00Z', reason: sample, releasedAt: '2026-03-01T02:00:00Z'}
  inspection:
    answered: [sample]
    at: '2026-03-01T02:00:00Z'
    cause: sample
    contents:
      baseBackups:
      - {bytes: 2, endedAt: '2026-03-01T02:00:00Z', id: sample, problem: sample, until: '2026-03-01T02:00:00Z'}
      bytes: 2
      lastWAL: '000000010000000000000003'
      lateWAL: '000000010000000000000004'
      needsBackup: true
      problems: [sample]
      ranges:
      - backupID: sample
        from: '2026-03-01T02:00:00Z'
        latest: true
        until: '2026-03-01T02:00:00Z'
        end: {lsn: 0/3000060, segment: '000000010000000000000003'}
        endProblem: sample
        historyStored: true
        lastWAL: sample
      readAt: '2026-03-01T02:00:00Z'
      kept:
      - {id: sample, time: '2026-03-01T02:00:00Z'}
    expectedBackupID: sample
    recordDigest: sample
    recordProblem: sample
    request: sample
    unreadableSince: '2026-03-01T02:00:00Z'
    verdict: Damaged
    database: sample
    holdMarks:
    - {name: sample, reason: sample}
    otherInstallation: sample
    retentionProblem: sample
  walExpiredBefore: '000000010000000000000002'
  audit:
  - {action: Copy, at: '2026-03-01T02:00:00Z', by: sample, detail: sample, subject: sample}
  conditions:
  - {lastTransitionTime: '2026-03-01T02:00:00Z', message: sample, observedGeneration: 2, reason: sample, status: 'True', type: sample}
  locations:
  - copy:
      at: '2026-03-01T02:00:00Z'
      copiedUpTo: sample
      damage:
      - {conflict: true, file: sample, foundAt: '2026-03-01T02:00:00Z', problem: sample}
      newestBackup: sample
      problem: sample
    expiry: {eraseAfter: '2026-03-01T02:00:00Z', erasesAt: '2026-03-01T02:00:00Z', message: sample, reason: DatabaseRemains, uid: sample, warnedAt: '2026-03-01T02:00:00Z'}
    inspection:
      answered: [sample]
      at: '2026-03-01T02:00:00Z'
      cause: sample
      contents:
        baseBackups:
        - {bytes: 2, endedAt: '2026-03-01T02:00:00Z', id: sample, problem: sample, until: '2026-03-01T02:00:00Z'}
        bytes: 2
        kept:
        - {id: sample, time: '2026-03-01T02:00:00Z'}
        lastWAL: sample
        lateWAL: sample
        needsBackup: true
        problems: [sample]
        ranges:
        - backupID: sample
          end: {lsn: 0/3000060, segment: '000000010000000000000003'}
          endProblem: sample
          from: '2026-03-01T02:00:00Z'
          historyStored: true
          lastWAL: sample
          latest: true
          until: '2026-03-01T02:00:00Z'
        readAt: '2026-03-01T02:00:00Z'
      database: sample
      expectedBackupID: sample
      holdMarks:
      - {name: sample, reason: sample}
      otherInstallation: sample
      recordDigest: sample
      recordProblem: sample
      request: sample
      retentionProblem: sample
      unreadableSince: '2026-03-01T02:00:00Z'
      verdict: Damaged
    retention:
      applied:
        keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
        retentionPolicy: 30d
      backupsFrom: sample
      pending:
        keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
        retentionPolicy: 30d
      problem: sample
      walFrom: '000000010000000000000003'
      warnedAt: '2026-03-01T02:00:00Z'
    store: sample
  reported:
    backups:
    - {endLSN: sample, endedAt: '2026-03-01T02:00:00Z', id: sample}
    timeline: 2
  retention:
    applied:
      keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
      retentionPolicy: 30d
    backupsFrom: sample
    pending:
      keep: {daily: 2, monthly: 2, weekly: 2, yearly: 2}
      retentionPolicy: 30d
    problem: sample
    walFrom: '000000010000000000000003'
    warnedAt: '2026-03-01T02:00:00Z'
  verification: {at: '2026-03-01T02:00:00Z', cause: sample, failures: 2, phase: Failed, reached: sample, subject: sample}
---
apiVersion: tenant.example.com/v1
kind: TenantArchive
metadata: {name: alternatives}
spec:
  clusterName: db
  createdAt: '2026-03-01T02:00:00Z'
  databases:
  - {name: sample, owner: app}
  environment: prod
  life: 2
  method: plugin
  namespace: acme-prod
  serverName: sample
  storage: {size: '2', storageClass: sample}
  tenant: acme
  tenantSpec: {displayName: Acme Corp, namespacePrefix: acme}
  restoredFrom:
    request: {environment: prod}
---
apiVersion: tenant.example.com/v1
kind: TenantArchive
metadata: {name: folder}
spec:
  clusterName: db
  createdAt: '2026-03-01T02:00:00Z'
  databases:
  - {name: sample, owner: app}
  environment: prod
  life: 2
  method: plugin
  namespace: acme-prod
  serverName: sample
  storage: {size: '2', storageClass: sample}
  tenant: acme
  tenantSpec: {displayName: Acme Corp, namespacePrefix: acme}
  restoredFrom:
    request:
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
---
apiVersion: tenant.example.com/v1
kind: TenantArchive
metadata: {name: import}
spec:
  clusterName: db
  createdAt: '2026-03-01T02:00:00Z'
  databases:
  - {name: sample, owner: app}
  environment: prod
  life: 2
  method: plugin
  namespace: acme-prod
  serverName: sample
  storage: {size: '2', storageClass: sample}
  tenant: acme
  tenantSpec: {displayName: Acme Corp, namespacePrefix: acme}
  restoredFrom:
    request:
      import:
        databases: [sample]
        host: db.example.com
        password: {key: sample, name: sample}
        port: 5432
        roles: [sample]
        sslmode: disable
        user: sample
