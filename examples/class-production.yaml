# Production databases: no confirmed commit is lost in a failover, text compares as Unicode, and pages have checksums.
apiVersion: tenant.example.com/v1
kind: PostgresClass
metadata:
  name: production
spec:
  imageName: ghcr.io/cloudnative-pg/postgresql:17
  # With three, commits go on while one standby restarts.
  instances: 3
  storage: {size: 20Gi}
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {cpu: 2, memory: 2Gi}
  clusterOverlay:
    walStorage: {size: 5Gi}
    affinity: {podAntiAffinityType: required}
    postgresql:
      synchronous: {method: any, number: 1}
    # These count only for a database that is yet to be created.
    bootstrap:
      initdb: {localeCollate: C.UTF-8, localeCType: C.UTF-8, dataChecksums: true}
  deletion: {backup: Verified, gracePeriod: 24h}
  drill: {schedule: "@weekly"}
  backup:
    retentionPolicy: 30d
    objectStore:
      destinationPath: s3://backups/tenants
      endpointURL: http://s3.storage.svc:9000
      s3Credentials:
        accessKeyId: {name: "backup-{tenant}-{environment}", key: ACCESS_KEY_ID}
        secretAccessKey: {name: "backup-{tenant}-{environment}", key: ACCESS_SECRET_KEY}
