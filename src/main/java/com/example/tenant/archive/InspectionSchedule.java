package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When routine inspections are due. {@code retry} is the shortest wait between two of them. */
record InspectionSchedule(Duration interval, Duration retry) {

    /** Empty while there is nothing to inspect. */
    Optional<Instant> next(TenantArchive archive, ExpectedContents expected, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        LastInspection inspected = LastInspection.of(archive);
        Inspection last = inspected.last();
        if ((!spec.mayHaveData() && !spec.unused())
                || (last == null
                        && expected.backupId() == null
                        && !spec.onHold()
                        && spec.phase() == TenantArchive.Phase.LIVE
                        && !Locations.is(archive, Location.Role.FORMER))) {
            return Optional.empty();
        }
        if (last == null
                || (expected.backupId() != null && !expected.backupId().equals(last.expectedBackupID()))
                || !ArchiveRecord.digest(spec).equals(last.recordDigest())
                || copiedSince(archive, inspected.at(), now)
                // The last inspection was stamped by a clock that ran ahead.
                || inspected.at().isAfter(now.plus(retry))) {
            return Optional.of(Instant.EPOCH);
        }
        ExpectedContents.Running running = expected.running();
        if (running != null && !running.text().equals(last.database())) {
            // Not at once, since archiving can flap.
            return Optional.of(inspected.at().plus(retry));
        }
        Duration wait = interval;
        if (inspected.fault().isPresent()) {
            // Wait as long as it has been failing, which doubles the wait each time.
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

    /** The last WAL of an archive that has ended comes with no new base backup. */
    private static boolean copiedSince(TenantArchive view, Instant inspectedAt, Instant now) {
        return view.phase() != TenantArchive.Phase.LIVE
                && Locations.copy(view)
                        .map(copy -> Times.instant(copy.at()))
                        .filter(at -> at.isAfter(inspectedAt) && !at.isAfter(now))
                        .isPresent();
    }

    /** A WAL gap from a failover shows only once the new primary has archived a segment. */
    private static boolean awaitsTimeline(Inspection.Contents found, ExpectedContents.@Nullable Running running) {
        return running != null
                && running.archiving()
                && !found.needsBackup()
                && found.lastWAL() != null
                && WalPosition.timelineOf(found.lastWAL()) < running.timeline();
    }
}
