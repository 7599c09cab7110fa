package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Form;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Site;
import com.example.tenant.model.SnapshotFacts;
import com.example.tenant.model.Times;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what to restore an archive from, and refuses beforehand what is sure to fail. */
public final class RestoreSources {
    private RestoreSources() {}

    /**
     * Resolves a source, or throws a {@link Problem}.
     *
     * @param backupId the base backup to insist on
     * @param holdings of the archive's namespace, which name the backups of a life that has no seal
     */
    public static RestoreSource resolve(
            TenantArchive archive,
            @Nullable String targetTime,
            @Nullable String backupId,
            Holdings holdings,
            Instant now) {
        ArchiveSpec spec = archive.getSpec();
        String name = archive.getMetadata().getName();
        if (!spec.heldData()) {
            throw new Problem(
                    "RestoreFailed",
                    "the archive " + name + " is of a database that never ran, so there is nothing to restore");
        }
        Instant target = targetTime == null ? Instant.MAX : reachable(archive, targetTime, now);
        String time = targetTime == null ? null : target.toString();
        Seal seal = spec.seal();
        // No rule vouched for a waived seal's backup, so the plugin takes the newest that the store really has.
        boolean pinned = seal != null && (seal.basis() != Seal.Basis.WAIVED || seal.snapshots() != null);
        if (seal != null
                && pinned
                && seal.backupID() != null
                && (backupId == null || backupId.equals(seal.backupID()))
                && !target.isBefore(requireNonNullElse(Times.instant(seal.backupTime()), Instant.MAX))) {
            return new RestoreSource(archive, time, seal.backupID(), Optionals.orEmpty(seal.snapshots()));
        }
        boolean snapshots = spec.method() == BackupConfig.Method.VOLUME_SNAPSHOT;
        Optional<BackupFacts> base = (snapshots
                        ? holdings.snapshotBackups(spec.clusterUID(), now)
                        : holdings.goodBackups(spec.clusterUID(), now))
                .stream()
                        .filter(backup ->
                                backup.endedAt().isBefore(target) && (backupId == null || backupId.equals(backup.id())))
                        .findFirst();
        if (!snapshots) {
            return new RestoreSource(archive, time, base.map(BackupFacts::id).orElse(backupId), List.of());
        }
        BackupFacts backup = base.orElseThrow(() -> new Problem(
                "RestoreFailed",
                "the archive " + name + " has no snapshot" + (time == null ? "" : " from before " + time)));
        return new RestoreSource(
                archive,
                time,
                backup.id(),
                holdings.snapshotsOf(backup).stream().map(SnapshotFacts::record).toList());
    }

    private static Instant reachable(TenantArchive archive, String targetTime, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        Instant target = Times.instant(targetTime);
        if (target == null) {
            throw new Problem(
                    "RestoreFailed", "the targetTime " + targetTime + " does not exist; " + Form.TIME.advice());
        }
        String start = "the archive " + archive.getMetadata().getName() + " cannot reach " + targetTime + ": ";
        if (spec.objectStore() == null) {
            throw new Problem("RestoreFailed", start + "it has snapshots and no WAL; leave targetTime out");
        }
        if (target.isBefore(OffsetDateTime.parse(spec.createdAt()).toInstant())) {
            throw new Problem(
                    "RestoreFailed",
                    start + "it begins at " + spec.createdAt() + "; write a later time, or name an earlier archive");
        }
        String end = spec.seal() == null ? spec.lostAt() : spec.seal().sealedAt();
        if (target.isAfter(requireNonNullElse(Times.instant(end), now))) {
            throw new Problem(
                    "RestoreFailed",
                    start + (end == null ? "that is in the future" : "it ends at " + end)
                            + "; leave targetTime out to restore everything");
        }
        return target;
    }

    /** Whether a restore of this source into that site gives a second database beside the original. */
    public static boolean isCopy(RestoreSource source, Site site) {
        ArchiveSpec spec = source.spec();
        return spec.phase() == TenantArchive.Phase.LIVE
                || !spec.tenant().equals(site.tenant())
                || !spec.environment().equals(site.environment());
    }
}
