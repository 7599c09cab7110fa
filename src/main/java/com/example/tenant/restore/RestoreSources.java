package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Form;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the backup to restore an archive from, and refuses a restore that is certain to fail. */
public final class RestoreSources {

    private RestoreSources() {}

    /**
     * Resolves a source, or throws a {@link Problem}.
     *
     * @param inventory of the archive's namespace. It lists the backups of an archive that has no seal
     */
    public static RestoreSource resolve(
            RestoreRequest request, Lineage lineage, NamespaceInventory inventory, Instant now) {
        TenantArchive archive = request.archive();
        String targetTime = request.targetTime();
        ArchiveSpec spec = archive.getSpec();
        String name = archive.name();
        requireUnerased(archive);
        if (!spec.mayHaveData()) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    "the archive " + name + " is of a database that never ran, so there is nothing to restore");
        }
        if (request.targetXid() != null) {
            return beforeTransaction(request, lineage, inventory, now);
        }
        Optional<Inspection.KeptBackup> kept = RestorableRange.keptAt(archive, targetTime);
        if (kept.isPresent()) {
            return RestoreSource.of(archive).withBackupId(kept.get().id()).withBackupOnly(true);
        }
        Instant target = targetTime == null ? Instant.MAX : reachable(archive, targetTime, now);
        Optional<RestorableRange.Start> start =
                RestorableRange.startFor(archive, targetTime == null ? null : target, request.backupId());
        String time = targetTime == null
                        || start.filter(RestorableRange.Start::toTheEnd).isPresent()
                ? null
                : target.toString();
        String wanted = start.map(RestorableRange.Start::backupId).orElse(request.backupId());
        RestoreSource source = new RestoreSource(archive, time, wanted, List.of(), null, false, null);
        if (start.isEmpty() || spec.method() != BackupConfig.Method.PLUGIN) {
            source = withBase(source, target, lineage, inventory, now);
        }
        return time != null
                ? source
                : source.endingAt(ReplayEnd.of(
                        name, start.map(RestorableRange.Start::range).orElse(null), request.recordedEnd()));
    }

    /** The base backup must have ended before the commit. If the time of that is not given, the oldest is safest. */
    private static RestoreSource beforeTransaction(
            RestoreRequest request, Lineage lineage, NamespaceInventory inventory, Instant now) {
        TenantArchive archive = request.archive();
        if (archive.getSpec().objectStore() == null) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    "the archive " + archive.name() + " has snapshots and no WAL; leave targetXID out");
        }
        String oldest = RestorableRange.ranges(archive)
                .filter(Inspection.Range::latest)
                .map(Inspection.Range::backupID)
                .findFirst()
                .or(() -> inventory.goodBackups(lineage, now).stream()
                        .reduce((newer, older) -> older)
                        .map(BackupFacts::id))
                .orElse(null);
        String backup = request.backupId() != null || request.targetTime() != null ? request.backupId() : oldest;
        RestoreSource base = resolve(
                new RestoreRequest(archive, request.targetTime(), backup, null, request.location(), null),
                lineage,
                inventory,
                now);
        if (base.backupId() == null) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    "no base backup of " + archive.name()
                            + " is known to start from; write a targetTime in place of targetXID");
        }
        return base.withTargetTime(null).withEnd(null).withBackupOnly(false).withTargetXid(request.targetXid());
    }

    /** Takes the base backup from the seal or the namespace, for snapshots and where the store was not inspected. */
    private static RestoreSource withBase(
            RestoreSource source, Instant target, Lineage lineage, NamespaceInventory inventory, Instant now) {
        String wanted = source.backupId();
        ArchiveSpec spec = source.spec();
        Seal seal = spec.seal();
        // The gate did not validate a waived seal's backup, so the plugin picks the newest one in the store.
        boolean pinned = seal != null && (seal.basis() != Seal.Basis.WAIVED || seal.snapshots() != null);
        if (seal != null
                && pinned
                && seal.backupID() != null
                && (wanted == null || wanted.equals(seal.backupID()))
                && !target.isBefore(requireNonNullElse(Times.instant(seal.backupTime()), Instant.MAX))) {
            return source.withBackupId(seal.backupID()).withSnapshots(Optionals.orEmpty(seal.snapshots()));
        }
        boolean snapshots = spec.method() == BackupConfig.Method.VOLUME_SNAPSHOT;
        List<BackupFacts> candidates =
                snapshots ? inventory.snapshotBackups(lineage, now) : inventory.goodBackups(lineage, now);
        Optional<BackupFacts> base = candidates.stream()
                .filter(backup -> !backup.endedAt().isAfter(target) && (wanted == null || wanted.equals(backup.id())))
                .findFirst();
        if (!snapshots) {
            return base.map(BackupFacts::id).map(source::withBackupId).orElse(source);
        }
        String before = source.targetTime() == null ? "" : " from before " + source.targetTime();
        BackupFacts backup = base.orElseThrow(
                () -> new Problem(Reason.RESTORE_FAILED, "the archive " + source.name() + " has no snapshot" + before));
        List<Seal.Snapshot> recorded = inventory.snapshotsOf(backup).stream()
                .map(SnapshotFacts::record)
                .toList();
        return source.withBackupId(backup.id()).withSnapshots(recorded);
    }

    public static void requireUnerased(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.erasingOrErased()) {
            String erasedAt = requireNonNull(spec.erasure()).erasedAt();
            throw new Problem(
                    Reason.RESTORE_SOURCE_MISSING,
                    "the archive " + archive.name()
                            + (erasedAt == null
                                    ? " is being erased; a legal hold stops the erasure, and what is left can then be inspected"
                                    : " was erased at " + erasedAt + "; restore another, or take restoreFrom out"));
        }
    }

    /** Parses the time. Throws a {@link Problem} if it is outside the period that the archive covers. */
    static Instant reachable(TenantArchive archive, String targetTime, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        Instant target = Times.instant(targetTime);
        if (target == null) {
            throw new Problem(
                    Reason.RESTORE_FAILED, "the targetTime " + targetTime + " does not exist; " + Form.TIME.advice());
        }
        String start = "the archive " + archive.name() + " cannot reach " + targetTime + ": ";
        if (spec.objectStore() == null) {
            throw new Problem(Reason.RESTORE_FAILED, start + "it has snapshots and no WAL; leave targetTime out");
        }
        if (target.isBefore(OffsetDateTime.parse(spec.createdAt()).toInstant())) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    start + "it begins at " + spec.createdAt() + "; write a later time, or name an earlier archive"
                            + RestorableRange.hint(archive));
        }
        String end = spec.seal() == null ? spec.lostAt() : spec.seal().sealedAt();
        // The last WAL is stored a moment after the seal.
        Instant latest = Stream.concat(
                        Stream.of(requireNonNullElse(Times.instant(end), now)),
                        RestorableRange.ranges(archive).map(range -> Instant.parse(range.until())))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        if (target.isAfter(latest)) {
            throw new Problem(
                    Reason.RESTORE_FAILED,
                    start + (end == null ? "that is in the future" : "it ends at " + end)
                            + "; leave targetTime out to restore everything" + RestorableRange.hint(archive));
        }
        return target;
    }

    /** Whether restoring this source into that environment creates a second database beside the original. */
    public static boolean isCopy(RestoreSource source, EnvironmentId id) {
        ArchiveSpec spec = source.spec();
        return spec.phase() == TenantArchive.Phase.LIVE
                || !spec.tenant().equals(id.tenant())
                || !spec.environment().equals(id.environment());
    }
}
