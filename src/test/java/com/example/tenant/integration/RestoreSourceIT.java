package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a restore may start from. */
class RestoreSourceIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @Test
    void aDatabaseIsNotReplacedByOneThatWouldNotFit() {
        String environments =
                "environments: [{name: default, resourceQuota: {hard: {requests.storage: 4Gi}}, postgres: {%s}}, {name: big, postgres: {storage: {size: 5Gi}}}]";
        tenant.with(environments, "")
                .active()
                .with(environments, "restoreFrom: {environment: big, replaces: " + tenant.clusterUid() + "}")
                .apply();
        assertThat(tenant.await("DatabaseReady", "ReplacementRefused")).contains("5Gi");
    }

    @ParameterizedTest
    @CsvSource({"none, none, true", "self, backup, true", "cluster, cluster, false"})
    void snapshotsOutliveTheirNamespaceAndRestore(String backupOwner, String snapshotOwner, boolean withWal) {
        tenant.storingIn(rig.bucket(tenant.name))
                .withClass(
                        "{onExistingArchive: Restore, deletion: {backup: Verified}, backup: {method: volumeSnapshot, backupOwnerReference: %s, volumeSnapshot: {snapshotOwnerReference: %s}%s}}",
                        backupOwner, snapshotOwner, withWal ? "" : ", objectStore: null")
                .active();
        String scheduled = tenant.all(VolumeSnapshot.class).get(0).getStatus().getBoundVolumeSnapshotContentName();
        if (withWal) {
            tenant.sql("create table kept as select 1");
        }
        assertThat(tenant.status().postgres().get(0).onDeletion().removes()).contains("older snapshots");

        String handle = tenant.delete()
                .awaitGone()
                .newestArchive()
                .seal()
                .snapshots()
                .get(0)
                .handle();
        Eventually.holds(() -> assertThat(rig.cnpg().snapshotExists(scheduled)).isFalse());
        tenant.active();

        assertThat(tenant.newestArchive().restoredFrom().archive()).isEqualTo(tenant.archiveName(0));
        if (withWal) {
            assertThat(tenant.sql("select * from kept")).containsExactly("1");
        }
        Eventually.holds(
                () -> assertThat(TenantConventions.live(rig.admin()).of(VolumeSnapshotContent.class, tenant.name))
                        .isEmpty());
        assertThat(rig.cnpg().snapshotExists(handle)).isTrue();
    }

    @Test
    void snapshotsExpireButNotDuringARemoval() {
        tenant.withClass("backup: {method: volumeSnapshot, retentionPolicy: 1d}")
                .with("deletion: {gracePeriod: 1h}")
                .active();
        IntStream.range(0, 3)
                .forEach(again ->
                        Plugin.on(rig.kubectl(), "", "backup", tenant.name).succeeded());
        List<Backup> backups = tenant.all(Backup.class);
        endedDaysAgo(backups.get(0), 9);
        endedDaysAgo(backups.get(1), 8);
        Eventually.holds(() -> assertThat(tenant.all(VolumeSnapshot.class)).hasSize(backups.size() - 1));

        tenant.delete().await("DeletionBlocked", "InProgress");
        backups.stream().skip(2).forEach(backup -> endedDaysAgo(backup, 7));

        Eventually.holds(() -> assertThat(Instant.parse(
                        tenant.status().postgres().get(0).lastGoodBackup().stoppedAt()))
                .isBefore(Instant.now().minus(Duration.ofDays(6))));
        assertThat(tenant.all(VolumeSnapshot.class))
                .hasSize(backups.size() - 1)
                .noneMatch(HasMetadata::isMarkedForDeletion);
    }

    private void endedDaysAgo(Backup backup, int days) {
        rig.kubectl()
                .run(
                        "patch",
                        "backup",
                        backup.getMetadata().getName(),
                        "-n",
                        tenant.namespace(),
                        "--subresource=status",
                        "--type=merge",
                        "--patch={\"status\": {\"stoppedAt\": \"%s\"}}"
                                .formatted(Times.stamp(Instant.now().minus(Duration.ofDays(days)))));
    }

    @Test
    void anotherTenantsArchiveNeedsItsConsent() {
        Sample reader = Sample.on(rig)
                .with(
                        "environments: [{name: default, postgres: {restoreFrom: {archive: %s}}}]",
                        tenant.active().archiveName(0));
        assertThat(reader.apply().await("DatabaseReady", "RestoreNotAllowed")).contains("restorableBy");
        assertThat(reader.all(Secret.class)).isEmpty();

        ProvisioningIT.patch(
                rig.admin().resource(tenant.archives().get(0)), "spec: {restorableBy: [%s]}".formatted(reader.name));
        reader.awaitPhase(TenantStatus.Phase.ACTIVE);

        assertThat(reader.cluster().getSpec().getPostgresql().getParameters())
                .containsEntry("max_logical_replication_workers", "0");
        Eventually.holds(() -> assertThat(reader.all(Secret.class)).noneMatch(Component.RESTORE::has));
    }

    @Test
    void aRestoredVolumeIsNeverSmallerThanTheArchives() {
        tenant.withClass("{onExistingArchive: Restore, storage: {size: 20Gi}}")
                .active()
                .delete()
                .awaitGone();
        tenant.withAnotherClass("storage: {size: 1Gi}").active();
        assertThat(tenant.all(PersistentVolumeClaim.class)
                        .get(0)
                        .getSpec()
                        .getResources()
                        .getRequests())
                .containsEntry("storage", new Quantity("20Gi"));
    }

    @Test
    void aCloneHasTheLatestCommitsAndTakesNoColdSnapshotOfItsSource() {
        tenant.storingIn(rig.bucket(tenant.name))
                .withClass("backup: {method: volumeSnapshot, volumeSnapshot: {online: false}}")
                .active()
                .sql("create table kept as select 1");

        tenant.with("environments: [{name: default}, {name: clone, postgres: {restoreFrom: {environment: default}}}]")
                .active();

        assertThat(tenant.sql("clone", "select * from kept")).containsExactly("1");
        assertThat(tenant.all(Backup.class)).hasSize(1);
    }

    @Test
    void aRewindToBeforeTheOldestBackupLeavesTheDatabaseAlone() {
        tenant.storingIn(rig.bucket(tenant.name)).active();
        tenant.with(
                        "environments: [{name: default, postgres: {restoreFrom: {environment: default, targetTime: '2020-01-01T00:00:00Z', replaces: %s}}}]",
                        tenant.clusterUid())
                .apply();

        assertThat(tenant.await("DatabaseReady", "RehearsalFailed")).contains("untouched", "2020-01-01T00:00:00Z");
        assertThat(tenant.archives()).singleElement().matches(archive -> archive.seal() == null);
    }

    @Test
    void theCommandEndsAtOnceWhenItsSourceHasGone() throws Exception {
        String archive = tenant.active().delete().awaitGone().withoutVolumes().archiveName(0);
        // Without its class the restore waits.
        rig.kubectl().run("delete", "postgresclass", tenant.name);
        var command = new FutureTask<>(() -> Plugin.on(rig.kubectl(), "", "restore", tenant.name, "--timeout", "5m"));
        new Thread(command).start();
        rig.created(Eventually.present(tenant::tenant));

        rig.kubectl().run("annotate", "tenantarchive", archive, MetadataKeys.PREFIX + "allow-delete=true");
        rig.kubectl().run("delete", "tenantarchive", archive);
        tenant.applyClass();

        assertThat(command.get())
                .satisfies(
                        ended -> assertThat(ended.out() + ended.err()).contains("there is no TenantArchive " + archive))
                .extracting(Plugin::status)
                .isEqualTo(1);
    }
}
