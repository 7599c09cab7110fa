# Large databases: base backups are CSI snapshots, WAL goes to the bucket, and the pods run on a pool of their own.
apiVersion: tenant.example.com/v1
kind: PostgresClass
metadata:
  name: large
spec:
  imageCatalogRef: {kind: ClusterImageCatalog, name: postgresql, major: 17}
  instances: 3
  storage: {size: 100Gi, storageClass: fast}
  resources:
    requests: {cpu: 2, memory: 4Gi}
  placement:
    nodeSelector: {pool: postgres}
    tolerations: [{key: pool, value: postgres}]
    spreadOverZones: true
  serviceAccountTemplate:
    metadata:
      annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/backup-{tenant}"}
  deletion: {backup: Verified, gracePeriod: 24h}
  backup:
    method: volumeSnapshot
    # independent: this driver's snapshots outlive their volume, so a removal need not retain the disk.
    volumeSnapshot: {className: fast, independent: true}
    retentionPolicy: 4w
    objectStore:
      destinationPath: s3://backups/tenants
      s3Credentials: {inheritFromIAMRole: true}
