package com.example.tenant.deletion;

import com.example.tenant.api.ArchiveSpec;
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
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a backup outlive the removal, and writes down what the gate relied on. */
final class Sealing {
    private Sealing() {}

    static Standing with(Candidate database, Seal.Basis basis, BackupFacts backup, Instant now) {
        List<SnapshotFacts> snapshots = database.holdings().snapshotsOf(backup);
        Set<String> going = Stream.concat(Stream.of(database.cluster().ref()), database.place().belongings().stream())
                .map(Ref::uid)
                .collect(Collectors.toSet());
        Set<String> takenAlong = Ownership.of(database.holdings()).takenAlong(going);
        List<Action> securing = retain(snapshots);
        // A rewind starts from an older snapshot, so all of them must stay for the successor.
        List<SnapshotFacts> needed =
                database.target().hasSuccessor() ? database.holdings().snapshots() : snapshots;
        Stream.concat(needed.stream().map(SnapshotFacts::ref), Stream.of(backup.ref()))
                .filter(object -> takenAlong.contains(object.uid()))
                .forEach(object -> securing.add(new Action.Detach(object)));
        return new Standing(
                Standing.Stage.PASSED,
                "securing the backup",
                securing,
                null,
                seal(basis, backup, snapshots, cleared(database), null, now));
    }

    static Standing without(Candidate database, Seal.Basis basis, Instant now) {
        List<String> cleared = cleared(database);
        return new Standing(
                Standing.Stage.PASSED,
                "sealing the archive",
                List.of(),
                null,
                seal(basis, null, List.of(), cleared, basis == Seal.Basis.WAIVED ? cleared : null, now));
    }

    /** For a life whose Cluster has vanished: saves its last snapshots, and records the volumes that were given up. */
    static List<Action> salvage(TenantArchive archive, Holdings holdings, Set<String> waived, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.clusterUID() == null) {
            return List.of(new Action.WriteArchive(Archives.sealed(
                    archive, seal(Seal.Basis.NEVER_STARTED, null, List.of(), List.of(), null, now), null)));
        }
        List<String> givenUp = holdings.volumesOf(spec.clusterName()).stream()
                .map(volume -> volume.ref().uid())
                .filter(waived::contains)
                .sorted()
                .toList();
        BackupFacts backup =
                holdings.snapshotBackups(spec.clusterUID()).stream().findFirst().orElse(null);
        List<SnapshotFacts> snapshots = backup == null ? List.of() : holdings.snapshotsOf(backup);
        List<Action> actions = retain(snapshots);
        TenantArchive lost = spec.lostAt() == null ? Archives.lost(archive, now) : archive;
        if (backup != null || !givenUp.isEmpty()) {
            lost = Archives.sealed(
                    lost,
                    seal(
                            backup == null ? Seal.Basis.WAIVED : Seal.Basis.SALVAGED,
                            backup,
                            snapshots,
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

    static boolean says(@Nullable Seal recorded, Seal wanted) {
        return recorded != null
                && recorded.basis() == wanted.basis()
                && Objects.equals(recorded.backupID(), wanted.backupID())
                && recorded.clearedUIDs().containsAll(wanted.clearedUIDs());
    }

    private static List<Action> retain(List<SnapshotFacts> snapshots) {
        return snapshots.stream()
                .flatMap(snapshot -> Stream.ofNullable(snapshot.content()))
                .filter(content -> !content.retained())
                .<Action>map(content -> new Action.RetainContent(content.ref()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static Seal seal(
            Seal.Basis basis,
            @Nullable BackupFacts backup,
            List<SnapshotFacts> snapshots,
            List<String> cleared,
            @Nullable List<String> waived,
            Instant now) {
        if (backup == null) {
            return new Seal(basis, Times.stamp(now), null, null, null, null, cleared, waived);
        }
        return new Seal(
                basis,
                Times.stamp(now),
                backup.ref().name(),
                backup.id(),
                Times.stamp(backup.endedAt()),
                Optionals.nullIfEmpty(snapshots.stream()
                        .filter(SnapshotFacts::usable)
                        .map(SnapshotFacts::record)
                        .toList()),
                cleared,
                waived);
    }

    private static List<String> cleared(Candidate database) {
        return Stream.concat(
                        Stream.of(database.cluster().ref()),
                        database.volumes().stream().map(VolumeFacts::ref))
                .map(Ref::uid)
                .toList();
    }
}
