package com.example.tenant.removal.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Expiry;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Times;
import com.example.tenant.vault.RetentionPlanner;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules that block the erasure of an archive that is due. */
record ErasureRules(ErasureEvidence evidence) {

    /** A margin: the last WAL is stored shortly after the database ends, and the store has its own clock. */
    private static final Duration LAST_WAL_MARGIN = Duration.ofHours(1);

    record Objection(Expiry.Reason reason, String message) {}

    Optional<Objection> objection() {
        ArchiveSpec spec = evidence.archive().getSpec();
        if (evidence.databaseRemains()) {
            return objectionOf(
                    Expiry.Reason.DATABASE_REMAINS, "it waits until the removal in " + spec.namespace() + " has ended");
        }
        if (spec.objectStore() != null && spec.inspection() == InspectionMode.OFF) {
            return objectionOf(
                    Expiry.Reason.INSPECTION_OFF,
                    "its store is neither read nor written while spec.inspection is Off; set that to Auto");
        }
        if (mayRunElsewhere()) {
            return objectionOf(
                    Expiry.Reason.OTHER_INSTALLATION,
                    "its database may still run on another Kubernetes cluster; once you know that it does not, run kubectl tenant archive erase "
                            + evidence.archive().name() + " --take-over");
        }
        Optional<String> reader = readers().findFirst();
        if (reader.isPresent()) {
            return objectionOf(
                    Expiry.Reason.IN_USE, "it waits for " + reader.get() + ", which reads it or may start from it");
        }
        for (TenantArchive successor : successors().toList()) {
            if (!hasIntactBackup(successor)) {
                return objectionOf(
                        Expiry.Reason.SUCCESSOR_UNPROVEN,
                        "it waits until " + successor.name()
                                + ", which came after it, has an intact backup or is erased itself");
            }
        }
        for (TenantArchive other : others().toList()) {
            if (other.phase() != TenantArchive.Phase.ERASED && ErasureEvidence.overlap(spec, other.getSpec())) {
                return objectionOf(
                        Expiry.Reason.SHARED_BACKUPS,
                        "the archive " + other.name()
                                + " names the same files or snapshots; only one record may describe what is erased");
            }
        }
        return Optional.empty();
    }

    /** After an upgrade or a rewind, the database's keep rule still protects the old archive, unless a person has set eraseAfter. */
    Optional<Objection> keptForSuccessor(Clocks clocks) {
        TenantArchive archive = evidence.archive();
        Seal seal = archive.seal();
        Instant sealedAt = seal == null ? null : Times.instant(seal.sealedAt());
        if (sealedAt == null
                || archive.getSpec().erasure() != null
                || !archive.getSpec().mayHaveData()
                || !Objects.equals(archive.getSpec().eraseAfter(), Archives.eraseAfterOf(requireNonNull(seal)))) {
            return Optional.empty();
        }
        return successors()
                .filter(other -> other.phase() == TenantArchive.Phase.LIVE
                        && other.tenant().equals(archive.tenant())
                        && other.environment().equals(archive.environment()))
                .flatMap(other -> Locations.views(other).stream())
                .flatMap(view -> Stream.ofNullable(view.getSpec().retention()))
                .flatMap(rule -> RetentionPlanner.keptUntil(rule, sealedAt).stream())
                .max(Comparator.naturalOrder())
                .filter(clocks.earlier()::isBefore)
                .flatMap(until -> objectionOf(
                        Expiry.Reason.KEPT,
                        "backup.keep of the database that came after it keeps its backups until " + until));
    }

    /** A database is known to have ended only if its archive is sealed, or this installation saw its Cluster vanish. */
    private boolean mayRunElsewhere() {
        TenantArchive archive = evidence.archive();
        Inspection last = LastInspection.of(archive).last();
        return !confirmed(MetadataKeys.TAKE_OVER)
                && ((archive.seal() == null
                                && !evidence.installation()
                                        .equals(archive.getSpec().installation()))
                        || (last != null && last.otherInstallation() != null));
    }

    private boolean confirmed(String annotation) {
        return evidence.archive().uid().equals(MetadataKeys.annotation(evidence.archive(), annotation));
    }

    /** Guards against a wrong path, which shows an empty folder or another server's. */
    Optional<Objection> filesNotFound(Eraser.Seen seen) {
        ArchiveSpec spec = evidence.archive().getSpec();
        Seal seal = spec.seal();
        String backup = seal != null && spec.method() == BackupConfig.Method.PLUGIN ? seal.backupID() : null;
        boolean hadFiles = spec.objectStore() != null && spec.mayHaveData();
        if (!hadFiles
                || confirmed(MetadataKeys.FILES_GONE)
                || (backup == null ? seen.hasData() : seen.backupIds().contains(backup))) {
            return Optional.empty();
        }
        return objectionOf(
                Expiry.Reason.FILES_NOT_FOUND,
                StoreLocation.folderOf(spec).orElseThrow().text()
                        + (backup == null
                                ? " has no base backup and no WAL"
                                : " does not have its base backup " + backup)
                        + "; correct spec.objectStore, or if the files have gone already, run kubectl tenant archive erase "
                        + evidence.archive().name() + " --files-gone");
    }

    private Stream<String> readers() {
        Set<String> own = evidence.snapshots().stream()
                .map(snapshot -> snapshot.ref().uid())
                .collect(Collectors.toSet());
        return Stream.concat(
                evidence.readers().stream(),
                evidence.contents().stream()
                        .flatMap(content -> Stream.ofNullable(content.snapshot()))
                        .filter(snapshot -> !own.contains(snapshot.uid()))
                        .map(snapshot -> "the " + snapshot));
    }

    private Stream<TenantArchive> others() {
        return evidence.related().stream()
                .filter(other -> !other.name().equals(evidence.archive().name()));
    }

    /** Its environment's current archive, and those restored from it. Leaves out any that is erased or had no data. */
    Stream<TenantArchive> successors() {
        TenantArchive archive = evidence.archive();
        List<TenantArchive> remaining = others().filter(
                        other -> !other.getSpec().erasingOrErased()
                                && (other.seal() == null || other.getSpec().mayHaveData()))
                .toList();
        ArchiveSpec spec = archive.getSpec();
        List<TenantArchive> ofTenant = remaining.stream()
                .filter(other -> other.tenant().equals(spec.tenant()))
                .toList();
        Optional<TenantArchive> current = ArchiveHistory.of(spec.environment(), ofTenant)
                .current()
                .filter(other -> Lineage.OLDEST_FIRST.compare(other, archive) > 0);
        Stream<TenantArchive> restoredFromIt = remaining.stream()
                .filter(other -> other.getSpec().restoredFrom() != null
                        && archive.name().equals(other.getSpec().restoredFrom().archive()));
        return Stream.concat(current.stream(), restoredFromIt).distinct();
    }

    /** As in the removal gate, CloudNativePG's status is used only if the inspection is not authoritative. */
    private boolean hasIntactBackup(TenantArchive successor) {
        LastInspection inspected = LastInspection.of(successor);
        if (inspected.authoritative()) {
            return inspected.restoresEverything();
        }
        Seal seal = successor.seal();
        return seal == null ? evidence.backedUp().contains(successor.name()) : seal.backupID() != null;
    }

    /** An exported or discovered archive is marked lost on import, though its database may run on another cluster. */
    Optional<Objection> stillWritten(Instant newestWal, Duration quiet, Clocks clocks) {
        ArchiveSpec spec = evidence.archive().getSpec();
        Instant ended = requireNonNullElse(
                Times.instant(spec.seal() == null ? spec.lostAt() : spec.seal().sealedAt()), Instant.EPOCH);
        Duration wait = newestWal.isAfter(ended.plus(LAST_WAL_MARGIN))
                ? quiet
                : spec.lostAt() != null ? LAST_WAL_MARGIN : Duration.ZERO;
        return wait.isZero() || clocks.earlier().isAfter(newestWal.plus(wait))
                ? Optional.empty()
                : objectionOf(
                        Expiry.Reason.STILL_WRITTEN,
                        "WAL reached its folder at " + newestWal
                                + ", so its database may run on another cluster; it waits until none has come for "
                                + Times.text(wait));
    }

    private static Optional<Objection> objectionOf(Expiry.Reason reason, String message) {
        return Optional.of(new Objection(reason, message));
    }
}
