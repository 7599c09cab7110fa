apiVersion: tenant.example.com/v1
kind: RestoreDrill
metadata: {name: full}
spec:
  archive: sample
  backupID: sample
  database: app
  keepFor: 1h
  query: SELECT true
  targetTime: '2026-03-01T02:00:00Z'
  timeout: 1h
  upgrade:
    imageName: postgresql:17
    parameters: {key: sample}
  end: {lsn: 0/3000060, segment: '000000010000000000000003'}
  location: ObjectStore
status: {backupID: sample, finishedAt: '2026-03-01T02:00:00Z', message: sample, namespace: acme-prod, phase: Checking, restoreSeconds: 2, startedAt: '2026-03-01T02:00:00Z',
  reached: sample}
---
apiVersion: tenant.example.com/v1
kind: RestoreDrill
metadata: {name: alternatives}
spec:
  archive: sample
  upgrade:
    imageCatalogRef: {apiGroup: postgresql.cnpg.io, kind: ImageCatalog, major: 17, name: sample}
