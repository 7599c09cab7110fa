apiVersion: tenant.example.com/v1
kind: DatabaseOperation
metadata: {name: full}
spec:
  clusterName: sample
  clusterUID: sample
  environment: sample
  from: sample
  major: 2
  namespace: sample
  recreates: true
  restoreFrom: {archive: sample, location: ObjectStore, replaces: 0a1b2c3d-0000-4000-8000-000000000000, targetTime: '2026-03-01T02:00:00Z', targetXID: 3}
  source: sample
  staged: true
  standby: true
  storage:
    autoGrow: {limit: 1Gi}
    size: 1Gi
    storageClass: sample
  target: sample
  tenant: sample
  type: Move
status:
  analyzed: true
  caughtUp: true
  end:
    position: {lsn: 0/3000060, segment: '000000010000000000000003'}
    problem: sample
    unarchived: sample
    unloggedTables: true
  failure: sample
  fromVolumes: true
  message: sample
  phase: Cancelled
  plan: {backup: sample, backupSeconds: 2, change: sample, keepBackupsFor: sample, keepVolumesFor: sample, reopen: sample, smartShutdownTimeout: 2,
    undo: sample, writesBeforeBackup: true}
  repaired: true
  scratchNamespace: sample
  servingAt: '2026-03-01T02:00:00Z'
  since: '2026-03-01T02:00:00Z'
  step: BackingUp
  stoppedAt: '2026-03-01T02:00:00Z'
  switchedAt: '2026-03-01T02:00:00Z'
  to: sample
  updating:
  - {available: sample, database: sample, installed: sample, name: sample}
  withdrawn: true
---
apiVersion: tenant.example.com/v1
kind: DatabaseOperation
metadata: {name: environment}
spec:
  clusterName: sample
  clusterUID: sample
  environment: sample
  from: sample
  namespace: sample
  target: sample
  tenant: sample
  type: Move
  restoreFrom: {environment: sample}
  recreates: false
  staged: false
  standby: false
status: {phase: Cancelled, since: '2026-03-01T02:00:00Z', step: BackingUp, analyzed: false, caughtUp: false, repaired: false, withdrawn: false}
---
apiVersion: tenant.example.com/v1
kind: DatabaseOperation
metadata: {name: folder}
spec:
  clusterName: sample
  clusterUID: sample
  environment: sample
  from: sample
  namespace: sample
  target: sample
  tenant: sample
  type: Move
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
  recreates: false
  staged: false
  standby: false
status: {phase: Cancelled, since: '2026-03-01T02:00:00Z', step: BackingUp, analyzed: false, caughtUp: false, repaired: false, withdrawn: false}
---
apiVersion: tenant.example.com/v1
kind: DatabaseOperation
metadata: {name: import}
spec:
  clusterName: sample
  clusterUID: sample
  environment: sample
  from: sample
  namespace: sample
  target: sample
  tenant: sample
  type: Move
  restoreFrom:
    import:
      databases: [sample]
      host: sample
      password: {key: sample, name: sample}
      port: 2
      roles: [sample]
      sslmode: disable
      user: sample
  recreates: false
  staged: false
  standby: false
status: {phase: Cancelled, since: '2026-03-01T02:00:00Z', step: BackingUp, analyzed: false, caughtUp: false, repaired: false, withdrawn: false}
---
apiVersion: tenant.example.com/v1
kind: DatabaseOperation
metadata: {name: empty}
spec:
  clusterName: sample
  clusterUID: sample
  environment: sample
  from: sample
  namespace: sample
  target: sample
  tenant: sample
  type: Move
  restoreFrom: {empty: true}
  recreates: false
  staged: false
  standby: false
status: {phase: Cancelled, since: '2026-03-01T02:00:00Z', step: BackingUp, analyzed: false, caughtUp: false, repaired: false, withdrawn: false}
