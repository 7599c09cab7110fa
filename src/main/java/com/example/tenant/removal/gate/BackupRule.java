package com.example.tenant.removal.gate;

/** The rules that a Backup must meet to be valid for a removal. */
public enum BackupRule {
    COMPLETED_IN_THIS_LINEAGE,
    RECENT_ENOUGH,
    WAL_ARCHIVED,
    OUTLIVES_REMOVAL,
    WHOLE_IN_THE_STORE,
    REACHES_THE_END
}
