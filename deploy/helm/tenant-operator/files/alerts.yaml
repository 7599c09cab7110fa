# Every replica reports on every tenant, hence the max.
groups:
  - name: tenant-operator
    rules:
      - alert: TenantOperatorDown
        expr: absent(tenant_reconcile_total)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "No tenant operator is being scraped; removals wait, and nothing is repaired."
      - alert: TenantsDegraded
        expr: max(tenant_tenants{phase="Degraded"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} tenants are Degraded; kubectl tenant list says why."
      - alert: TenantBackupsUnhealthy
        expr: max by (tenant) (tenant_backup_healthy) == 0
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: "Backups of {{ $labels.tenant }} are failing or overdue."
      - alert: TenantWalArchivingFailing
        expr: max by (tenant, environment) (tenant_wal_archiving) == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "WAL of {{ $labels.tenant }}/{{ $labels.environment }} is not being archived, and its volume is filling."
      - alert: TenantDeletionBlocked
        expr: max by (tenant, reason) (tenant_deletion_blocked{reason!="AwaitingBackup"}) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "A removal of {{ $labels.tenant }} is blocked: {{ $labels.reason }}."
      - alert: TenantBackupWaived
        expr: sum(increase(tenant_waivers_total[1h])) > 0
        for: 0m
        labels: {severity: info}
        annotations:
          summary: "A database or volume was deleted without a backup, under a waiver."
      - alert: TenantDrillFailed
        expr: max by (tenant, environment) (tenant_drill_passed) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The last restore drill of {{ $labels.tenant }}/{{ $labels.environment }} failed."
      - alert: TenantDrillOverdue
        expr: max by (tenant, environment) (tenant_drill_overdue_seconds) > 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The restore drill of {{ $labels.tenant }}/{{ $labels.environment }} is over six hours late."
      - alert: TenantRestoreSlow
        expr: max by (tenant, environment) (tenant_drill_restore_seconds) > 1800
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "Restoring {{ $labels.tenant }}/{{ $labels.environment }} took over half an hour in its last drill."
