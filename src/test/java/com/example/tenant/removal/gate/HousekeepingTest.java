package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Hold;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.drill.Scratch;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Sample;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is deleted outside a removal, and what people are told that a removal would take. */
class HousekeepingTest {
    private final World world = new World();

    private List<String> expired(SimulatedDatabase database, String policy) {
        return BackupRetention.expired(
                        database.inventory(), database.facts(), List.of(database.archive), policy, world.now)
                .stream()
                .map(Clearance::toString)
                .toList();
    }

    @Test
    void oldFailedAndSupersededRecordsGoButNeverTheNewestGoodOrANamedOne() {
        SimulatedDatabase database = world.add();
        Taken named = database.goodBackup();
        database.archive = Archives.sealed(
                database.archive,
                SealBuilder.builder()
                        .basis(Seal.Basis.FINAL)
                        .sealedAt("")
                        .backupName(named.ref.name())
                        .clearedUIDs(List.of())
                        .build(),
                database.uid);
        ObjectRef superseded = database.goodBackup().ref;
        database.goodBackup();
        IntStream.range(0, BackupRetention.COMPLETED_KEPT).forEach(i -> database.goodBackup().onPrimary = false);
        Taken failed = database.request(null);
        failed.phase = "failed";
        IntStream.range(0, BackupRetention.FAILED_KEPT).forEach(i -> database.request(null).phase = "failed");
        database.request(null).phase = "started";

        assertThat(expired(database, "1d")).containsExactlyInAnyOrder(superseded.toString(), failed.ref.toString());
        failed.ref = World.changed(failed.ref, world.now, List.of());
        assertThat(expired(database, null)).containsExactly(superseded.toString());
    }

    @ParameterizedTest
    @CsvSource({"2d, 2", "2w, 14", "2m, 62"})
    void snapshotsExpireOnceANewerOneCoversTheWindowsStart(String policy, int days) {
        SimulatedDatabase database = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        String oldest = database.goodBackup().ref.name();
        world.pass(Duration.ofHours(1));
        database.goodBackup();
        world.pass(Duration.ofDays(days));
        database.goodBackup();
        assertThat(expired(database, policy)).isEmpty();

        world.pass(Duration.ofSeconds(1));
        assertThat(expired(database, policy)).containsExactly("VolumeSnapshot env0/" + oldest, "Backup env0/" + oldest);
        assertThat(expired(database, null)).isEmpty();
        database.backups.get(1).snapshotReady = false;
        assertThat(expired(database, policy)).isEmpty();
    }

    @Test
    void aReplacedLifesSnapshotsExpireOnceItsSuccessorHasABackup() {
        SimulatedDatabase earlier = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        String oldest = earlier.goodBackup().ref.name();
        world.pass(Duration.ofHours(1));
        Seal seal = SealBuilder.builder()
                .basis(Seal.Basis.FINAL)
                .sealedAt("")
                .backupName(earlier.goodBackup().ref.name())
                .clearedUIDs(List.of())
                .build();
        world.pass(Duration.ofDays(3));
        SimulatedDatabase successor = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        Function<TenantArchive, List<String>> expiredWith = archive -> {
            List<NamespaceInventory> both = List.of(earlier.inventory(), successor.inventory());
            var inventory = new NamespaceInventory(
                    List.of(),
                    List.of(),
                    both.stream().flatMap(one -> one.backups().stream()).toList(),
                    both.stream().flatMap(one -> one.snapshots().stream()).toList());
            return BackupRetention.expired(inventory, successor.facts(), List.of(archive), "1d", world.now).stream()
                    .map(Clearance::toString)
                    .toList();
        };
        TenantArchive sealed = Archives.sealed(earlier.archive, seal, earlier.uid);
        assertThat(expiredWith.apply(sealed)).isEmpty();
        successor.goodBackup();
        assertThat(expiredWith.apply(Archives.withHolds(sealed, List.of(new Hold("case", "a court")))))
                .isEmpty();
        assertThat(expiredWith.apply(sealed)).containsExactly("VolumeSnapshot env0/" + oldest, "Backup env0/" + oldest);
        assertThat(expiredWith.apply(Archives.lost(earlier.archive, world.now))).isEmpty();
    }

    @Test
    void theImpactFollowsReclaimAndDeletionPolicies() {
        SimulatedDatabase database = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        database.volumes.set(
                0,
                new VolumeFacts(
                        database.volumes.get(0).ref(),
                        "db",
                        false,
                        world.ref(PersistentVolume.class, null, "kept"),
                        true,
                        null,
                        null,
                        false));
        database.volumes.add(new VolumeFacts(
                world.ref(PersistentVolumeClaim.class, "env0", "uploads"),
                null,
                false,
                world.ref(PersistentVolume.class, null, "lost"),
                false,
                null,
                null,
                false));
        database.goodBackup();

        TenantStatus.Impact impact =
                RemovalImpact.of(database.inventory(), "db", database.archive, DeletionRules.Volumes.of(null, null));
        assertThat(impact.removes())
                .containsExactly(
                        "Cluster db",
                        "PersistentVolumeClaim db-1",
                        "PersistentVolumeClaim uploads (not backed up)",
                        "PersistentVolume lost",
                        "Backup objects",
                        "older snapshots");
        assertThat(impact.keeps())
                .containsExactly(
                        "PersistentVolume kept",
                        "TenantArchive archive-env0",
                        "files in s3://backups/server",
                        "the snapshots of the newest valid backup");

        database.newest().contentRetained = true;
        IntStream.range(0, 18).forEach(i -> database.addVolume("db", false));
        assertThat(RemovalImpact.of(database.inventory(), "db", database.archive, DeletionRules.Volumes.of(null, null))
                        .keeps())
                .contains("older snapshots");
        assertThat(RemovalImpact.of(database.inventory(), "db", null, DeletionRules.Volumes.of(null, null))
                        .removes())
                .noneMatch(line -> line.contains("more"));
        database.addVolume("db", false);
        assertThat(RemovalImpact.of(database.inventory(), "db", null, DeletionRules.Volumes.of(null, null))
                        .removes())
                .endsWith("1 more PersistentVolumeClaims");
    }

    @Test
    void ownersTakeAlongWhatTheyOwnAndNothingThatOnlyRefersToThem() {
        SimulatedDatabase database = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, null);
        Taken owned = database.goodBackup();
        owned.ref = World.changed(owned.ref, null, List.of(database.uid));
        owned.snapshotOwners = List.of(owned.ref.uid());
        database.goodBackup();
        ObjectRef volume = World.changed(database.volumes.get(0).ref(), null, List.of(database.uid));
        database.volumes.set(0, new VolumeFacts(volume, "db", false, null, false, null, null, false));

        assertThat(OwnershipGraph.of(database.inventory()).cascadeFrom(Set.of(database.uid)))
                .containsExactlyInAnyOrder(
                        database.uid,
                        volume.uid(),
                        owned.ref.uid(),
                        "snapshot-" + owned.ref.name(),
                        "content-" + owned.ref.name());
    }

    private static <T extends HasMetadata> T stored(Class<T> type, String labels, String rest) {
        return Json.as(
                Sample.yaml(
                        "{metadata: {name: x, uid: u, resourceVersion: '1', creationTimestamp: '2026-01-01T00:00:00Z', labels: {"
                                + labels + "}}, " + rest + "}"),
                type);
    }

    @Test
    void aDrillCanClearOnlyItsOwnNamespace() {
        var drill = new Scratch("scratch", stored(RestoreDrill.class, "", ""));
        assertThat(ScratchClearances.namespace(drill, stored(Namespace.class, MetadataKeys.DRILL_UID + ": u", "")))
                .isPresent();
        assertThat(ScratchClearances.namespace(drill, stored(Namespace.class, MetadataKeys.DRILL_UID + ": other", "")))
                .isEmpty();
        assertThat(ScratchClearances.namespace(
                        drill, stored(Namespace.class, MetadataKeys.DRILL_UID + ": u, tenant-id: acme", "")))
                .isEmpty();
    }

    @Test
    void aBorrowedSnapshotIsGivenBackOnlyIfItsBytesStay() {
        String own = MetadataKeys.COMPONENT + ": restore";
        VolumeSnapshot snapshot = stored(VolumeSnapshot.class, own, "");
        assertThat(ScratchClearances.borrowed(
                        stored(VolumeSnapshotContent.class, own, "spec: {deletionPolicy: Retain}"), snapshot))
                .hasSize(2);
        assertThat(ScratchClearances.borrowed(
                        stored(VolumeSnapshotContent.class, own, "spec: {deletionPolicy: Delete}"), snapshot))
                .isEmpty();
        assertThat(ScratchClearances.borrowed(
                        stored(VolumeSnapshotContent.class, "", "spec: {deletionPolicy: Retain}"), snapshot))
                .isEmpty();
    }

    @Test
    void theSealGivesTheDateWhichFollowsTheRuleAndGoesWithTheSeal() {
        SimulatedDatabase database = world.add();
        world.keepBackupsFor = "6m";
        world.untilAction(Action.Commit.class);
        assertThat(database.archive.getSpec().eraseAfter()).startsWith("2026-09-01T");
        world.keepBackupsFor = null;
        world.untilAction(Action.Commit.class);
        assertThat(database.archive.getSpec().eraseAfter()).isNull();
        world.keepBackupsFor = "1y";
        world.untilAction(Action.Commit.class);
        assertThat(database.archive.getSpec().eraseAfter()).startsWith("2027-03-01T");
        world.protect = true;
        world.step();
        assertThat(database.archive.getSpec().eraseAfter()).isNull();
    }

    @Test
    void aHeldArchiveKeepsItsOlderSnapshotsThroughTheRemoval() {
        SimulatedDatabase database = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        database.goodBackup();
        world.untilAction(Action.Commit.class);
        assertThat(database.inventory().snapshots())
                .anyMatch(snapshot -> !snapshot.content().retained());
        database.archive = Archives.withHolds(database.archive, List.of(new Hold("case", "a court")));
        world.untilAction(Action.Commit.class);
        assertThat(database.inventory().snapshots())
                .allMatch(snapshot -> snapshot.content().retained())
                .hasSize(1 + database.archive.getSpec().seal().otherSnapshots().size());
    }

    @Test
    void theVolumeThatAHeldSnapshotMayLiveInIsSealedEvenIfNoBackupCounts() {
        SimulatedDatabase database = world.add(BackupConfig.Method.VOLUME_SNAPSHOT, World.OUTSIDE);
        database.goodBackup().snapshotReady = false;
        database.archive = Archives.withHolds(database.archive, List.of(new Hold("case", "a court")));
        world.waived.add(database.uid);
        world.untilAction(Action.Commit.class);

        assertThat(database.archive.getSpec().seal().retainedVolumes())
                .containsExactly(database.volumes.get(0).disk().name());
    }
}
