apiVersion: tenant.example.com/v1
kind: TenantDatabase
metadata: {name: full}
status:
  backups: Failing
  changePending: true
  connectionSecret: sample
  health: Failing
  lastDrill: {finishedAt: '2026-03-01T02:00:00Z', name: sample, passed: true, restoreSeconds: 2}
  lastGoodBackup: {name: sample, stoppedAt: '2026-03-01T02:00:00Z'}
  nextMaintenance: '2026-03-01T02:00:00Z'
  reasons: [sample]
  restorable:
  - {from: '2026-03-01T02:00:00Z', until: '2026-03-01T02:00:00Z'}
  selfService: {copies: 2, maxAge: 1h}
