package com.example.tenant.restore;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import org.jspecify.annotations.Nullable;

/**
 * What is asked of an archive.
 *
 * @param targetTime null for everything
 * @param backupId the base backup to insist on
 * @param end where the database is known to have ended, if no seal says so yet
 */
public record RestoreRequest(
        TenantArchive archive,
        @Nullable String targetTime,
        @Nullable String backupId,
        @Nullable WalPosition end) {
    public static RestoreRequest of(TenantArchive archive, @Nullable String targetTime) {
        return new RestoreRequest(archive, targetTime, null, null);
    }

    /** Where the database itself ended, if all of it is asked for. */
    @Nullable
    WalPosition recordedEnd() {
        Seal seal = archive.getSpec().seal();
        return targetTime != null ? null : end != null || seal == null ? end : seal.end();
    }
}
