apiVersion: v1
kind: ServiceAccount
metadata:
  name: tenant-operator
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
  {{- with (.Values.serviceAccount).annotations }}
  annotations: {{ toJson . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenant-operator
  labels:
    {{- include "labels" . | nindent 4 }}
rules:
  - apiGroups: [tenant.example.com]
    resources: [tenants]
    verbs: [get, list, watch, patch]
  - apiGroups: [tenant.example.com]
    resources: [tenants/status, restoredrills/status, postgresclasses/status, databasecopies/status]
    verbs: [update]
  - apiGroups: [tenant.example.com]
    resources: [historyqueries/status]
    verbs: [patch]
  - apiGroups: [tenant.example.com]
    resources: [postgresclasses]
    verbs: [get, list, watch]
  - apiGroups: [tenant.example.com]
    resources: [tenantarchives, databaseoperations]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [tenant.example.com]
    resources: [restoredrills, tenantdatabases]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [tenant.example.com]
    resources: [databasecopies, historyqueries]
    verbs: [list, watch, delete]

  # What it makes for a tenant.
  - apiGroups: [""]
    resources: [namespaces, secrets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [resourcequotas, limitranges]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: {{ concat (list "admin" "edit" "view") .Values.allowedClusterRoles | toJson }}
    verbs: [bind]
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters, backups, scheduledbackups, databases, databaseroles, publications, subscriptions, poolers]
    verbs: [get, list, watch, create, patch, delete]
  # The data's major version, when volumes of another version are switched to.
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters/status]
    verbs: [patch]
  - apiGroups: [barmancloud.cnpg.io]
    resources: [objectstores]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshots, volumesnapshotcontents]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [autoscaling.k8s.io]
    resources: [verticalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]

  # The gate's evidence, and the volumes that it clears or retains, that grow, or that an undelete brings back.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get, list, watch, patch]
  - apiGroups: [snapshot.storage.k8s.io]
    resources: [volumesnapshotclasses]
    verbs: [get]
  - apiGroups: [""]
    resources: [services]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list]
  # CloudNativePG says why a restore or a backup failed only in a pod's log.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]

  # The instances that an operation stops, and one that a roll-out has broken.
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]

  # What autoscaling and capacity depend on, and what is installed.
  - apiGroups: [""]
    resources: [pods, nodes]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [list, watch]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings, validatingwebhookconfigurations]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: tenant-operator
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update, patch]
  # The number of workers.
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [tenant-vault]
    verbs: [patch]
{{- range $kind := list "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  name: tenant-operator
  {{- if eq $kind "Role" }}
  namespace: {{ $.Release.Namespace }}
  {{- end }}
  labels:
    {{- include "labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: tenant-operator}
subjects:
  - {kind: ServiceAccount, name: tenant-operator, namespace: {{ $.Release.Namespace }}}
{{- end }}
