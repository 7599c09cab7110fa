{{- $vault := .Values.vault | default dict }}
{{- $settings := dict
  "ROLE" "vault"
  "OPERATOR_NAMESPACE" .Release.Namespace
  "LOG_FORMAT" .Values.logFormat
  "BACKUP_RETRY" .Values.gate.backupRetry
  "VAULT_INTERVAL" ($vault.interval | default "")
  "INSPECTION_INTERVAL" ((.Values.inspection).interval | default "")
  "WAL_GRACE" ((.Values.inspection).walGrace | default "")
  "STORE_TIMEOUT" ((.Values.inspection).timeout | default "")
  "JAVA_TOOL_OPTIONS" "-XX:MaxRAMPercentage=40 -XX:+UseSerialGC -XX:+ExitOnOutOfMemoryError -XX:-UsePerfData -Xms32m -XX:ReservedCodeCacheSize=48m -Xss512k"
  "MALLOC_ARENA_MAX" "2"
-}}
# It names no replicas: the operator runs vault.workers of them while an archive has a vault or moves, or there is a
# HistoryQuery, and else none.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenant-vault
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: tenant-vault}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tenant-vault
        {{- include "pod.labels" . | nindent 8 }}
    spec:
      {{- include "pod.spec" (dict "Values" .Values "name" "tenant-vault") | nindent 6 }}
      containers:
        - name: worker
          {{- include "container" (dict "Values" .Values "Chart" .Chart "settings" $settings) | nindent 10 }}
          ports:
            - {name: http, containerPort: 8080}
            - {name: gateway, containerPort: 9000}
          resources:
            {{- toYaml ($vault.resources | default (dict "requests" (dict "cpu" "100m" "memory" "256Mi") "limits" (dict "memory" "384Mi"))) | nindent 12 }}
---
apiVersion: v1
kind: Service
metadata:
  name: tenant-vault
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  selector: {app.kubernetes.io/name: tenant-vault}
  ports:
    - {name: http, port: 8080, targetPort: http}
    - {name: gateway, port: 9000, targetPort: gateway}
