# Defaults for every tenant's databases. A Tenant that names no class gets the one called default.
apiVersion: tenant.example.com/v1
kind: PostgresClass
metadata:
  name: default
spec:
  imageName: ghcr.io/cloudnative-pg/postgresql:17
  storage: {size: 1Gi}
  backup:
    retentionPolicy: 30d
    objectStore:
      destinationPath: s3://backups/tenants
      endpointURL: http://s3.storage.svc:9000
      # One Secret for each tenant and environment, in the operator's namespace.
      s3Credentials:
        accessKeyId: {name: "backup-{tenant}-{environment}", key: ACCESS_KEY_ID}
        secretAccessKey: {name: "backup-{tenant}-{environment}", key: ACCESS_SECRET_KEY}
