apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenant-database-view
  labels:
    {{- include "labels" . | nindent 4 }}
    # Kubernetes folds view into edit and admin.
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters, backups, scheduledbackups, poolers, databases, databaseroles, publications, subscriptions]
    verbs: [get, list, watch]
  - apiGroups: [tenant.example.com]
    resources: [tenantdatabases, databasecopies]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenant-database-admin
  labels:
    {{- include "labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [postgresql.cnpg.io]
    resources: [backups]
    verbs: [create]
  - apiGroups: [tenant.example.com]
    resources: [databasecopies]
    verbs: [create, update, patch, delete, deletecollection]
  - apiGroups: [tenant.example.com]
    resources: [historyqueries]
    verbs: [get, list, watch, create, delete]
