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
          runbook_url: docs/runbooks/alerts.md#tenantoperatordown
      - alert: TenantsDegraded
        expr: max(tenant_tenants{phase="Degraded"}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} tenants are Degraded; kubectl tenant list says why."
          runbook_url: docs/runbooks/alerts.md#tenantsdegraded
      - alert: TenantBackupsUnhealthy
        expr: max by (tenant) (tenant_backup_healthy) == 0
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: "Backups of {{ $labels.tenant }} are failing or overdue."
          runbook_url: docs/runbooks/alerts.md#tenantbackupsunhealthy
      - alert: TenantWalArchivingFailing
        expr: max by (tenant, environment) (tenant_wal_archiving) == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "WAL of {{ $labels.tenant }}/{{ $labels.environment }} is not being archived, and its volume is filling."
          runbook_url: docs/runbooks/alerts.md#tenantwalarchivingfailing
      - alert: TenantArchiveNotRestorable
        expr: max by (tenant, archive) (tenant_archive_restorable) == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The archive {{ $labels.archive }} cannot restore all that it held; kubectl tenant archive inspect says what is left."
          runbook_url: docs/runbooks/lost-bucket.md
      - alert: TenantVaultBehind
        expr: max by (tenant, archive) (tenant_vault_lag_seconds) > 900
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The vault lacks what {{ $labels.archive }} has stored in the last quarter of an hour or more."
          runbook_url: docs/runbooks/alerts.md#tenantvaultbehind
      # This one fires without any worker, too.
      - alert: TenantVaultNotCurrent
        expr: max by (tenant, archive) (tenant_vault_current) == 0
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: "The vault has no current copy of {{ $labels.archive }}; kubectl tenant archive inspect says why."
          runbook_url: docs/runbooks/alerts.md#tenantvaultnotcurrent
      # Damage to older backups cannot be mended, so it is reported for a day.
      - alert: TenantArchiveDamaged
        expr: max by (tenant, archive) (tenant_archive_damaged) == 1 unless max by (tenant, archive) (min_over_time(tenant_archive_damaged[1h] offset 1d)) == 1
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: "Files are missing from the archive {{ $labels.archive }}; find out what removes them."
          runbook_url: docs/runbooks/lost-bucket.md
      - alert: TenantVerificationFailed
        expr: max by (tenant, archive) (tenant_archive_verification_failed) == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The backups in {{ $labels.archive }} did not bring the deleted database back, so its retained volumes are the only whole copy; kubectl tenant report says why."
          runbook_url: docs/runbooks/failed-verification.md
      - alert: TenantArchiveUnreadable
        expr: max by (tenant, archive) (tenant_archive_readable) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The store of the archive {{ $labels.archive }} cannot be read, which blocks its removal and its restores."
          runbook_url: docs/runbooks/alerts.md#tenantarchiveunreadable
      - alert: TenantArchiveExpiring
        expr: 0 < min by (tenant, archive) (tenant_archive_erase_in_seconds) < 7 * 86400
        for: 0m
        labels: {severity: warning}
        annotations:
          summary: "The archive {{ $labels.archive }} is erased within a week; kubectl tenant archive hold keeps it."
          runbook_url: docs/runbooks/alerts.md#tenantarchiveexpiring
      - alert: TenantErasureOverdue
        expr: min by (tenant, archive) (tenant_archive_erase_in_seconds) < -6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The archive {{ $labels.archive }} should have been erased; its status.expiry says what is in the way."
          runbook_url: docs/runbooks/alerts.md#tenanterasureoverdue
      - alert: TenantDeletionBlocked
        expr: max by (tenant, reason) (tenant_deletion_blocked{reason!="AwaitingBackup"}) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "A removal of {{ $labels.tenant }} is blocked: {{ $labels.reason }}."
          runbook_url: docs/runbooks/blocked-deletion.md
      - alert: TenantBackupWaived
        expr: sum(increase(tenant_waivers_total[1h])) > 0
        for: 0m
        labels: {severity: info}
        annotations:
          summary: "A database or volume was deleted without a backup, under a waiver."
          runbook_url: docs/runbooks/alerts.md#tenantbackupwaived
      - alert: TenantDrillFailed
        expr: max by (tenant, environment) (tenant_drill_passed) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The last restore drill of {{ $labels.tenant }}/{{ $labels.environment }} failed."
          runbook_url: docs/runbooks/alerts.md#tenantdrillfailed
      - alert: TenantDrillOverdue
        expr: max by (tenant, environment) (tenant_drill_overdue_seconds) > 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The restore drill of {{ $labels.tenant }}/{{ $labels.environment }} is over six hours late."
          runbook_url: docs/runbooks/alerts.md#tenantdrilloverdue
      - alert: TenantRestoreSlow
        expr: max by (tenant, environment) (tenant_drill_restore_seconds) > 1800
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "Restoring {{ $labels.tenant }}/{{ $labels.environment }} took over half an hour in its last drill."
          runbook_url: docs/runbooks/alerts.md#tenantrestoreslow
      - alert: TenantRetentionFailing
        expr: max by (tenant, environment, archive) (tenant_archive_retention_failing) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The store of {{ $labels.tenant }}/{{ $labels.environment }} keeps backups that its retentionPolicy has expired."
          runbook_url: docs/runbooks/alerts.md#tenantretentionfailing
      - alert: TenantVolumeFilling
        expr: >-
          max by (namespace, persistentvolumeclaim) (kubelet_volume_stats_used_bytes / kubelet_volume_stats_capacity_bytes) > 0.85
          and on (namespace) count by (namespace) (cnpg_collector_up)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The volume {{ $labels.persistentvolumeclaim }} in {{ $labels.namespace }}, which has a database, is over 85% full."
          runbook_url: docs/runbooks/alerts.md#tenantvolumefilling
      - alert: TenantVolumeCannotGrow
        expr: max by (tenant, environment, volume) (tenant_volume_used_percent) > 80
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.volume }} of {{ $labels.tenant }}/{{ $labels.environment }} is filling, and autoGrow has not kept up."
          runbook_url: docs/runbooks/alerts.md#tenantvolumecannotgrow
      - alert: TenantRolloutHalted
        expr: max by (class) (tenant_rollout_halted) == 1
        for: 0m
        labels: {severity: critical}
        annotations:
          summary: "A database has not come back from a change of the class {{ $labels.class }}."
          runbook_url: docs/runbooks/alerts.md#tenantrollouthalted
      - alert: TenantMaintenanceFailed
        expr: max by (tenant, reason) (tenant_maintenance_failing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A restart, upgrade or move of {{ $labels.tenant }} has failed: {{ $labels.reason }}."
          runbook_url: docs/runbooks/alerts.md#tenantmaintenancefailed
      - alert: TenantChangeOverdue
        expr: max by (tenant, reason) (tenant_maintenance_waiting_seconds) > 32 * 86400
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "A change of {{ $labels.tenant }} has waited for over a month: {{ $labels.reason }}."
          runbook_url: docs/runbooks/alerts.md#tenantchangeoverdue
