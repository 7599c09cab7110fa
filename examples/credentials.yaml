# What examples/class.yaml needs for the Tenant acme. examples/bucket-policy.json gives the keys the rights they need.
apiVersion: v1
kind: Secret
metadata:
  name: backup-acme-default
  namespace: tenant-system
stringData:
  ACCESS_KEY_ID: replace-me
  ACCESS_SECRET_KEY: replace-me-too
