package com.example.tenant.restore;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.Seal;
import com.example.tenant.api.WalPosition;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The WAL position that a restore must reach. PostgreSQL mistakes a failed download for the end of the archive. With
 * this recovery target it fails instead, before any client or archiver can touch the database.
 *
 * @param pinsTimeline whether the target includes the timeline. PostgreSQL then needs that timeline's history file
 */
public record ReplayEnd(WalPosition position, boolean pinsTimeline) {
    /**
     * The latest known position, or null. Throws a {@link Problem} if the store is known to lack WAL up to it.
     *
     * @param range the inspected range that is replayed to its end; null where the store was not inspected
     * @param recorded the last WAL position of the database itself, if known
     */
    static @Nullable ReplayEnd of(String archive, Inspection.@Nullable Range range, @Nullable WalPosition recorded) {
        if (range == null) {
            return recorded == null ? null : new ReplayEnd(recorded, false);
        }
        String refusal = "the archive " + archive + " cannot be restored completely: ";
        if (range.endProblem() != null) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    refusal + range.endProblem()
                            + "; repair that file and run kubectl tenant archive inspect, or write an earlier targetTime");
        }
        if (!range.endWasRead()) {
            throw new Problem(Reason.STORE_UNREADABLE, "the end of the archive " + archive + " has not been read yet");
        }
        WalPosition stored = range.end();
        if (recorded != null && (stored == null || WalPosition.IN_ORDER.compare(stored, recorded) < 0)) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    refusal + "the database ended at " + recorded.text()
                            + ", which is not in the store; write a targetTime to restore to an earlier point");
        }
        return stored == null ? null : new ReplayEnd(stored, Optionals.isTrue(range.historyStored()));
    }

    /** False if a snapshot is newer than all archived WAL. There is then nothing to replay. */
    boolean follows(List<Seal.Snapshot> snapshots) {
        return snapshots.stream()
                .allMatch(snapshot -> snapshot.annotations()
                                .getOrDefault(Cnpg.BACKUP_START_WAL, "")
                                .compareTo(position.segment())
                        <= 0);
    }
}
