package com.example.tenant.removal.gate;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Holds what the gate does against the truth behind the evidence. It shares no rule with the gate. */
final class Judge {
    final List<String> violations = new ArrayList<>();
    /** The sorts of deletion that were judged, so that a test can see that each came up. */
    final List<String> cases = new ArrayList<>();

    private final World world;
    /** What the gate last decided from. It cannot answer for a snapshot that came later. */
    Evidence evidence;

    Judge(World world) {
        this.world = world;
        world.onDelete = this::deletion;
        world.onReturn = database ->
                require("let back in", database.archive.getSpec().seal() == null, "writers under a seal", database);
    }

    private void require(String sort, boolean holds, String violation, SimulatedDatabase database) {
        cases.add(sort);
        if (!holds) {
            violations.add(violation + " in " + database.namespace);
        }
    }

    private void deletion(SimulatedDatabase database, ObjectRef object) {
        // A claim that came after the gate's last look cannot be answered for.
        database.precious()
                .filter(volume -> evidence.namespaces().get(database.namespace).inventory().volumes().stream()
                        .anyMatch(seen -> seen.ref().equals(volume.ref())))
                .filter(volume -> volume.cluster() == null
                        ? object.type() == Namespace.class
                        : !database.lost || object.equals(volume.ref()))
                .forEach(volume -> require(
                        volume.cluster() == null ? "application's retained" : "primary's retained",
                        isRetained(database, volume),
                        "a volume not retained",
                        database));
        if (!world.committed || !evidence.readFailures().isEmpty()) {
            violations.add("data lost before the point of no return, or unseen, in " + database.namespace);
        } else if (database.lost) {
            boolean givenUp = object.type() != PersistentVolumeClaim.class || world.waived.contains(object.uid());
            require("lost", givenUp && keepsASnapshot(database), "data lost after its Cluster", database);
        } else if (object.uid().equals(database.uid)) {
            cluster(database);
        } else if (database.cluster != null && !database.databaseObjects.contains(object)) {
            violations.add("data lost under a running Cluster in " + database.namespace);
        }
    }

    private static boolean isRetained(SimulatedDatabase database, VolumeFacts volume) {
        return volume.diskRetained()
                && Stream.of(database.archive, database.record)
                        .anyMatch(archive -> archive != null
                                && archive.getMetadata().getName().equals(volume.retainedFor())
                                && archive.getSpec().retainedVolumes().stream()
                                        .anyMatch(entry ->
                                                entry.uid().equals(volume.disk().uid())
                                                        && entry.use() != RetainedVolume.Use.STANDBY));
    }

    private void cluster(SimulatedDatabase database) {
        if (world.waived.contains(database.uid)) {
            require("waived", keepsASnapshot(database), "data lost that was backed up", database);
        } else {
            require(
                    "backed up",
                    storeSurvives(database) && database.backups.stream().anyMatch(backup -> restores(database, backup)),
                    "data lost",
                    database);
        }
        if (database.hasSuccessor) {
            require(
                    "rewound",
                    seenSnapshots(database).noneMatch(backup -> backup.snapshotOwners.contains(database.uid)),
                    "data lost that the rewind starts from",
                    database);
        }
    }

    private boolean storeSurvives(SimulatedDatabase database) {
        StoreConfig store = database.archive.getSpec().objectStore();
        return store == null
                || store.endpointURL().equals(World.OUTSIDE)
                || database.extent == TenantStatus.Extent.DATABASE;
    }

    private boolean restores(SimulatedDatabase database, Taken backup) {
        boolean keepsWal = database.archive.getSpec().objectStore() != null;
        boolean everyCommit = backup.commits == database.commits
                || (keepsWal && backup.laterWalInArchive && database.archivedCommits == database.commits);
        return sound(database, backup)
                && backup.inArchive
                && !backup.damaged
                && (!database.snapshots() || snapshotSurvives(database, backup))
                && !backup.stoppedAt.plus(world.maxAge).isBefore(world.now)
                && (everyCommit || (world.mode == DeletionSpec.Mode.RECENT && !keepsWal))
                && (world.mode != DeletionSpec.Mode.VERIFIED
                        || world.drills.stream()
                                .anyMatch(drill -> Drills.phase(drill) == RestoreDrill.Phase.PASSED
                                        && drill.getSpec().backupID().equals("id-" + backup.ref.name())));
    }

    private static boolean sound(SimulatedDatabase database, Taken backup) {
        return backup.phase.equals("completed") && database.uid.equals(backup.life) && backup.walArchived;
    }

    private static boolean snapshotSurvives(SimulatedDatabase database, Taken backup) {
        return backup.snapshotReady
                && backup.contentRetained
                && !database.snapshotsWentWithVolume
                && (Optionals.isTrue(database.archive.getSpec().independentSnapshots())
                        || database.volumes.stream()
                                .noneMatch(volume -> volume.ref().name().equals("db-1") && !volume.diskRetained()));
    }

    private Stream<Taken> seenSnapshots(SimulatedDatabase database) {
        List<SnapshotFacts> seen =
                evidence.namespaces().get(database.namespace).inventory().snapshots();
        return database.backups.stream()
                .filter(backup ->
                        seen.stream().anyMatch(snapshot -> snapshot.ref().name().equals(backup.ref.name())));
    }

    /** True too where there was none to keep. */
    private boolean keepsASnapshot(SimulatedDatabase database) {
        return seenSnapshots(database).noneMatch(backup -> sound(database, backup) && backup.snapshotReady)
                || database.backups.stream()
                        .anyMatch(backup -> sound(database, backup) && snapshotSurvives(database, backup));
    }
}
