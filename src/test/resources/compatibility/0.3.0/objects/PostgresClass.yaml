apiVersion: tenant.example.com/v1
kind: PostgresClass
metadata: {name: full}
spec:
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
  deletion: {backup: Final, gracePeriod: 1h, maxBackupAge: 1h, keepBackupsFor: 30d, applicationVolumes: Delete, keepVolumesFor: 1h}
  drill: {database: app, query: SELECT true, schedule: 0 2 * * *, timeZone: Europe/Berlin, timeout: 1h}
  imageName: postgresql:17
  instances: 2
  onExistingArchive: Hold
  parameters: {key: sample}
  placement:
    nodeSelector: {key: sample}
    spreadOverZones: true
    tolerations:
    - {effect: NoSchedule, key: sample, operator: Equal, tolerationSeconds: 2, value: sample}
  pooler:
    instances: 2
    pgbouncer:
      parameters: {key: sample}
      poolMode: session
    resources:
      limits: {cpu: '2'}
      requests: {cpu: '2'}
  resources:
    limits: {cpu: '2'}
    requests: {cpu: '2'}
  serviceAccountTemplate:
    metadata:
      annotations: {key: sample}
      labels: {key: sample}
  sidecarResources:
    limits: {cpu: '2'}
    requests: {cpu: '2'}
  storage:
    size: '2'
    storageClass: sample
    autoGrow: {limit: 50Gi}
  approve: {destinationPath: 's3://backups/tenants', major: 17, size: 1Gi, storageClass: sample, writesBeforeBackup: true}
  clusterOverlay:
    postgresql:
      pg_hba: [hostnossl all all all reject]
  evictable: true
  maintenance: {duration: 1h, timeZone: Europe/Berlin, wave: 1, window: 0 3 * * 0}
  rollout: {maxConcurrent: 10%, paused: true, soak: 1h}
  selfService: {copies: 2, maxAge: 1h}
status:
  rollout: {changing: 2, message: sample, phase: Complete, updated: 2, waiting: 2}
---
apiVersion: tenant.example.com/v1
kind: PostgresClass
metadata: {name: alternatives}
spec:
  imageCatalogRef: {kind: ClusterImageCatalog, name: postgresql, major: 17, apiGroup: postgresql.cnpg.io}
