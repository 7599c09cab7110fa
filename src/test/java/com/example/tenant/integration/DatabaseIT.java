package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A running database's children and backups, and the changes that it cannot take. */
class DatabaseIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @Test
    void takingADatabaseOutOfTheSpecKeepsItsDataEvenIfItsPolicyWasTamperedWith() {
        tenant.storingIn(rig.bucket(tenant.name))
                .with("postgres: {databases: [{name: 'a$b@c'}, {name: app}]}")
                .active()
                .sql("create table kept as select 1");
        Database first = tenant.all(Database.class).stream()
                .filter(database -> !database.getSpec().getName().equals("app"))
                .findFirst()
                .orElseThrow();

        tenant.with("postgres: {databases: [{name: app}]}").active();
        Eventually.holds(() -> assertThat(tenant.all(Database.class)).hasSize(1));
        first.setMetadata(
                new EnvironmentId(tenant.name, "default", tenant.namespace()).metadata("tampered", Component.DATABASE));
        first.getSpec().setDatabaseReclaimPolicy("delete");
        first.addFinalizer("cnpg.io/deleteDatabase");
        rig.admin().resource(first).create();
        Eventually.holds(() -> assertThat(tenant.all(Database.class)).hasSize(1));

        assertThat(tenant.with("postgres: {databases: [{name: 'a$b@c'}]}")
                        .active()
                        .sql("select * from kept"))
                .containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "storage: {size: 1Gi}|smaller storage",
                "storage: {storageClass: slow}|another storage class",
                "imageName: 'pg:18'|another major version",
                "backup: {objectStore: {destinationPath: 's3://other'}}|another backup destination",
                "backup: {method: volumeSnapshot}|another backup method"
            })
    void whatCannotChangeIsReportedAndNotApplied(String change, String words) {
        tenant.withClass("storage: {size: 2Gi}").active();
        Supplier<List<Long>> generations = () -> Stream.of(Cluster.class, ObjectStore.class, ScheduledBackup.class)
                .map(type -> tenant.all(type).get(0).getMetadata().getGeneration())
                .toList();

        assertThat(tenant.withClass(change).applyClass().await("DatabaseReady", "ChangeNotApplied"))
                .contains(words);
        assertThat(generations.get()).containsOnly(1L);
    }

    @Test
    void aChildsOwnErrorReachesTheTenant() {
        rig.cnpg().fail(tenant.namespace(), Fault.CHILDREN_FAIL);
        assertThat(tenant.apply().await("DatabaseReady", "NotApplied")).contains("Database db-app", "is not available");
        rig.cnpg().mend(tenant.namespace());
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
    }

    @Test
    void aChildThatPointsElsewhereIsReplacedAndItsBackupsStay() {
        tenant.applyTenant().await("DatabaseReady", "ClassMissing");
        ScheduledBackup wrong =
                Json.as(Sample.yaml("spec: {cluster: {name: other}, schedule: '0 0 0 * * *'}"), ScheduledBackup.class);
        wrong.setMetadata(
                new EnvironmentId(tenant.name, "default", tenant.namespace()).metadata("db", Component.DATABASE));
        String uid = rig.admin().resource(wrong).create().getMetadata().getUid();
        rig.kubectl()
                .apply(
                        "---\n{apiVersion: postgresql.cnpg.io/v1, kind: Backup, metadata: {name: owned, namespace: %s, ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: ScheduledBackup, name: db, uid: %s}]}, spec: {cluster: {name: other}}}"
                                .formatted(tenant.namespace(), uid));

        tenant.active();

        assertThat(tenant.all(ScheduledBackup.class)
                        .get(0)
                        .getSpec()
                        .getCluster()
                        .getName())
                .isEqualTo("db");
        assertThat(tenant.child(Backup.class, "owned").get().getMetadata().getOwnerReferences())
                .isEmpty();
    }

    @Test
    void aFirstBackupUnderWayIsNoFailureAndAFailedOneIsTriedAgain() {
        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_HANGS);
        tenant.apply().await("Ready", "FirstBackupPending");
        assertThat(tenant.status().phase()).isEqualTo(TenantStatus.Phase.PENDING);
        Backup first = Eventually.present(() -> tenant.all(Backup.class).stream()
                .filter(backup -> backup.getStatus() != null)
                .findFirst()
                .orElseThrow());

        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
        rig.admin()
                .resource(first)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"status\": {\"phase\": \"failed\", \"error\": \"plugin not available\"}}");
        assertThat(tenant.await("BackupHealthy", "BackupFailed")).contains("plugin not available");
        rig.cnpg().mend(tenant.namespace());
        // A retry that the stand-in took up just before would hang too, and may not show that yet.
        Eventually.holds(() -> {
            tenant.all(Backup.class).stream()
                    .filter(backup -> BackupFacts.of(backup, List.of()).running())
                    .forEach(backup -> rig.admin().resource(backup).delete());
            assertThat(tenant.condition("Ready")).isEqualTo("True");
        });
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);

        rig.cnpg().fail(tenant.namespace(), Fault.ARCHIVING_FAILS);
        assertThat(tenant.await("BackupHealthy", "ArchivingFailing")).contains("exit status 4");
        assertThat(tenant.status().phase()).isEqualTo(TenantStatus.Phase.DEGRADED);
    }

    @Test
    void failedBackupsDoNotPileUp() {
        tenant.active();
        rig.cnpg().fail(tenant.namespace(), Fault.BACKUP_FAILS);
        IntStream.range(0, 6)
                .forEach(i -> rig.admin()
                        .resource(new BackupRequest(
                                        tenant.newestArchive(), ClusterFacts.of(tenant.cluster()), "try" + i, "test")
                                .toBackup(Instant.now()))
                        .create());
        Eventually.holds(() -> assertThat(tenant.all(Backup.class))
                .extracting(backup -> backup.getStatus().getPhase())
                .containsExactlyInAnyOrder("completed", "failed", "failed", "failed"));
    }

    @Test
    void aPoolerOfTwoGetsABudgetAndASingleOneLosesIt() {
        Sample pooled = Sample.on(Rig.shared())
                .with("postgres: {pooler: {instances: 2}}")
                .apply();
        Eventually.holds(() -> assertThat(pooled.all(PodDisruptionBudget.class))
                .singleElement()
                .matches(budget -> budget.getSpec().getMinAvailable().getIntVal() == 1));

        pooled.with("postgres: {pooler: {instances: 1}}").apply();
        Eventually.holds(() -> assertThat(pooled.all(PodDisruptionBudget.class)).isEmpty());

        Rig.shared()
                .admin()
                .resource(Specs.of(
                        PodDisruptionBudget.class,
                        "{metadata: {name: mine, namespace: " + pooled.namespace()
                                + "}, spec: {maxUnavailable: 1, selector: {matchLabels: {cnpg.io/cluster: db}}}}"))
                .create();
        pooled.with("postgres: {pooler: {instances: 2}}").active();
        Eventually.holds(() -> assertThat(pooled.all(PodDisruptionBudget.class))
                .extracting(budget -> budget.getMetadata().getName())
                .containsExactly("mine"));
    }

    @Test
    void noNewDatabaseIsTheSuperusers() {
        Sample asking = Sample.on(Rig.shared())
                .with("postgres: {databases: [{name: shop, owner: postgres}]}")
                .apply();

        assertThat(asking.await("DatabaseReady", "InvalidOwner")).contains("adopted");
        assertThat(asking.cluster()).isNull();
    }
}
