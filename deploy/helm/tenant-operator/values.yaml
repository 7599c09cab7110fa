# No image is published. Build and push one (docs/install.md), and name it here.
image:
  repository: tenant-operator
  # The chart's appVersion by default.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# One leads; the others stand by with filled caches.
replicas: 2
# The heap is 65% of the memory limit. docs/performance.md has a sizing table.
resources:
  requests: {cpu: 100m, memory: 512Mi}
  limits: {memory: 512Mi}
nodeSelector: {}
tolerations: []
logFormat: json
# For rendered manifests; helm install has --create-namespace.
createNamespace: false

guard:
  enabled: true

# CloudNativePG is found by its webhook and known by its rights. These name it where it has neither as usual.
cnpg:
  namespace: cnpg-system
  serviceAccount: cnpg-manager

# ClusterRoles that a Tenant may hand out, besides admin, edit and view.
allowedClusterRoles: []

network:
  # These reach every tenant's applications, whatever their isolation.
  ingressNamespaces: []
  # These reach the applications too, and the databases' metrics ports.
  monitoringNamespaces: []
  dnsNamespace: kube-system
  # For a node-local DNS cache.
  dnsCidrs: []
  apiServerPorts: [443, 6443]

capacity:
  # Enforce, Warn or Off. YAML reads a bare Off as false, which means the same.
  mode: Enforce
  overcommit: 1
  # In place of the nodes' allocatable, for clusters that autoscale.
  ceiling: {cpu: "", memory: ""}

nodePools:
  # The node label, and taint key, that names a pool. Needs MutatingAdmissionPolicy.
  label: ""

gate:
  # Tenants that take backups for a removal at the same time.
  concurrentRemovals: 10
  backupStartTimeout: 2m
  backupTimeout: 30m
  restartTimeout: 10m
  backupRetry: 10s

inspection:
  # How often each archive's store is read, besides after each backup and for each removal.
  interval: 6h
  # How long a WAL segment may trail later ones before it counts as lost.
  walGrace: 5m
  # For connecting to a store, and for each silence of it.
  timeout: 15s

# The workers that copy archives. They run only while an archive has a vault, or moves or has moved.
vault:
  workers: 2
  # How often each live archive's store is listed for new WAL.
  interval: 150s
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 384Mi}

volumes:
  # How often a database's metrics are read: for storage.autoGrow, and for what was dropped or has stalled.
  checkInterval: 1m

erasure:
  # No archive is erased sooner than this after its warning, unless someone runs kubectl tenant archive erase.
  warning: 72h

# A cloud identity for the operator, which reads stores whose class has no keys. docs/reference/store.md says what to grant.
serviceAccount:
  annotations: {}
podLabels: {}

# More variables for the operator, as in a container, such as HTTPS_PROXY and NO_PROXY.
env: []

drills:
  concurrent: 2

# The first three need the Prometheus Operator's CRDs.
monitoring:
  serviceMonitor: false
  podMonitors: false
  alerts: false
  # Where you serve the folder docs/, so that each alert's runbook_url is a link.
  manualURL: ""
  dashboard: false
  labels: {}
