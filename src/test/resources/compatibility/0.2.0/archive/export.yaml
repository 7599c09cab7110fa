---
apiVersion: "v1"
items:
- apiVersion: "tenant.example.com/v1"
  kind: "TenantArchive"
  metadata:
    labels:
      managed-by: "tenant-operator"
      tenant-id: "sealed"
    name: "sealed-default-1-c2ab14d6"
  spec:
    clusterName: "db"
    clusterUID: "1d967bec-7116-4298-843e-1a65e2e53e6f"
    createdAt: "2026-12-26T19:58:06Z"
    databases:
    - name: "app"
      owner: "app"
    environment: "default"
    imageName: "postgresql:15"
    life: 1
    method: "plugin"
    namespace: "sealed-default"
    objectStore:
      data:
        immediateCheckpoint: true
      destinationPath: "s3://backups/tenants/sealed/default"
      endpointURL: "https://s3.example.com"
      s3Credentials:
        accessKeyId:
          key: "ID"
          name: "bucket"
        secretAccessKey:
          key: "KEY"
          name: "bucket"
    seal:
      backupID: "20261226T195959"
      backupName: "db-final-my4ufrg9"
      backupTime: "2026-12-26T20:00:01Z"
      basis: "Final"
      clearedUIDs:
      - "1d967bec-7116-4298-843e-1a65e2e53e6f"
      - "e78a4ceb-4d21-413d-9fb0-107b9f9e146e"
      sealedAt: "2026-12-26T20:00:06Z"
    serverName: "db-20261226t195806-c2ab14d6"
    storage:
      size: "1Gi"
    tenant: "sealed"
    tenantSpec:
      displayName: "sealed"
      environments:
      - name: "default"
      namespacePrefix: "sealed"
      postgres:
        className: "default"
        instances: 1
  status:
    phase: "Sealed"
kind: "List"
