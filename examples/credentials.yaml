# What examples/class.yaml needs for the Tenant acme. Give it access to s3://backups/tenants/acme/default only.
apiVersion: v1
kind: Secret
metadata:
  name: backup-acme-default
  namespace: tenant-system
stringData:
  ACCESS_KEY_ID: replace-me
  ACCESS_SECRET_KEY: replace-me-too
