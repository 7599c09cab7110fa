package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a backup outlive the removal, and writes down what the gate relied on. */
final class Sealing {
    private static final int MAX_OTHER_SNAPSHOTS = 4000;

    private Sealing() {}

    static DatabaseProgress with(
            DatabaseEvidence database, Seal.Basis basis, @Nullable BackupFacts backup, Instant now) {
        return with(database, basis, Stream.ofNullable(backup).toList(), now);
    }

    /** The seal names the first of the backups that are kept. */
    private static DatabaseProgress with(
            DatabaseEvidence database, Seal.Basis basis, List<BackupFacts> kept, Instant now) {
        NamespaceInventory inventory = database.inventory();
        List<SnapshotFacts> snapshots = snapshotsOf(kept, inventory);
        // The next database may start from an older snapshot, so it needs all of them. A hold keeps them all too.
        List<SnapshotFacts> needed =
                database.target().hasSuccessor() || database.archive().getSpec().onHold()
                        ? inventory.snapshots()
                        : snapshots;
        List<VolumeFacts> sourceVolumes =
                inventory.sourceVolumesOf(needed, database.archive().getSpec());
        Set<String> takenAlong = OwnershipGraph.of(inventory)
                .cascadeFrom(Stream.concat(
                                Stream.of(database.cluster().ref()),
                                database.namespaceEvidence().databaseObjects().stream())
                        .map(ObjectRef::uid)
                        .collect(Collectors.toSet()));
        List<Action> securing = retain(snapshots, sourceVolumes);
        Stream.concat(needed.stream().map(SnapshotFacts::ref), kept.stream().map(BackupFacts::ref))
                .distinct()
                .filter(object -> takenAlong.contains(object.uid()))
                .forEach(object -> securing.add(new Action.RemoveOwnerReferences(object)));
        List<String> cleared = cleared(database);
        Seal seal = keeping(seal(basis, cleared, now), kept, inventory, sourceVolumes)
                .withWaivedUIDs(basis == Seal.Basis.WAIVED ? cleared : null);
        seal = forErasure(seal, database.target().rules().keepBackupsFor(), inventory, database.lineage());
        if (database.archive().getSpec().objectStore() != null) {
            boolean checked = basis != Seal.Basis.WAIVED;
            seal = withEnd(seal, database.end().filter(end -> checked).orElse(null))
                    .withStoreInspected(
                            checked && LastInspection.of(database.archive()).authoritative());
        }
        return new DatabaseProgress(DatabaseProgress.Stage.PASSED, "securing the backup", securing, null, seal);
    }

    static Seal withEnd(Seal seal, @Nullable DatabaseEnd end) {
        return end == null ? seal : seal.withDatabaseEnd(end.position(), end.unloggedTables());
    }

    /** A waiver gives up only what is not backed up. The newest existing backup is kept, however old it is. */
    static DatabaseProgress waived(DatabaseEvidence database, BackupVerdict verdict, Instant now) {
        Optional<BackupFacts> sound = database.flaws(now).newestValid();
        ArchiveSpec spec = database.archive().getSpec();
        if (spec.method() != BackupConfig.Method.VOLUME_SNAPSHOT) {
            BackupFacts newest = sound.or(() -> database.inventory().goodBackups(database.lineage(), now).stream()
                            .findFirst())
                    .filter(backup -> verdict.storeAtRisk(database.archive()).isEmpty())
                    .orElse(null);
            return with(database, Seal.Basis.WAIVED, newest, now);
        }
        List<BackupFacts> kept = sound.map(List::of)
                .orElseGet(() -> fallbackSnapshotBackups(database.inventory(), spec, database.lineage(), now));
        return with(database, Seal.Basis.WAIVED, kept, now);
    }

    static DatabaseProgress neverStarted(DatabaseEvidence database, Instant now) {
        Seal seal = seal(Seal.Basis.NEVER_STARTED, cleared(database), now)
                .withKeepBackupsFor(database.target().rules().keepBackupsFor());
        return new DatabaseProgress(DatabaseProgress.Stage.PASSED, "sealing the archive", List.of(), null, seal);
    }

    /** For an archive whose Cluster has vanished: keeps its last snapshots, and records the waived volumes. */
    static List<Action> salvage(
            TenantArchive archive,
            List<TenantArchive> archives,
            NamespaceInventory inventory,
            Set<String> waived,
            Instant now) {
        Lineage lineage = Lineage.of(archive, archives);
        ArchiveSpec spec = archive.getSpec();
        if (spec.clusterUID() == null) {
            Seal.Basis basis = spec.continuesSource() ? Seal.Basis.UNUSED : Seal.Basis.NEVER_STARTED;
            Seal seal = seal(basis, List.of(), now);
            return List.of(new Action.WriteArchive(archive, Archives.sealed(archive, seal, null)));
        }
        List<String> givenUp = inventory.volumesOf(spec.clusterName()).stream()
                .map(volume -> volume.ref().uid())
                .filter(waived::contains)
                .sorted()
                .toList();
        List<BackupFacts> kept = fallbackSnapshotBackups(inventory, spec, lineage, now);
        List<SnapshotFacts> snapshots = snapshotsOf(kept, inventory);
        List<VolumeFacts> sourceVolumes =
                inventory.sourceVolumesOf(spec.onHold() ? inventory.snapshotsOf(lineage) : snapshots, spec);
        List<Action> actions = retain(snapshots, sourceVolumes);
        TenantArchive lost = spec.lostAt() == null ? Archives.lost(archive, now) : archive;
        if (!kept.isEmpty() || !givenUp.isEmpty()) {
            Seal.Basis basis = kept.isEmpty() ? Seal.Basis.WAIVED : Seal.Basis.SALVAGED;
            Seal seal = keeping(seal(basis, givenUp, now), kept, inventory, sourceVolumes)
                    .withWaivedUIDs(Optionals.nullIfEmpty(givenUp));
            lost = Archives.sealed(lost, forErasure(seal, null, inventory, lineage), spec.clusterUID());
        }
        if (!lost.getSpec().equals(spec)) {
            actions.add(new Action.WriteArchive(archive, lost));
        }
        return actions;
    }

    /**
     * The snapshot backups to keep if none could be validated: all back to the newest known to be of the primary. One
     * whose Backup object is gone may have been taken on a standby, whose last WAL was never archived.
     */
    private static List<BackupFacts> fallbackSnapshotBackups(
            NamespaceInventory inventory, ArchiveSpec archive, Lineage lineage, Instant now) {
        List<BackupFacts> kept = new ArrayList<>();
        for (BackupFacts backup : inventory.snapshotBackups(lineage, now)) {
            // With archived WAL, the primary's older snapshot restores to the same point, so it comes first.
            kept.add(backup.onPrimary() && archive.objectStore() != null ? 0 : kept.size(), backup);
            if (backup.onPrimary()) {
                break;
            }
        }
        return kept;
    }

    private static List<SnapshotFacts> snapshotsOf(List<BackupFacts> backups, NamespaceInventory inventory) {
        return backups.stream()
                .flatMap(backup -> inventory.snapshotsOf(backup).stream())
                .toList();
    }

    /** Records the other snapshots' handles: nothing else links them to the archive once the namespace is deleted. */
    static Seal forErasure(Seal seal, @Nullable String keepFor, NamespaceInventory inventory, Lineage lineage) {
        return seal.forErasure(
                keepFor,
                Optionals.nullIfEmpty(inventory.snapshotsOf(lineage).stream()
                        .flatMap(snapshot -> Stream.ofNullable(snapshot.content()))
                        .map(SnapshotFacts.Content::handle)
                        .filter(handle -> Optionals.orEmpty(seal.snapshots()).stream()
                                .noneMatch(named -> named.handle().equals(handle)))
                        .limit(MAX_OTHER_SNAPSHOTS)
                        .toList()));
    }

    /** A held archive's snapshots must not be deleted with the namespace, or with a volume that may store them. */
    static List<Action> keepHeld(TenantArchive archive, Lineage lineage, NamespaceInventory inventory) {
        List<SnapshotFacts> held = archive.getSpec().onHold() ? inventory.snapshotsOf(lineage) : List.of();
        return retain(held, inventory.sourceVolumesOf(held, archive.getSpec()));
    }

    static boolean matches(@Nullable Seal recorded, Seal wanted) {
        return recorded != null
                && recorded.basis() == wanted.basis()
                && Objects.equals(recorded.backupID(), wanted.backupID())
                && Objects.equals(recorded.end(), wanted.end())
                && Optionals.isTrue(recorded.storeInspected()) == Optionals.isTrue(wanted.storeInspected())
                && Objects.equals(recorded.keepBackupsFor(), wanted.keepBackupsFor())
                && Optionals.orEmpty(recorded.otherSnapshots()).containsAll(Optionals.orEmpty(wanted.otherSnapshots()))
                && recorded.clearedUIDs().containsAll(wanted.clearedUIDs())
                && Optionals.orEmpty(recorded.retainedVolumes())
                        .containsAll(Optionals.orEmpty(wanted.retainedVolumes()));
    }

    static List<Action> retain(List<SnapshotFacts> snapshots, List<VolumeFacts> sourceVolumes) {
        List<Action> actions = new ArrayList<>();
        snapshots.stream()
                .flatMap(snapshot -> Stream.ofNullable(snapshot.content()))
                .filter(content -> !content.retained())
                .forEach(content -> actions.add(new Action.RetainContent(content.ref())));
        sourceVolumes.stream()
                .filter(volume -> !volume.diskRetained())
                .forEach(volume -> actions.add(new Action.RetainVolume(volume, null)));
        return actions;
    }

    static Seal seal(Seal.Basis basis, List<String> cleared, Instant now) {
        return SealBuilder.builder()
                .basis(basis)
                .sealedAt(Times.stamp(now))
                .clearedUIDs(cleared)
                .build();
    }

    /** Adds what outlives the removal: the first of the backups, and the volumes that may store their snapshots. */
    static Seal keeping(Seal bare, List<BackupFacts> kept, NamespaceInventory inventory, List<VolumeFacts> sources) {
        Seal seal = bare.withRetainedVolumes(Optionals.nullIfEmpty(sources.stream()
                .map(volume -> requireNonNull(volume.disk()).name())
                .toList()));
        if (kept.isEmpty()) {
            return seal;
        }
        BackupFacts backup = kept.get(0);
        return seal.withBackupName(backup.name())
                .withBackupID(backup.id())
                .withBackupTime(Times.stamp(backup.endedAt()))
                .withSnapshots(Optionals.nullIfEmpty(inventory.snapshotsOf(backup).stream()
                        .filter(SnapshotFacts::usable)
                        .map(SnapshotFacts::record)
                        .toList()))
                .withBackupEndLSN(backup.walNeededUntil());
    }

    private static List<String> cleared(DatabaseEvidence database) {
        return Stream.concat(
                        Stream.of(database.cluster().ref()),
                        database.volumes().stream().map(VolumeFacts::ref))
                .map(ObjectRef::uid)
                .toList();
    }
}
