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
    request: {archive: sample, empty: false, replaces: 6f1d3c1e-52a4-4a0b-9d53-0c2f6f7a8b90, targetTime: '2026-03-01T02:00:00Z'}
    targetTime: '2026-03-01T02:00:00Z'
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
  serverName: sample
  serviceAccountTemplate:
    metadata:
      annotations: {key: sample}
      labels: {key: sample}
  storage: {size: '2', storageClass: sample}
  tenant: acme
  tenantSpec: {displayName: Acme Corp, namespacePrefix: acme}
status: {phase: Live}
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
