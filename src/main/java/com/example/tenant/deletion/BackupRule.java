package com.example.tenant.deletion;

/** The four rules that a Backup must meet to count. */
public enum BackupRule {
    COMPLETED_IN_THIS_LIFE,
    RECENT_ENOUGH,
    WAL_ARCHIVED,
    OUTLIVES_REMOVAL
}
