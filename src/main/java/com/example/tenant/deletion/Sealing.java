package com.example.tenant.deletion;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Archives;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Ref;
import com.example.tenant.model.SnapshotFacts;
import com.example.tenant.model.Times;
import com.example.tenant.model.VolumeFacts;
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
    private Sealing() {}

    static Standing with(Candidate database, Seal.Basis basis, @Nullable BackupFacts backup, Instant now) {
        return with(database, basis, Stream.ofNullable(backup).toList(), now);
    }

    /** The seal names the first of the backups that are kept. */
    private static Standing with(Candidate database, Seal.Basis basis, List<BackupFacts> kept, Instant now) {
        Holdings holdings = database.holdings();
        List<SnapshotFacts> snapshots = snapshotsOf(kept, holdings);
        // A rewind starts from an older snapshot, so all of them must stay for the successor.
        List<SnapshotFacts> needed = database.target().hasSuccessor() ? holdings.snapshots() : snapshots;
        List<VolumeFacts> homes = holdings.homesOf(needed, database.archive().getSpec());
        Set<String> takenAlong = Ownership.of(holdings)
                .takenAlong(Stream.concat(Stream.of(database.cluster().ref()), database.place().belongings().stream())
                        .map(Ref::uid)
                        .collect(Collectors.toSet()));
        List<Action> securing = retain(snapshots, homes);
        Stream.concat(needed.stream().map(SnapshotFacts::ref), kept.stream().map(BackupFacts::ref))
                .distinct()
                .filter(object -> takenAlong.contains(object.uid()))
                .forEach(object -> securing.add(new Action.Detach(object)));
        List<String> cleared = cleared(database);
        return new Standing(
                Standing.Stage.PASSED,
                "securing the backup",
                securing,
                null,
                seal(basis, kept, holdings, homes, cleared, basis == Seal.Basis.WAIVED ? cleared : null, now));
    }

    /** A waiver gives up what is not backed up. The newest backup that there is stays, however old. */
    static Standing waived(Candidate database, BackupVerdict verdict, Instant now) {
        Optional<BackupFacts> sound = database.flaws(now).newestSound();
        ArchiveSpec spec = database.archive().getSpec();
        if (spec.method() != BackupConfig.Method.VOLUME_SNAPSHOT) {
            return with(
                    database,
                    Seal.Basis.WAIVED,
                    sound.or(() -> database
                                    .holdings()
                                    .goodBackups(database.cluster().ref().uid(), now)
                                    .stream()
                                    .findFirst())
                            .filter(backup ->
                                    verdict.storeAtRisk(database.archive()).isEmpty())
                            .orElse(null),
                    now);
        }
        List<BackupFacts> kept = sound.map(List::of)
                .orElseGet(() -> leftovers(
                        database.holdings(), spec, database.cluster().ref().uid(), now));
        return with(database, Seal.Basis.WAIVED, kept, now);
    }

    static Standing neverStarted(Candidate database, Instant now) {
        return new Standing(
                Standing.Stage.PASSED,
                "sealing the archive",
                List.of(),
                null,
                seal(
                        Seal.Basis.NEVER_STARTED,
                        List.of(),
                        database.holdings(),
                        List.of(),
                        cleared(database),
                        null,
                        now));
    }

    /** For a life whose Cluster has vanished: saves its last snapshots, and records the volumes that were given up. */
    static List<Action> salvage(TenantArchive archive, Holdings holdings, Set<String> waived, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.clusterUID() == null) {
            return List.of(new Action.WriteArchive(Archives.sealed(
                    archive,
                    seal(Seal.Basis.NEVER_STARTED, List.of(), holdings, List.of(), List.of(), null, now),
                    null)));
        }
        List<String> givenUp = holdings.volumesOf(spec.clusterName()).stream()
                .map(volume -> volume.ref().uid())
                .filter(waived::contains)
                .sorted()
                .toList();
        List<BackupFacts> kept = leftovers(holdings, spec, spec.clusterUID(), now);
        List<SnapshotFacts> snapshots = snapshotsOf(kept, holdings);
        List<VolumeFacts> homes = holdings.homesOf(snapshots, spec);
        List<Action> actions = retain(snapshots, homes);
        TenantArchive lost = spec.lostAt() == null ? Archives.lost(archive, now) : archive;
        if (!kept.isEmpty() || !givenUp.isEmpty()) {
            lost = Archives.sealed(
                    lost,
                    seal(
                            kept.isEmpty() ? Seal.Basis.WAIVED : Seal.Basis.SALVAGED,
                            kept,
                            holdings,
                            homes,
                            givenUp,
                            Optionals.nullIfEmpty(givenUp),
                            now),
                    spec.clusterUID());
        }
        if (!lost.getSpec().equals(spec)) {
            actions.add(new Action.WriteArchive(lost));
        }
        return actions;
    }

    /**
     * The snapshot backups to keep where none could be judged. One whose Backup has gone may have been taken on a standby,
     * with its last WAL never archived, so all are kept down to the newest that is known to be of the primary.
     */
    private static List<BackupFacts> leftovers(Holdings holdings, ArchiveSpec archive, String life, Instant now) {
        List<BackupFacts> kept = new ArrayList<>();
        for (BackupFacts backup : holdings.snapshotBackups(life, now)) {
            // With WAL, the older one reaches as far.
            kept.add(backup.onPrimary() && archive.objectStore() != null ? 0 : kept.size(), backup);
            if (backup.onPrimary()) {
                break;
            }
        }
        return kept;
    }

    private static List<SnapshotFacts> snapshotsOf(List<BackupFacts> backups, Holdings holdings) {
        return backups.stream()
                .flatMap(backup -> holdings.snapshotsOf(backup).stream())
                .toList();
    }

    static boolean says(@Nullable Seal recorded, Seal wanted) {
        return recorded != null
                && recorded.basis() == wanted.basis()
                && Objects.equals(recorded.backupID(), wanted.backupID())
                && recorded.clearedUIDs().containsAll(wanted.clearedUIDs())
                && Optionals.orEmpty(recorded.retainedVolumes())
                        .containsAll(Optionals.orEmpty(wanted.retainedVolumes()));
    }

    private static List<Action> retain(List<SnapshotFacts> snapshots, List<VolumeFacts> homes) {
        List<Action> actions = new ArrayList<>();
        snapshots.stream()
                .flatMap(snapshot -> Stream.ofNullable(snapshot.content()))
                .filter(content -> !content.retained())
                .forEach(content -> actions.add(new Action.RetainContent(content.ref())));
        homes.stream()
                .filter(volume -> !volume.diskRetained())
                .forEach(volume -> actions.add(new Action.RetainVolume(requireNonNull(volume.disk()))));
        return actions;
    }

    private static Seal seal(
            Seal.Basis basis,
            List<BackupFacts> kept,
            Holdings holdings,
            List<VolumeFacts> homes,
            List<String> cleared,
            @Nullable List<String> waived,
            Instant now) {
        if (kept.isEmpty()) {
            return new Seal(basis, Times.stamp(now), null, null, null, null, cleared, waived);
        }
        BackupFacts backup = kept.get(0);
        return new Seal(
                basis,
                Times.stamp(now),
                backup.ref().name(),
                backup.id(),
                Times.stamp(backup.endedAt()),
                Optionals.nullIfEmpty(holdings.snapshotsOf(backup).stream()
                        .filter(SnapshotFacts::usable)
                        .map(SnapshotFacts::record)
                        .toList()),
                cleared,
                waived,
                Optionals.nullIfEmpty(homes.stream()
                        .map(volume -> requireNonNull(volume.disk()).name())
                        .toList()));
    }

    private static List<String> cleared(Candidate database) {
        return Stream.concat(
                        Stream.of(database.cluster().ref()),
                        database.volumes().stream().map(VolumeFacts::ref))
                .map(Ref::uid)
                .toList();
    }
}
