apiVersion: tenant.example.com/v1
kind: HistoryQuery
metadata: {name: full}
spec: {archive: sample, since: '2026-03-01T02:00:00Z', table: sample, until: '2026-03-01T02:00:00Z'}
status:
  at: '2026-03-01T02:00:00Z'
  commits:
  - archive: sample
    changes:
    - {deleted: 2, inserted: 2, mark: Dropped, table: sample, updated: 2}
    time: '2026-03-01T02:00:00Z'
    transaction: 2
  notes: [sample]
  phase: Answered
---
apiVersion: tenant.example.com/v1
kind: HistoryQuery
metadata: {name: alternatives}
spec: {transaction: 3}
