{{- define "monitoring.metadata" -}}
namespace: {{ .Release.Namespace }}
labels:
  {{- include "labels" . | nindent 2 }}
  {{- with .Values.monitoring.labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: tenant-operator
  {{- include "monitoring.metadata" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "labels" . | nindent 6 }}
  endpoints:
    - port: http
{{- end }}
{{- if .Values.monitoring.podMonitors }}
{{- range $role := list "instance" "pooler" }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tenant-{{ $role }}s
  {{- include "monitoring.metadata" $ | nindent 2 }}
spec:
  namespaceSelector: {any: true}
  selector:
    matchLabels: {cnpg.io/podRole: {{ $role }}}
  podMetricsEndpoints:
    - port: metrics
{{- end }}
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: tenant-operator
  {{- include "monitoring.metadata" . | nindent 2 }}
spec:
  {{- $manual := (.Values.monitoring.manualURL | default "docs") | trimSuffix "/" }}
  {{- .Files.Get "files/alerts.yaml" | replace "runbook_url: docs/" (printf "runbook_url: %s/" $manual) | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: tenant-operator-dashboard
  {{- include "monitoring.metadata" . | nindent 2 }}
    grafana_dashboard: "1"
data:
  tenant-operator.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
