# Restores an archive into a scratch namespace and asks it a question. kubectl get tenantarchives lists the names.
apiVersion: tenant.example.com/v1
kind: RestoreDrill
metadata:
  name: acme-by-hand
spec:
  archive: acme-default-1-0a1b2c3d
  query: select count(*) > 0 from orders
  keepFor: 30m
