package com.example.tenant.status;

import com.example.tenant.util.Reason;

/** What blocks a removal, as the status reports it. */
public record Blocker(Reason reason, String message) {
    /** False if the removal only has to wait. */
    public boolean needsAttention() {
        return reason != Reason.AWAITING_BACKUP;
    }
}
