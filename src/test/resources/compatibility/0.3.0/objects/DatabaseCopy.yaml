apiVersion: tenant.example.com/v1
kind: DatabaseCopy
metadata: {name: full}
spec: {targetTime: '2026-03-01T02:00:00Z', ttl: 1h, targetXID: 3}
status:
  cluster: sample
  conditions:
  - {lastTransitionTime: '2026-03-01T02:00:00Z', message: sample, observedGeneration: 2, reason: sample, status: 'True', type: sample}
  expiresAt: '2026-03-01T02:00:00Z'
  secret: sample
