package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** When an archive is inspected without anyone asking. {@code retry} is the shortest wait between two such looks. */
record InspectionSchedule(Duration interval, Duration retry) {

    /** Empty while there is nothing to look at. */
    Optional<Instant> next(TenantArchive archive, Expectation expected) {
        ArchiveSpec spec = archive.getSpec();
        Inspected inspected = Inspected.of(archive);
        Inspection last = inspected.last();
        if (!spec.heldData()
                || (last == null && expected.backupId() == null && spec.phase() == TenantArchive.Phase.LIVE)) {
            return Optional.empty();
        }
        if (last == null
                || (expected.backupId() != null && !expected.backupId().equals(last.expectedBackupID()))
                || !ArchiveRecord.of(spec).digest().equals(last.recordDigest())) {
            return Optional.of(Instant.EPOCH);
        }
        Duration wait = interval;
        if (inspected.fault().isPresent()) {
            // As long as it has been failing, which doubles the wait each time.
            wait = Duration.between(inspected.unreadableSince(), inspected.at())
                    .abs()
                    .plus(retry);
        } else if (inspected.contents().map(Inspection.Contents::lateWAL).isPresent()) {
            wait = retry;
        }
        return Optional.of(inspected.at().plus(Collections.min(List.of(wait, interval))));
    }
}
