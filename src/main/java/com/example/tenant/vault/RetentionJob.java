package com.example.tenant.vault;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Location;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Inspector;
import com.example.tenant.archive.Locations;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.KeepMarks;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Applies a location's rule to its folder: it sets the keep marks, and says what else a vault has. Runs on a store thread.
 *
 * @param inUse whether the archive is being read
 */
@Shell
public record RetentionJob(TenantArchive view, boolean inUse, Duration warning) {

    /** {@code lost} are the backups that the pending rule would take. */
    public record Result(RetentionStatus status, Expired expired, List<String> lost) {}

    public Result run(Bucket bucket, Instant now) {
        ArchiveSpec spec = view.getSpec();
        var folder = new BarmanFolder(bucket, spec.serverName());
        FolderListing listing = folder.read(spec.systemID(), WalSegment.DEFAULT_SIZE);
        Set<String> good = Inspector.startingBackups(listing, spec.systemID());
        List<RetentionPlanner.Backup> backups = listing.bases().stream()
                .filter(base -> base.info() != null)
                .map(base -> new RetentionPlanner.Backup(
                        base.id(), requireNonNull(base.info()).endedAt(), good.contains(base.id()), base.keptByRule()))
                .toList();
        RetentionRule wanted = requireNonNull(spec.retention());
        RetentionStatus status = RetentionPlanner.inForce(
                Archives.state(view).retention(), wanted, backups, spec.onHold(), warning, now);
        RetentionPlanner.Plan plan = RetentionPlanner.plan(backups, status.applied(), inUse || spec.onHold(), now);
        Set<String> marked = new TreeSet<>(plan.marked());
        listing.bases().stream()
                .filter(base -> base.keptByRule() && Expired.isUnknown(base, listing))
                .forEach(base -> marked.add(base.id()));
        new KeepMarks(folder).set(marked, listing);
        Expired expired = Locations.is(view, Location.Role.VAULT) ? Expired.in(listing, plan) : Expired.NOTHING;
        return new Result(
                status.withBackupsFrom(later(status.backupsFrom(), expired.backupsBefore()))
                        .withWalFrom(later(status.walFrom(), expired.walBefore()))
                        .withProblem(null),
                expired,
                RetentionPlanner.lost(backups, status.applied(), wanted, now.plus(warning)));
    }

    private static @Nullable String later(@Nullable String known, String found) {
        return found.compareTo(requireNonNullElse(known, "")) > 0 ? found : known;
    }
}
