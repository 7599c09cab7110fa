package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Removals that must wait, and those that may go on. In each the volume survives until a backup counts. */
@Order(2) // Its tests wait long, so at the end they would leave the cores idle.
class GateIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private void fail(Fault... faults) {
        rig.cnpg().fail(tenant.namespace(), faults);
    }

    private void assertBlockedThenFinishes(String reason, String words) {
        Eventually.holds(() -> assertThat(tenant.awaitBlocked(reason)).contains(tenant.namespace() + "/db", words));
        tenant.assertVolumeSurvives();
        Eventually.holds(() -> assertThat(tenant.events())
                .anyMatch(event -> event.getReason().equals("DeletionBlocked")
                        && event.getMessage().contains(words)));
        rig.cnpg().mend(tenant.namespace());
        tenant.awaitGone();
        assertThat(rig.admin().namespaces().withName(tenant.namespace()).get()).isNull();
        assertThat(tenant.archives().get(0).getStatus().phase()).isEqualTo(TenantArchive.Phase.SEALED);
        assertThat(tenant.newestArchive().seal().backupID()).isNotNull();
    }

    private static void setStatus(Resource<Backup> backup, String yaml) {
        backup.subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Sample.yaml("status: " + yaml).toString());
    }

    @ParameterizedTest
    @CsvSource({
        "BACKUP_FAILS, BackupFailed, exit status 4",
        "BACKUP_HANGS, BackupFailed, hung in phase \"started\"",
        "BACKUP_GETS_NO_STATUS, BackupFailed, hung in phase \"\"",
        "BACKUP_GETS_UNKNOWN_PHASE, BackupFailed, hung in phase \"succeeded\"",
        "ARCHIVING_FAILS, ArchivingFailing, exit status 4",
        "UNFAMILIAR_PHASE, DatabaseUnavailable, Pondering",
        "PRIMARY_DOWN, DatabaseUnavailable, not all ready",
        "FINAL_BACKUP_FAILS, BackupFailed, the final Backup",
        "FAILOVER_DURING_FINAL_BACKUP, BackupFailed, the primary changed",
        "NO_RESTART, ShutOutFailed, did not restart"
    })
    void aFaultBlocksUntilItIsMended(Fault fault, String reason, String words) {
        tenant.withClass("instances: 2").active();
        fail(fault);
        tenant.delete();
        assertBlockedThenFinishes(reason, words);
    }

    @Test
    void aShutOutThatLeadsNowhereIsLifted() {
        tenant.storingIn(rig.bucket(tenant.name)).active();
        fail(Fault.FINAL_BACKUP_FAILS);
        tenant.delete().awaitBlocked("BackupFailed");
        fail(Fault.BACKUP_FAILS);

        Eventually.holds(() ->
                assertThat(tenant.sql("show max_logical_replication_workers")).containsExactly("4"));
        assertThat(tenant.events()).extracting(Event::getReason).contains("WritersShutOut", "WritersLetIn");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "old", "failed", "of an earlier life", "on a standby"})
    void recentAcceptsNoFlawedBackup(String flaw) {
        tenant.with("deletion: {backup: Recent}").active();
        Resource<Backup> only = rig.admin().resource(tenant.all(Backup.class).get(0));
        if (flaw.equals("on a standby")) {
            Backup standby = new BackupRequest(
                            tenant.newestArchive(), ClusterFacts.of(tenant.cluster()), "standby", "test")
                    .toBackup(Instant.now());
            standby.getSpec().setTarget("prefer-standby");
            rig.admin().resource(standby).create();
            Eventually.holds(() -> assertThat(
                            rig.admin().resource(standby).get().getStatus().getPhase())
                    .isEqualTo("completed"));
        }
        fail(Fault.BACKUP_FAILS);
        switch (flaw) {
            case "old" -> setStatus(only, "{stoppedAt: '2020-01-01T00:00:00Z'}");
            case "failed" -> setStatus(only, "{phase: failed}");
            case "of an earlier life" -> setStatus(only, "{pluginMetadata: {clusterUID: earlier}}");
            default -> only.delete();
        }
        tenant.delete();
        assertBlockedThenFinishes("BackupFailed", "is not valid");
    }

    @Test
    void recentGoesWithTheGoodBackupThatThereIsAndDetachesIt() {
        tenant.with("{deletion: {backup: Recent}, postgres: {backup: {backupOwnerReference: cluster}}}")
                .active();
        String backup = tenant.all(Backup.class).get(0).getMetadata().getName();
        fail(Fault.BACKUP_FAILS);

        tenant.with("postgres: {enabled: false}").apply();

        Eventually.holds(() -> assertThat(Stream.of(
                                Cluster.class,
                                PersistentVolumeClaim.class,
                                ObjectStore.class,
                                Secret.class,
                                Database.class,
                                ScheduledBackup.class)
                        .flatMap(type -> tenant.all(type).stream()))
                .isEmpty());
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
        assertThat(tenant.newestArchive().seal())
                .extracting(Seal::basis, Seal::backupName)
                .containsExactly(Seal.Basis.RECENT, backup);
        assertThat(tenant.child(Backup.class, backup).get().getMetadata().getOwnerReferences())
                .isEmpty();
        tenant.with("postgres: {enabled: true}").apply().await("DatabaseReady", "ArchiveExists");
    }

    @Test
    void anOlderStuckBackupIsGotPast() {
        tenant.active();
        fail(Fault.BACKUP_HANGS);
        Resource<Backup> stuck = rig.admin()
                .resource(rig.admin()
                        .resource(new BackupRequest(
                                        tenant.newestArchive(), ClusterFacts.of(tenant.cluster()), "stuck", "test")
                                .toBackup(Instant.now()))
                        .create());
        Eventually.holds(() -> assertThat(stuck.get().getStatus().getPhase()).isEqualTo("started"));
        rig.cnpg().mend(tenant.namespace());

        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
    }

    @Test
    void oneFailingDatabaseOfThreeKeepsAll() {
        tenant.with("environments: [{name: a}, {name: default}, {name: z}]").active();
        fail(Fault.FINAL_BACKUP_FAILS);
        tenant.delete().awaitBlocked("BackupFailed");
        fail(Fault.BACKUP_FAILS);

        Eventually.holds(() -> assertThat(Stream.of("a", "default", "z").map(tenant::cluster))
                .noneMatch(cluster -> ClusterFacts.of(cluster).rejectsClients()));
        Stream.of("a", "z").forEach(tenant::assertVolumeSurvives);
        assertThat(tenant.archives()).allMatch(archive -> archive.getSpec().seal() == null);
        assertBlockedThenFinishes("BackupFailed", "is not valid");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoreServedFromTheNamespaceBlocksUntilWaived(boolean byName) {
        tenant.applyTenant().await("DatabaseReady", "ClassMissing");
        rig.kubectl().run("create", "service", "clusterip", "s3", "--tcp=9000", "-n", tenant.namespace());
        tenant.withClass(
                        "backup: {objectStore: {endpointURL: 'http://%s:9000'}}",
                        byName
                                ? "s3." + tenant.namespace() + ".svc"
                                : tenant.child(Service.class, "s3")
                                        .get()
                                        .getSpec()
                                        .getClusterIP())
                .active();
        String uid = tenant.clusterUid();

        assertThat(tenant.delete().awaitBlocked("StoreWouldBeRemoved")).contains(uid, MetadataKeys.WAIVE_BACKUP);
        tenant.waive("00000000-0000-0000-0000-000000000000");
        // Two, since a pass that finds the environment busy puts the removal off to the next.
        tenant.awaitAnotherPass();
        tenant.awaitAnotherPass();
        assertThat(tenant.status().condition("DeletionBlocked"))
                .hasValueSatisfying(blocked -> assertThat(blocked.reason()).isEqualTo("StoreWouldBeRemoved"));
        assertThat(tenant.newestArchive().seal()).isNull();
        assertThat(ClusterFacts.of(tenant.cluster()).gate().shutOut()).isNull();
        tenant.assertVolumeSurvives();
        tenant.waive("00000000-0000-0000-0000-000000000000", uid);

        assertThat(tenant.awaitGone().newestArchive().seal().waivedUIDs()).contains(uid);
        assertThat(tenant.events()).extracting(Event::getReason).contains("BackupWaived");
    }

    @Test
    void aNamespaceThatServesAnotherTenantsBackupsBlocks() {
        tenant.with("postgres: {enabled: false}").active();
        Sample guest = Sample.on(rig)
                .withClass("backup: {objectStore: {endpointURL: 'http://s3.%s.svc'}}", tenant.namespace())
                .active();
        assertThat(Plugin.on(rig.kubectl(), "", "check-delete", tenant.name).out())
                .contains("Blocked: TenantArchive " + guest.archiveName(0));
        assertThat(tenant.delete().awaitBlocked("StoreWouldBeRemoved")).contains(guest.archiveName(0));
        tenant.waive(guest.clusterUid());
        tenant.awaitGone();
    }

    @Test
    void aHandMadeClusterBlocksAndIsItsMakersToDelete() {
        tenant.with("postgres: {enabled: false}").active();
        rig.kubectl()
                .apply(
                        "---\n{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db, namespace: %s}, spec: {instances: 1, storage: {size: 1Gi}}}"
                                .formatted(tenant.namespace()));
        Eventually.holds(
                () -> assertThat(tenant.all(PersistentVolumeClaim.class)).hasSize(1));
        assertThat(tenant.delete().awaitBlocked("ForeignCluster")).contains("/db");
        tenant.assertVolumeSurvives();
        tenant.child(Cluster.class, "db").delete();
        assertThat(tenant.awaitGone().archives()).isEmpty();
    }

    @Test
    void aClusterThatVanishesIsReportedAndNeverReplacedByAnEmptyOne() {
        tenant.withClass("onExistingArchive: StartEmpty").active();
        rig.kubectl()
                .run(
                        "annotate",
                        "-n",
                        tenant.namespace(),
                        "clusters.postgresql.cnpg.io/db",
                        MetadataKeys.PREFIX + "allow-delete=true");
        tenant.child(Cluster.class, "db").delete();

        assertThat(tenant.await("DatabaseReady", "ClusterLost")).contains(tenant.archiveName(0));
        assertThat(tenant.archives().get(0).getStatus().phase()).isEqualTo(TenantArchive.Phase.LOST);
        tenant.with("environments: [{name: default, postgres: {restoreFrom: {empty: true}}}]")
                .apply()
                .await("DatabaseReady", "VolumesLeft");
        assertThat(tenant.cluster()).isNull();

        String volume =
                tenant.all(PersistentVolumeClaim.class).get(0).getMetadata().getUid();
        assertThat(tenant.delete().awaitBlocked("OrphanedVolume")).contains(volume);
        tenant.assertVolumeSurvives();
        tenant.waive(volume);
        assertThat(tenant.awaitGone().newestArchive().seal().waivedUIDs()).containsExactly(volume);
    }

    @Test
    void aDatabaseThatNeverStartedNeedsNoBackupAndHoldsNothingUp() {
        fail(Fault.NEVER_STARTS);
        tenant.apply();
        Eventually.holds(tenant::assertVolumeSurvives);
        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.NEVER_STARTED);
        rig.cnpg().mend(tenant.namespace());
        assertThat(tenant.active().archives()).hasSize(2);
    }

    @Test
    void aHibernatedDatabaseIsActiveAndIsWokenForItsFinalBackup() {
        tenant.active().with("postgres: {hibernated: true}").active();
        Eventually.holds(() -> assertThat(tenant.all(Pod.class)).isEmpty());
        assertThat(tenant.all(ScheduledBackup.class).get(0).getSpec().getSuspend())
                .isTrue();

        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
    }

    @Test
    void aFinalizerThatStaysIsNamed() {
        tenant.active();
        fail(Fault.PRIMARY_DOWN, Fault.KEEPS_FINALIZERS);
        tenant.waive(tenant.clusterUid());
        assertThat(tenant.delete().awaitBlocked("RemovalStuck"))
                .contains("Database " + tenant.namespace() + "/db-app", "cnpg.io/deleteDatabase");
        rig.cnpg().mend(tenant.namespace());
        tenant.awaitGone();
    }

    @Test
    void aFullQuotaDoesNotStallARemovalWithoutAWord() {
        tenant.active()
                .with("resourceQuota: {hard: {count/backups.postgresql.cnpg.io: 2}}")
                .active();
        Eventually.holds(() -> assertThat(
                        tenant.all(ResourceQuota.class).get(0).getStatus().getUsed())
                .containsKey("count/backups.postgresql.cnpg.io"));
        assertThat(tenant.delete().awaitBlocked("QuotaExceeded"))
                .contains("exceeded quota", "raise")
                .doesNotContain("install");
        Eventually.holds(() ->
                assertThat(tenant.events()).extracting(Event::getReason).contains("WritersShutOut", "WritersLetIn"));
        tenant.with("resourceQuota: null").applyTenant().awaitGone();
    }
}
