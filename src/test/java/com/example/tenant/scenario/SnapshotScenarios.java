package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.Erasure;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The promise, where base backups are volume snapshots. */
public interface SnapshotScenarios extends Scenario {
    /** A copy of the cluster's own snapshot class, which the scenario may take away. */
    private Sample snapshotting(String options) {
        Optional<Platform.Snapshots> driver = platform().snapshots();
        assumeTrue(driver.isPresent(), "the cluster has no VolumeSnapshotClass whose driver has a StorageClass");
        Sample tenant = sample();
        GenericKubernetesResource own = Json.as(driver.get().snapshotClass(), GenericKubernetesResource.class);
        own.setMetadata(new ObjectMetaBuilder().withName(tenant.name).build());
        platform().kubectl().apply(Json.write(own));
        platform().created(own);
        return tenant.withClass(
                "{onExistingArchive: Restore, storage: {storageClass: %s}, backup: {method: volumeSnapshot, volumeSnapshot: {className: %s, %s}}}",
                driver.get().storageClass(), tenant.name, options);
    }

    @Test
    default void aSnapshotArchiveRestoresAfterItsNamespaceAndItsSnapshotClassHaveGone() {
        Sample tenant = withRow(snapshotting("")).delete().awaitGone().withoutVolumes();
        assertThat(tenant.newestArchive().seal().snapshots())
                .extracting(Seal.Snapshot::className)
                .containsExactly(tenant.name);
        platform().kubectl().run("delete", "volumesnapshotclass", tenant.name);
        assertThat(tenant.withAnotherClass("backup: {method: plugin, volumeSnapshot: null}")
                        .active()
                        .sql(ROWS))
                .containsExactly("1");
    }

    @Test
    default void aCopyOfNowStartsFromASnapshotAndItsEndLeavesThatAlone() {
        Sample tenant = withRow(snapshotting("online: true").withClass("selfService: {copies: 1}"));
        plugin("copy", "now", "-n", tenant.namespace(), "--backup", "--timeout", "10m")
                .succeeded();
        assertThat(tenant.sqlInCopy("now", ROWS)).containsExactly("1");

        tenant.child(DatabaseCopy.class, "now").delete();
        Eventually.holds(() -> assertThat(tenant.all(PersistentVolumeClaim.class))
                .extracting(claim -> claim.getMetadata().getName())
                .containsExactly("db-1"));
        assertThat(tenant.all(VolumeSnapshot.class)).hasSize(2).noneMatch(VolumeSnapshot::isMarkedForDeletion);
        assertThat(tenant.sql(ROWS)).containsExactly("1");
    }

    @Test
    default void aWaiverGivesUpOnlyWhatIsNotBackedUp() {
        Sample tenant = withRow(snapshotting("snapshotOwnerReference: cluster"));
        Plugin.on(platform().kubectl(), "", "backup", tenant.name).succeeded();
        tenant.waive(tenant.clusterUid());
        Seal seal = tenant.delete().awaitGone().newestArchive().seal();
        assertThat(seal.basis()).isEqualTo(Seal.Basis.WAIVED);
        assertThat(seal.snapshots()).hasSize(1);
        assertThat(tenant.withoutVolumes().active().sql(ROWS)).containsExactly("1");
    }

    @Test
    default void anErasureTakesEverySnapshotAndTheVolumeThatWasRetainedForThem() {
        Sample tenant = withRow(snapshotting(""));
        plugin("archive", "hold", tenant.name, "--name", "case", "--reason", "a court")
                .succeeded();
        Seal seal = tenant.delete().awaitGone().newestArchive().seal();
        Seal.Snapshot last = seal.snapshots().get(0);
        List<Seal.Snapshot> all = Stream.concat(Stream.of(last.handle()), seal.otherSnapshots().stream())
                .map(handle -> new Seal.Snapshot(handle, handle, last.driver(), null, null, Map.of(), Map.of()))
                .toList();
        assertThat(all)
                .as("the hold kept the older ones too")
                .hasSizeGreaterThan(1)
                .allMatch(platform()::snapshotExists);
        // As on another cluster, where only the archive knows the handle.
        platform().admin().resources(VolumeSnapshotContent.class).list().getItems().stream()
                .filter(content -> content.getStatus() != null
                        && last.handle().equals(content.getStatus().getSnapshotHandle()))
                .forEach(content -> platform()
                        .kubectl()
                        .run(
                                "delete",
                                "volumesnapshotcontent",
                                content.getMetadata().getName(),
                                "--ignore-not-found"));

        plugin("archive", "release", tenant.name, "--name", "case").succeeded();
        plugin("archive", "erase", tenant.name, "--yes", "--timeout", "5m").succeeded();

        Erasure erasure = tenant.awaitErased(0);
        assertThat(erasure.snapshots()).hasSameSizeAs(all);
        assertThat(all).noneMatch(platform()::snapshotExists);
        assertThat(erasure.volumes())
                .isEqualTo(seal.retainedVolumes())
                .singleElement()
                .satisfies(volume -> assertThat(platform()
                                .admin()
                                .persistentVolumes()
                                .withName(volume)
                                .get())
                        .isNull());
    }

    @Test
    default void walOlderThanTheOldestSnapshotExpiresAndTheRestRestores() {
        Sample tenant = withRow(snapshotting(""));
        tenant.await("StoreInspected", "AsDesired");
        VolumeSnapshot first = tenant.all(VolumeSnapshot.class).get(0);
        backUp(tenant, "default");
        tenant.sql("insert into rows values (2)");
        String name = backUp(tenant, "default").getMetadata().getName();
        String start = tenant.child(VolumeSnapshot.class, name)
                .require()
                .getMetadata()
                .getAnnotations()
                .get(Cnpg.BACKUP_START_WAL);
        Supplier<List<String>> segments = () -> platform()
                .bucket(tenant.name)
                .shell("ls " + folder(tenant.newestArchive()) + "/wals/*/")
                .lines()
                .toList();
        assertThat(segments.get())
                .anyMatch(file ->
                        file.startsWith(first.getMetadata().getAnnotations().get(Cnpg.BACKUP_START_WAL)))
                .anyMatch(file -> file.compareTo(start) < 0);

        tenant.all(VolumeSnapshot.class).stream()
                .filter(snapshot -> !snapshot.getMetadata().getName().equals(name))
                .forEach(snapshot -> platform().admin().resource(snapshot).delete());

        Eventually.holds(() -> assertThat(tenant.archives().get(0).getStatus().walExpiredBefore())
                .isEqualTo(start));
        assertThat(segments.get()).allMatch(file -> file.compareTo(start) >= 0);
        plugin("archive", "inspect", tenant.name).succeeded();
        assertThat(drill(tenant, "{archive: %s, query: 'select count(*) = 2 from rows'}", tenant.archiveName(0))
                        .getStatus())
                .matches(outcome -> outcome.phase() == RestoreDrill.Phase.PASSED);
    }
}
