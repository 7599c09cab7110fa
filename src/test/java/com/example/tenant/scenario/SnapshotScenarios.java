package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.api.Seal;
import com.example.tenant.cli.Plugin;
import com.example.tenant.model.Json;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Optional;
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
        Sample tenant = withRow(snapshotting("")).delete().awaitGone();
        assertThat(tenant.newestArchive().seal().snapshots())
                .extracting(Seal.Snapshot::className)
                .containsExactly(tenant.name);
        platform().kubectl().run("delete", "volumesnapshotclass", tenant.name);
        assertThat(tenant.withClass("backup: {method: plugin, volumeSnapshot: null}")
                        .active()
                        .sql(ROWS))
                .containsExactly("1");
    }

    @Test
    default void aWaiverGivesUpOnlyWhatIsNotBackedUp() {
        Sample tenant = withRow(snapshotting("snapshotOwnerReference: cluster"));
        Plugin.on(platform().kubectl(), "", "backup", tenant.name).succeeded();
        tenant.waive(tenant.clusterUid());
        Seal seal = tenant.delete().awaitGone().newestArchive().seal();
        assertThat(seal.basis()).isEqualTo(Seal.Basis.WAIVED);
        assertThat(seal.snapshots()).hasSize(1);
        assertThat(tenant.active().sql(ROWS)).containsExactly("1");
    }
}
