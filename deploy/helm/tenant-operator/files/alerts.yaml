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
      - alert: TenantArchiveNotRestorable
        expr: max by (tenant, archive) (tenant_archive_restorable) == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The archive {{ $labels.archive }} cannot restore all that it held; kubectl tenant archive inspect says what is left."
      - alert: TenantVaultBehind
        expr: max by (tenant, archive) (tenant_vault_lag_seconds) > 900
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The vault lacks what {{ $labels.archive }} has stored in the last quarter of an hour or more."
      # This one fires without any worker, too.
      - alert: TenantVaultNotCurrent
        expr: max by (tenant, archive) (tenant_vault_current) == 0
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: "The vault has no current copy of {{ $labels.archive }}; kubectl tenant archive inspect says why."
      # Damage to older backups cannot be mended, so it is reported for a day.
      - alert: TenantArchiveDamaged
        expr: max by (tenant, archive) (tenant_archive_damaged) == 1 unless max by (tenant, archive) (min_over_time(tenant_archive_damaged[1h] offset 1d)) == 1
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: "Files are missing from the archive {{ $labels.archive }}; find out what removes them."
      - alert: TenantVerificationFailed
        expr: max by (tenant, archive) (tenant_archive_verification_failed) == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The backups in {{ $labels.archive }} did not bring the deleted database back, so its retained volumes are the only whole copy; kubectl tenant report says why."
      - alert: TenantArchiveUnreadable
        expr: max by (tenant, archive) (tenant_archive_readable) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The store of the archive {{ $labels.archive }} cannot be read, which blocks its removal and its restores."
      - alert: TenantArchiveExpiring
        expr: 0 < min by (tenant, archive) (tenant_archive_erase_in_seconds) < 7 * 86400
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: "The archive {{ $labels.archive }} is erased within a week; kubectl tenant archive hold keeps it."
      - alert: TenantErasureOverdue
        expr: min by (tenant, archive) (tenant_archive_erase_in_seconds) < -6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The archive {{ $labels.archive }} should have been erased; its status.expiry says what is in the way."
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
      - alert: TenantRetentionFailing
        expr: max by (tenant, environment, archive) (tenant_archive_retention_failing) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The store of {{ $labels.tenant }}/{{ $labels.environment }} keeps backups that its retentionPolicy has expired."
      - alert: TenantVolumeFilling
        expr: >-
          max by (namespace, persistentvolumeclaim) (kubelet_volume_stats_used_bytes / kubelet_volume_stats_capacity_bytes) > 0.85
          and on (namespace) count by (namespace) (cnpg_collector_up)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The volume {{ $labels.persistentvolumeclaim }} in {{ $labels.namespace }}, which has a database, is over 85% full."
      - alert: TenantVolumeCannotGrow
        expr: max by (tenant, environment, volume) (tenant_volume_used_percent) > 80
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.volume }} of {{ $labels.tenant }}/{{ $labels.environment }} is filling, and autoGrow has not kept up."
      - alert: TenantRolloutHalted
        expr: max by (class) (tenant_rollout_halted) == 1
        for: 0m
        labels: {severity: critical}
        annotations:
          summary: "A database has not come back from a change of the class {{ $labels.class }}."
      - alert: TenantMaintenanceFailed
        expr: max by (tenant, reason) (tenant_maintenance_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A restart, upgrade or move of {{ $labels.tenant }} has failed: {{ $labels.reason }}."
      - alert: TenantChangeOverdue
        expr: max by (tenant, reason) (tenant_maintenance_waiting_seconds) > 32 * 86400
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "A change of {{ $labels.tenant }} has waited for over a month: {{ $labels.reason }}."
