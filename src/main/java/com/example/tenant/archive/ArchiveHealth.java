package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Location;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.k8s.Notice;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The findings that the inspection of a live database's archive adds to its Tenant's conditions.
 *
 * @param repairAt when to take a new base backup, because the newest cannot replay all of the archived WAL
 */
public record ArchiveHealth(
        List<Finding> findings, @Nullable Instant repairAt) {
    public static final String REPAIR = "repair";

    private static final Duration LONGEST_RETRY = Duration.ofHours(6);

    /** {@code backups} are the Cluster's, oldest first. */
    public static ArchiveHealth of(
            TenantArchive archive,
            ClusterFacts cluster,
            List<BackupFacts> backups,
            @Nullable BackupFacts lastGood,
            Duration firstRetry) {
        LastInspection inspected = LastInspection.of(archive);
        List<Finding> findings = new ArrayList<>();
        storeFinding(archive.getSpec(), inspected).ifPresent(findings::add);
        Inspection last = inspected.last();
        if (last != null && last.retentionProblem() != null) {
            findings.add(Finding.failed(ConditionType.RETENTION, Reason.RETENTION_FAILING, last.retentionProblem()));
        }
        boolean wanted = !inspected.authoritative() && failedOverSince(lastGood, cluster);
        // Damage that was found earlier is still reported while the store cannot be read.
        if (last != null && last.contents() != null && last.contents().needsBackup()) {
            String remedy = cluster.hibernated()
                    ? "; wake the database, so that a new base backup is taken"
                    : "; a new base backup is being taken";
            String message = damage(archive, last.contents()) + remedy;
            findings.add(Finding.failed(ConditionType.BACKUP, Reason.ARCHIVE_DAMAGED, message));
            wanted = lastGood == null || Objects.equals(lastGood.id(), last.expectedBackupID());
        }
        for (TenantArchive view : Locations.views(archive)) {
            Optional<String> damage = damageInCopy(view, lastGood);
            damage.ifPresent(text -> findings.add(Finding.failed(
                    ConditionType.BACKUP, Reason.ARCHIVE_DAMAGED, text + "; a new base backup is being taken")));
            wanted |= damage.isPresent();
        }
        // After a failover the phase is not healthy until the lost instance has been cloned again.
        boolean possible = !cluster.hibernated()
                && cluster.primarySettled()
                && cluster.readyInstances() > 0
                && (cluster.phase() == ClusterPhase.HEALTHY || cluster.phase() == ClusterPhase.CHANGING);
        if (!wanted || !possible || backups.stream().anyMatch(BackupFacts::unfinished)) {
            return new ArchiveHealth(findings, null);
        }
        // Back off: if every new backup is damaged too, the database must not take backups without pause.
        int tries = 0;
        while (tries < backups.size()
                && REPAIR.equals(backups.get(backups.size() - 1 - tries).purpose())) {
            tries++;
        }
        if (tries == 0) {
            return new ArchiveHealth(findings, Instant.EPOCH);
        }
        Instant lastTry = backups.get(backups.size() - 1).createdAt();
        return new ArchiveHealth(findings, lastTry.plus(Times.backoff(firstRetry, tries, LONGEST_RETRY)));
    }

    /** Damage that a copy has met, or that it has itself, and that no backup has begun after. */
    private static Optional<String> damageInCopy(TenantArchive view, @Nullable BackupFacts lastGood) {
        CopyStatus copy = Locations.copy(view).orElse(null);
        if (copy == null || lastGood == null || Locations.is(view, Location.Role.FORMER)) {
            return Optional.empty();
        }
        LastInspection inspected = LastInspection.of(view);
        return Optionals.orEmpty(copy.damage()).stream()
                .filter(damage ->
                        lastGood.createdAt().isBefore(requireNonNullElse(Times.instant(damage.foundAt()), Instant.MIN)))
                .findFirst()
                .map(damage -> "in the archive " + view.name() + ", " + damage.text())
                .or(() -> inspected
                        .contents()
                        .filter(found -> found.needsBackup()
                                && Objects.equals(
                                        lastGood.id(),
                                        requireNonNull(inspected.last()).expectedBackupID()))
                        .map(found -> damage(view, found)));
    }

    /** Without an inspection, a WAL gap that a failover has left would go unnoticed. */
    private static boolean failedOverSince(@Nullable BackupFacts backup, ClusterFacts cluster) {
        return backup != null
                && backup.timeline() != null
                && cluster.timeline() != null
                && backup.timeline() < cluster.timeline();
    }

    private static Optional<Finding> storeFinding(ArchiveSpec spec, LastInspection inspected) {
        String meanwhile = inspected.authoritative()
                ? "; removals are blocked until the store can be read"
                : "; a deletion relies on the status that CloudNativePG reports";
        if (spec.objectStore() == null) {
            return Optional.empty();
        }
        if (!spec.inspects()) {
            return Optional.of(
                    Finding.failed(ConditionType.STORE, Reason.INSPECTION_OFF, "backup.inspection is Off" + meanwhile));
        }
        Inspection last = inspected.last();
        if (last == null) {
            return Optional.of(Finding.pending(
                    ConditionType.STORE, Reason.NOT_INSPECTED_YET, "the store is inspected after the first backup"));
        }
        if (inspected.fault().isPresent()) {
            String message = "the operator could not read the store: "
                    + inspected.fault().get() + meanwhile;
            return Optional.of(Finding.failed(ConditionType.STORE, Reason.STORE_UNREADABLE, message));
        }
        return Optional.ofNullable(last.recordProblem())
                .map(cause -> Finding.failed(ConditionType.STORE, Reason.RECORD_NOT_WRITTEN, cause));
    }

    /** The Event for damage that the earlier inspection had not found. */
    static Optional<Notice> newDamageEvent(TenantArchive before, TenantArchive after) {
        List<String> known = Optional.ofNullable(LastInspection.of(before).last())
                .map(Inspection::contents)
                .map(Inspection.Contents::problems)
                .orElse(List.of());
        LastInspection inspected = LastInspection.of(after);
        return inspected
                .contents()
                .filter(found -> !known.containsAll(found.problems()) && !isBeingFilled(after))
                .map(found -> new Notice(
                        true,
                        Reason.ARCHIVE_DAMAGED,
                        damage(after, found) + "; restorable: " + inspected.restorable()));
    }

    private static boolean isBeingFilled(TenantArchive view) {
        return Locations.of(view)
                        .filter(location -> location.role() != Location.Role.FORMER)
                        .isPresent()
                && Locations.copy(view).map(CopyStatus::copiedUpTo).isEmpty();
    }

    private static String damage(TenantArchive archive, Inspection.Contents found) {
        return "in " + (Locations.of(archive).isPresent() ? Locations.title(archive) + " of " : "") + "the archive "
                + archive.name() + ", " + found.problems().stream().limit(3).collect(Collectors.joining(", and "));
    }
}
