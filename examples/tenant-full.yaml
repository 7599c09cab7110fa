# Needs the Secrets backup-northwind-prod and backup-northwind-reports in the operator's namespace.
apiVersion: tenant.example.com/v1
kind: Tenant
metadata:
  name: northwind
spec:
  displayName: Northwind Händler 北风
  namespacePrefix: northwind
  labels: {cost-center: "1200"}
  adminUsers: ["oidc:platform@northwind.example"]
  access:
    - {kind: Group, name: northwind-engineers, role: edit}
  networkPolicy:
    egressIsolation: true
    allowFrom:
      - from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: gateway}}}]
        ports: [{port: 8080}]
  postgres:
    storage: {size: 20Gi}
    databases:
      - {name: orders, owner: store, schemas: [{name: billing}], extensions: [{name: pg_trgm}]}
    roles:
      - {name: analyst, login: true, inRoles: [pg_read_all_data]}
    backup: {schedule: "15 1 * * *"}
  environments:
    - name: prod
      access:
        - {kind: Group, name: northwind-engineers, role: view}
        - {kind: ServiceAccount, name: release, namespace: delivery, role: edit}
      resourceQuota:
        hard: {requests.cpu: 12, pods: 100}
      postgres:
        instances: 3
        parameters: {max_connections: "150"}
        pooler: {instances: 2, pgbouncer: {poolMode: transaction}}
        publications:
          - {name: everything, dbname: orders, target: {allTables: true}}
        drill: {schedule: "0 5 * * sat", timeZone: America/Chicago, query: "select exists (select from invoices)"}
      autoscaling:
        - {target: {kind: Deployment, name: storefront}, maxReplicas: 12, connectionsPerReplica: 8, vertical: Recommend}
      deletion: {protected: true, backup: Verified, gracePeriod: 72h}
    - name: reports
      postgres:
        subscriptions:
          - {name: from_prod, dbname: orders, publicationName: everything, source: {environment: prod}}
    - name: preview
      ephemeral: true
    - name: site
      postgres: {enabled: false}
