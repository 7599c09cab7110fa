rule_files: [../../../deploy/helm/tenant-operator/files/alerts.yaml]
tests:
  - name: a healthy installation is silent
    interval: 1m
    input_series:
      - {series: 'tenant_tenants{phase="Degraded"}', values: 0x90}
      - {series: 'tenant_backup_healthy{tenant="acme"}', values: 1x90}
      - {series: 'tenant_wal_archiving{tenant="acme", environment="prod"}', values: 1x90}
      - {series: 'tenant_drill_passed{tenant="acme", environment="prod"}', values: 1x90}
      - {series: 'tenant_drill_overdue_seconds{tenant="acme", environment="prod"}', values: 60x90}
      - {series: 'tenant_drill_restore_seconds{tenant="acme", environment="prod"}', values: 60x90}
      - {series: 'tenant_reconcile_total', values: 0+1x90}
      - {series: 'tenant_waivers_total', values: 3x90}
      - {series: 'tenant_deletion_blocked{tenant="acme", reason="AwaitingBackup"}', values: 1x90}
    alert_rule_test:
      - {eval_time: 80m, alertname: TenantOperatorDown, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantsDegraded, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantBackupsUnhealthy, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantWalArchivingFailing, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantDeletionBlocked, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantBackupWaived, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantDrillFailed, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantDrillOverdue, exp_alerts: []}
      - {eval_time: 80m, alertname: TenantRestoreSlow, exp_alerts: []}
  - name: each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'tenant_tenants{phase="Degraded"}', values: 2x90}
      - {series: 'tenant_backup_healthy{tenant="acme"}', values: 0x90}
      - {series: 'tenant_wal_archiving{tenant="acme", environment="prod"}', values: 0x90}
      - {series: 'tenant_deletion_blocked{tenant="acme", reason="BackupFailed"}', values: 1x90}
      - {series: 'tenant_drill_passed{tenant="acme", environment="prod"}', values: 0x90}
      - {series: 'tenant_drill_overdue_seconds{tenant="acme", environment="prod"}', values: 30000x90}
      - {series: 'tenant_drill_restore_seconds{tenant="acme", environment="prod"}', values: 2000x90}
      - {series: 'tenant_waivers_total', values: 0x60 1x30}
    alert_rule_test:
      - eval_time: 80m
        alertname: TenantOperatorDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantoperatordown", summary: "No tenant operator is being scraped; removals wait, and nothing is repaired."}
      - eval_time: 80m
        alertname: TenantsDegraded
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantsdegraded", summary: "2 tenants are Degraded; kubectl tenant list says why."}
      - eval_time: 80m
        alertname: TenantBackupsUnhealthy
        exp_alerts:
          - exp_labels: {severity: critical, tenant: acme}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantbackupsunhealthy", summary: "Backups of acme are failing or overdue."}
      - eval_time: 80m
        alertname: TenantWalArchivingFailing
        exp_alerts:
          - exp_labels: {severity: critical, tenant: acme, environment: prod}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantwalarchivingfailing", summary: "WAL of acme/prod is not being archived, and its volume is filling."}
      - eval_time: 80m
        alertname: TenantDeletionBlocked
        exp_alerts:
          - exp_labels: {severity: warning, tenant: acme, reason: BackupFailed}
            exp_annotations: {runbook_url: "docs/runbooks/blocked-deletion.md", summary: "A removal of acme is blocked: BackupFailed."}
      - eval_time: 80m
        alertname: TenantBackupWaived
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantbackupwaived", summary: "A database or volume was deleted without a backup, under a waiver."}
      - eval_time: 80m
        alertname: TenantDrillFailed
        exp_alerts:
          - exp_labels: {severity: critical, tenant: acme, environment: prod}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantdrillfailed", summary: "The last restore drill of acme/prod failed."}
      - eval_time: 80m
        alertname: TenantDrillOverdue
        exp_alerts:
          - exp_labels: {severity: warning, tenant: acme, environment: prod}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantdrilloverdue", summary: "The restore drill of acme/prod is over six hours late."}
      - eval_time: 80m
        alertname: TenantRestoreSlow
        exp_alerts:
          - exp_labels: {severity: info, tenant: acme, environment: prod}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantrestoreslow", summary: "Restoring acme/prod took over half an hour in its last drill."}
  - name: an expiry is announced, and one that is overdue reported
    interval: 1m
    input_series:
      - {series: 'tenant_archive_erase_in_seconds{tenant="acme", archive="far"}', values: 2000000x20}
      - {series: 'tenant_archive_erase_in_seconds{tenant="acme", archive="near"}', values: 259200x20}
      - {series: 'tenant_archive_erase_in_seconds{tenant="acme", archive="going"}', values: -60x20}
      - {series: 'tenant_archive_erase_in_seconds{tenant="acme", archive="stuck"}', values: -30000x20}
    alert_rule_test:
      - eval_time: 10m
        alertname: TenantArchiveExpiring
        exp_alerts:
          - exp_labels: {severity: warning, tenant: acme, archive: near}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantarchiveexpiring", summary: "The archive near is erased within a week; kubectl tenant archive hold keeps it."}
      - eval_time: 10m
        alertname: TenantErasureOverdue
        exp_alerts:
          - exp_labels: {severity: warning, tenant: acme, archive: stuck}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenanterasureoverdue", summary: "The archive stuck should have been erased; its status.expiry says what is in the way."}
  - name: a verification that stays failed is reported
    interval: 1m
    input_series:
      - {series: 'tenant_archive_verification_failed{tenant="acme", archive="sound"}', values: 0x30}
      - {series: 'tenant_archive_verification_failed{tenant="acme", archive="passed-at-the-second-try"}', values: 1x5 0x25}
      - {series: 'tenant_archive_verification_failed{tenant="acme", archive="cut"}', values: 1x30}
    alert_rule_test:
      - eval_time: 20m
        alertname: TenantVerificationFailed
        exp_alerts:
          - exp_labels: {severity: critical, tenant: acme, archive: cut}
            exp_annotations: {runbook_url: "docs/runbooks/failed-verification.md", summary: "The backups in cut did not bring the deleted database back, so its retained volumes are the only whole copy; kubectl tenant report says why."}
  - name: retention that stays undone is reported
    interval: 1m
    input_series:
      - {series: 'tenant_archive_retention_failing{tenant="acme", environment="prod", archive="refused"}', values: 1x90}
      - {series: 'tenant_archive_retention_failing{tenant="acme", environment="test", archive="caught-up"}', values: 1x30}
    alert_rule_test:
      - eval_time: 80m
        alertname: TenantRetentionFailing
        exp_alerts:
          - exp_labels: {severity: warning, tenant: acme, environment: prod, archive: refused}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantretentionfailing", summary: "The store of acme/prod keeps backups that its retentionPolicy has expired."}
  - name: a vault that is behind or failing raises its alerts, and one that keeps up none
    interval: 1m
    input_series:
      - {series: 'tenant_vault_lag_seconds{tenant="acme", archive="late"}', values: 0+60x90}
      - {series: 'tenant_vault_lag_seconds{tenant="acme", archive="timely"}', values: 150x90}
      - {series: 'tenant_vault_current{tenant="acme", archive="late"}', values: 0x90}
      - {series: 'tenant_vault_current{tenant="acme", archive="timely"}', values: 1x90}
    alert_rule_test:
      - {eval_time: 20m, alertname: TenantVaultBehind, exp_alerts: []}
      - eval_time: 80m
        alertname: TenantVaultBehind
        exp_alerts:
          - exp_labels: {severity: warning, tenant: acme, archive: late}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantvaultbehind", summary: "The vault lacks what late has stored in the last quarter of an hour or more."}
      - eval_time: 80m
        alertname: TenantVaultNotCurrent
        exp_alerts:
          - exp_labels: {severity: critical, tenant: acme, archive: late}
            exp_annotations: {runbook_url: "docs/runbooks/alerts.md#tenantvaultnotcurrent", summary: "The vault has no current copy of late; kubectl tenant archive inspect says why."}
