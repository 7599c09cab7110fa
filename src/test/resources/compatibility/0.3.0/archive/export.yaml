---
apiVersion: "v1"
items:
- apiVersion: "tenant.example.com/v1"
  kind: "TenantArchive"
  metadata:
    labels:
      managed-by: "tenant-operator"
      tenant-id: "living"
    name: "living-prod-1-216efa4d"
  spec:
    clusterName: "db"
    clusterUID: "67c5b1b8-b4ef-47c7-a57b-d56609ba6b89"
    createdAt: "2027-01-02T07:34:56Z"
    databases:
    - name: "app"
      owner: "app"
    environment: "prod"
    imageName: "postgresql:15"
    installation: "fe9b2be3-3f48-47c0-a240-f37f8040d5c6"
    life: 1
    method: "plugin"
    namespace: "living-prod"
    objectStore:
      destinationPath: "s3://backups/tenants/living/prod"
      endpointURL: "https://s3.example.com"
      s3Credentials:
        accessKeyId:
          key: "ID"
          name: "backup-living"
        secretAccessKey:
          key: "KEY"
          name: "backup-living"
    retained:
      keepVolumesFor: "7d"
      namespaceUID: "06cb8603-2191-4e92-9d17-fe33f354a814"
      secrets:
      - "db-ca"
      - "db-role-app"
      since: "2027-01-02T07:41:35Z"
      volumes:
      - claim:
          accessModes:
          - "ReadWriteOnce"
          annotations:
            cnpg.io/nodeSerial: "1"
            cnpg.io/operatorVersion: "1.30.0"
            cnpg.io/pvcStatus: "ready"
          labels:
            cnpg.io/cluster: "db"
            cnpg.io/instanceName: "db-1"
            cnpg.io/instanceRole: "primary"
            cnpg.io/pvcRole: "PG_DATA"
          name: "db-1"
          size: "1Gi"
          storageClassName: "standard"
          uid: "92828d9e-dd28-48f6-a7f8-135c62392eab"
          volumeMode: "Filesystem"
        name: "pvc-92828d9e-dd28-48f6-a7f8-135c62392eab"
        reclaimPolicy: "Delete"
        size: "1Gi"
        state: "Retained"
        uid: "b03cdce0-99c6-4797-a510-a7b71c6af8b8"
        use: "Database"
    seal:
      backupID: "20270102T074052"
      backupName: "db-final-mye4454z"
      backupTime: "2027-01-02T07:40:57Z"
      basis: "Final"
      clearedUIDs:
      - "67c5b1b8-b4ef-47c7-a57b-d56609ba6b89"
      - "92828d9e-dd28-48f6-a7f8-135c62392eab"
      end:
        lsn: "0/7000178"
        segment: "000000010000000000000007"
      sealedAt: "2027-01-02T07:41:32Z"
      storeInspected: true
    serverName: "db-20270102t073456-216efa4d"
    storage:
      size: "1Gi"
    systemID: "7726110613485502483"
    tenant: "living"
    tenantLabels:
      tier: "gold"
    tenantSpec:
      displayName: "living"
      environments:
      - name: "prod"
      namespacePrefix: "living"
  status:
    phase: "Sealed"
kind: "List"
