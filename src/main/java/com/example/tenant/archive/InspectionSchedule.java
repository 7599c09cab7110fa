package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When an archive is inspected without anyone asking. {@code retry} is the shortest wait between two such looks. */
record InspectionSchedule(Duration interval, Duration retry) {

    /** Empty while there is nothing to look at. */
    Optional<Instant> next(TenantArchive archive, Expectation expected, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        Inspected inspected = Inspected.of(archive);
        Inspection last = inspected.last();
        if ((!spec.heldData() && !spec.unused())
                || (last == null
                        && expected.backupId() == null
                        && !spec.onHold()
                        && spec.phase() == TenantArchive.Phase.LIVE)) {
            return Optional.empty();
        }
        if (last == null
                || (expected.backupId() != null && !expected.backupId().equals(last.expectedBackupID()))
                || !FolderRecords.digest(spec).equals(last.recordDigest())
                // It was stamped by a clock that ran ahead.
                || inspected.at().isAfter(now.plus(retry))) {
            return Optional.of(Instant.EPOCH);
        }
        Expectation.Running running = expected.running();
        if (running != null && !running.text().equals(last.database())) {
            // Spaced out, since archiving can fail and work by turns.
            return Optional.of(inspected.at().plus(retry));
        }
        Duration wait = interval;
        if (inspected.fault().isPresent()) {
            // As long as it has been failing, which doubles the wait each time.
            wait = Duration.between(inspected.unreadableSince(), inspected.at())
                    .abs()
                    .plus(retry);
        } else if (inspected
                .contents()
                .filter(found -> found.lateWAL() != null || awaitsTimeline(found, running))
                .isPresent()) {
            wait = retry;
        } else if (!Holds.areMarked(archive) || last.retentionProblem() != null) {
            wait = retry.multipliedBy(10);
        }
        return Optional.of(inspected.at().plus(Collections.min(List.of(wait, interval))));
    }

    /** Whether a failover left a hole shows only once the new primary has archived something. */
    private static boolean awaitsTimeline(Inspection.Contents found, Expectation.@Nullable Running running) {
        return running != null
                && running.archiving()
                && !found.needsBackup()
                && found.lastWAL() != null
                && WalPosition.timelineOf(found.lastWAL()) < running.timeline();
    }
}
