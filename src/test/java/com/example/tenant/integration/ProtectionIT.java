package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.cli.Plugin;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Edits and accidents that must take no protection away. */
class ProtectionIT {
    private static final String REPLACING =
            "environments: [{name: default, postgres: {restoreFrom: {%s, replaces: %s}}}, {name: other}]";
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anotherClusterNameTakesTheGuardOffNoVolume(boolean enabled) {
        tenant.with("{adminUsers: [lead], deletion: {policy: Retain}, postgres: {clusterName: pg}}")
                .active()
                .delete()
                .awaitGone();
        tenant.with("postgres: {clusterName: null, enabled: %s}", enabled)
                .apply()
                .await("NamespaceReady", "AsDesired");
        assertThat(rig.kubectl()
                        .attempt("delete", "pvc", "pg-1", "-n", tenant.namespace(), "--as", "lead", "--dry-run=server")
                        .output())
                .contains("denied request");
        assertThat(tenant.child(NetworkPolicy.class, Names.DATABASE_POLICY)
                        .require()
                        .getSpec()
                        .getPodSelector()
                        .getMatchLabels())
                .containsValue("pg");
        assertThat(tenant.cluster()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"empty: true", "environment: other"})
    void aProtectedDatabaseIsNotReplacedByOtherData(String source) {
        String uid = tenant.with("{deletion: {protected: true}, environments: [{name: default}, {name: other}]}")
                .active()
                .clusterUid();
        assertThat(tenant.with(REPLACING, source, uid).apply().await("DatabaseReady", "ReplacementRefused"))
                .contains("deletion.protected");
        assertThat(tenant.clusterUid()).isEqualTo(uid);
    }

    @Test
    void emptyingADatabaseWaitsOutItsGracePeriodAndARewindDoesNot() {
        String uid = tenant.with("{deletion: {gracePeriod: 1h}, environments: [{name: default}, {name: other}]}")
                .active()
                .clusterUid();
        tenant.with(REPLACING, "empty: true", uid).apply();
        assertThat(tenant.await("DatabaseReady", "Replacing")).contains("until the grace period ends");
        tenant.with("deletion: {protected: true}")
                .with(REPLACING, "environment: default", uid)
                .apply();
        assertThat(tenant.awaitOperation(0, DatabaseOperation.Phase.CANCELLED)
                        .getStatus()
                        .scratchNamespace())
                .isNull();
        tenant.awaitOperation(1, DatabaseOperation.Phase.SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aVolumeThatMayHoldItsSnapshotsIsRetained(boolean independent) {
        tenant.withClass(
                        "backup: {method: volumeSnapshot, volumeSnapshot: {%s}}",
                        independent ? "independent: true" : "")
                .with("deletion: {keepVolumesFor: 0s}")
                .active();
        String disk = tenant.all(PersistentVolumeClaim.class).get(0).getSpec().getVolumeName();
        if (!independent) {
            rig.cnpg().fail(tenant.namespace(), Fault.SNAPSHOTS_LIVE_IN_VOLUME);
        }
        TenantStatus.Impact impact = tenant.status().postgres().get(0).onDeletion();
        Seal seal = tenant.delete().awaitGone().newestArchive().seal();
        assertThat(impact.keeps()).contains("PersistentVolume " + disk);
        assertThat(Json.tree(seal).path("retainedVolumes").toString().contains(disk))
                .isEqualTo(!independent);

        tenant.awaitVerification(0, Verification.Phase.PASSED);
        if (independent) {
            Eventually.holds(() -> assertThat(
                            rig.admin().persistentVolumes().withName(disk).get())
                    .isNull());
        } else {
            assertThat(Plugin.on(rig.kubectl(), "", "volume", "list").succeeded())
                    .containsPattern(disk + ".*its snapshots may live inside it");
            assertThat(rig.admin().persistentVolumes().withName(disk).get()).isNotNull();
        }
        assertThat(rig.cnpg().snapshotExists(seal.snapshots().get(0).handle())).isTrue();
    }

    @Test
    void aBackupThatRanWhileTheStorePointedElsewhereDoesNotCount() {
        tenant.active();
        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
        Plugin.on(rig.kubectl(), "", "check-delete", tenant.name).succeeded();
        String path = tenant.newestArchive().objectStore().destinationPath();
        ProvisioningIT.patch(
                tenant.child(ObjectStore.class, "db"), "spec: {configuration: {destinationPath: 's3://elsewhere'}}");
        Eventually.holds(() -> assertThat(tenant.child(ObjectStore.class, "db")
                        .get()
                        .getSpec()
                        .getConfiguration()
                        .getDestinationPath())
                .isEqualTo(path));
        assertThat(Plugin.on(rig.kubectl(), "", "check-delete", tenant.name).status())
                .isOne();
        rig.cnpg().mend(tenant.namespace());
        Eventually.holds(
                () -> Plugin.on(rig.kubectl(), "", "check-delete", tenant.name).succeeded());
    }

    @Test
    void theOperatorsOwnChangeOfTheStoreVoidsNoBackup() {
        tenant.active().with("postgres: {backup: {retentionPolicy: 7d}}").active();
        assertThat(tenant.child(ObjectStore.class, "db").get().getSpec().getRetentionPolicy())
                .isEqualTo("7d");
        Plugin.on(rig.kubectl(), "", "check-delete", tenant.name).succeeded();
        assertThat(tenant.all(Backup.class)).hasSize(1);
    }
}
