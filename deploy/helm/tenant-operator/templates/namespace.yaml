{{- if .Values.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Release.Namespace }}
  labels:
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # It holds the object store's credentials.
    helm.sh/resource-policy: keep
{{- end }}
