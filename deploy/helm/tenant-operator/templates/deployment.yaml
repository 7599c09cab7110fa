{{- $settings := dict
  "OPERATOR_NAMESPACE" .Release.Namespace
  "LEADER_ELECTION" true
  "LOG_FORMAT" .Values.logFormat
  "ALLOWED_CLUSTER_ROLES" (join "," .Values.allowedClusterRoles)
  "CNPG_NAMESPACE" .Values.cnpg.namespace
  "INGRESS_NAMESPACES" (join "," .Values.network.ingressNamespaces)
  "MONITORING_NAMESPACES" (join "," .Values.network.monitoringNamespaces)
  "DNS_NAMESPACE" .Values.network.dnsNamespace
  "DNS_CIDRS" (join "," .Values.network.dnsCidrs)
  "API_SERVER_PORTS" (join "," .Values.network.apiServerPorts)
  "CAPACITY_MODE" (.Values.capacity.mode | default "Off")
  "CAPACITY_OVERCOMMIT" .Values.capacity.overcommit
  "CAPACITY_CPU" .Values.capacity.ceiling.cpu
  "CAPACITY_MEMORY" .Values.capacity.ceiling.memory
  "NODE_POOLS" (ne .Values.nodePools.label "")
  "CONCURRENT_REMOVALS" .Values.gate.concurrentRemovals
  "BACKUP_START_TIMEOUT" .Values.gate.backupStartTimeout
  "BACKUP_TIMEOUT" .Values.gate.backupTimeout
  "RESTART_TIMEOUT" .Values.gate.restartTimeout
  "BACKUP_RETRY" .Values.gate.backupRetry
  "CONCURRENT_DRILLS" .Values.drills.concurrent
  "INSPECTION_INTERVAL" ((.Values.inspection).interval | default "")
  "WAL_GRACE" ((.Values.inspection).walGrace | default "")
  "ERASURE_WARNING" ((.Values.erasure).warning | default "")
  "VOLUME_CHECK_INTERVAL" ((.Values.volumes).checkInterval | default "")
  "STORE_TIMEOUT" ((.Values.inspection).timeout | default "")
  "VAULT_WORKERS" ((.Values.vault).workers | default "")
  "JAVA_TOOL_OPTIONS" "-XX:MaxRAMPercentage=65 -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError -XX:-UsePerfData -Xms40m -XX:NewRatio=4 -XX:MinHeapFreeRatio=20 -XX:MarkSweepDeadRatio=0 -XX:MetaspaceSize=64m"
  "MALLOC_ARENA_MAX" "2"
-}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenant-operator
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "labels" . | nindent 8 }}
        {{- include "pod.labels" . | nindent 8 }}
    spec:
      {{- include "pod.spec" (dict "Values" .Values "name" "tenant-operator") | nindent 6 }}
      containers:
        - name: operator
          {{- include "container" (dict "Values" .Values "Chart" .Chart "settings" $settings) | nindent 10 }}
          ports:
            - {name: http, containerPort: 8080}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tenant-operator
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "labels" . | nindent 6 }}
---
apiVersion: v1
kind: Service
metadata:
  name: tenant-operator
  namespace: {{ .Release.Namespace }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  selector:
    {{- include "labels" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
