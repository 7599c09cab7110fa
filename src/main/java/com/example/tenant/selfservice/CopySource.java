package com.example.tenant.selfservice;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.restore.RestorableRange;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Decides whether a copy can be restored from the original's backups yet. {@code archive} is the one of the {@code readable} that has its time.
 */
record CopySource(
        DatabaseSettings settings,
        ClusterFacts original,
        TenantArchive archive,
        List<TenantArchive> readable,
        Lineage lineage,
        NamespaceInventory inventory) {

    /** Throws a {@link Problem} if the target time can never be restored. */
    void requireReachable(CopyObjects copy, Instant now) {
        if (copy.targetTime() != null) {
            RestorableRange.require(archive, copy.targetTime(), now);
        }
    }

    boolean hasBackup(Instant now) {
        return !inventory.goodBackups(lineage, now).isEmpty()
                || ranges().filter(known -> !known.isEmpty()).isPresent();
    }

    /** Why the copy must wait, if it asks for commits that are not archived and cannot be archived now. */
    Optional<CopyState> unarchivedCommits(CopyObjects copy) {
        boolean archived = archive.getSpec().objectStore() == null
                || archive.seal() != null
                || original.stopped()
                || (original.readyInstances() > 0 && !Objects.equals(original.archiving(), false))
                || (copy.targetTime() != null && !RestorableRange.endsBefore(archive, moment(copy)));
        return Optional.of(new CopyState(
                        Reason.WAITING,
                        "the latest commits are not being archived; tell the platform team, or ask for an earlier time: "
                                + restorableTimesText()))
                .filter(state -> !archived);
    }

    /** Adds a second to the creation time, which is truncated to seconds. */
    private static Instant moment(CopyObjects copy) {
        return requireNonNullElse(
                Times.instant(copy.targetTime()), Times.created(copy.request()).plusSeconds(1));
    }

    CopyState outOfRange(CopyObjects copy, Instant now) {
        String time = copy.targetTime();
        if (archive.getSpec().objectStore() == null) {
            return new CopyState(
                    Reason.OUT_OF_RANGE,
                    "this database has snapshots and no WAL; a copy without targetTime is of its newest snapshot");
        }
        if (time != null && Times.instant(time) == null) {
            return new CopyState(Reason.OUT_OF_RANGE, "the time " + time + " does not exist; " + restorableTimesText());
        }
        boolean idle = !moment(copy).isAfter(now) && RestorableRange.endsBefore(archive, moment(copy));
        return new CopyState(
                Reason.OUT_OF_RANGE,
                idle
                        ? "nothing was committed after " + time
                                + "; ask for a copy without targetTime, which has the same rows"
                        : "the backups do not reach " + requireNonNullElse(time, "the present") + "; "
                                + restorableTimesText());
    }

    private String restorableTimesText() {
        return ranges().map(known -> known.isEmpty()
                        ? "no time can be restored"
                        : "a new copy can be of any time from "
                                + known.stream()
                                        .map(TenantDatabase.Range::text)
                                        .collect(Collectors.joining(", or from ")))
                .orElse("a new copy can be of a time between the oldest backup and now");
    }

    private Optional<List<TenantDatabase.Range>> ranges() {
        return TenantDatabases.restorable(readable, Optionals.isTrue(original.archiving()));
    }
}
