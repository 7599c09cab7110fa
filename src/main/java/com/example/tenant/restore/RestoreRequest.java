package com.example.tenant.restore;

import com.example.tenant.api.Location;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import org.jspecify.annotations.Nullable;

/**
 * What to restore from an archive.
 *
 * @param targetTime null to restore everything
 * @param backupId the base backup that must be used, if any
 * @param end the database's last WAL position, if it is known and not yet recorded in a seal
 * @param location null for whichever has what is asked for
 * @param targetXid the transaction to stop before; targetTime then only chooses the base backup
 */
public record RestoreRequest(
        TenantArchive archive,
        @Nullable String targetTime,
        @Nullable String backupId,
        @Nullable WalPosition end,
        Location.@Nullable Choice location,
        @Nullable Long targetXid) {
    public static RestoreRequest of(
            TenantArchive archive, @Nullable String targetTime, Location.@Nullable Choice location) {
        return new RestoreRequest(archive, targetTime, null, null, location, null);
    }

    public RestoreRequest beforeTransaction(@Nullable Long xid) {
        return new RestoreRequest(archive, targetTime, backupId, end, location, xid);
    }

    RestoreRequest at(TenantArchive view) {
        return new RestoreRequest(view, targetTime, backupId, end, location, targetXid);
    }

    /** The database's last WAL position. Null if it is unknown or a target is set. */
    @Nullable
    WalPosition recordedEnd() {
        Seal seal = archive.seal();
        return targetTime != null || targetXid != null ? null : end != null || seal == null ? end : seal.end();
    }

    /** False for a restore of one base backup, which has been chosen already, and for the vault, which trails anyway. */
    boolean wantsLatestWal() {
        return backupId == null
                && location != Location.Choice.VAULT
                && RestorableRange.keptAt(archive, targetTime).isEmpty();
    }
}
