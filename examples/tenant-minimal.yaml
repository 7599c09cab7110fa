# The namespace acme-default, with one database called app.
apiVersion: tenant.example.com/v1
kind: Tenant
metadata:
  name: acme
spec:
  displayName: Acme Corp
  namespacePrefix: acme
