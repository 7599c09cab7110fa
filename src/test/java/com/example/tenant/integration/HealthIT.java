package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a Tenant says while its database is unwell, or merely busy. */
class HealthIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private void fail(Fault... faults) {
        rig.cnpg().fail(tenant.namespace(), faults);
    }

    @Test
    void anUnreadyInstanceCountsWhateverThePhaseSays() {
        tenant.withClass("instances: 2").active();
        fail(Fault.REPLICA_DOWN);
        assertThat(tenant.await("DatabaseReady", "InstancesNotReady")).contains("1 of 2");
    }

    @Test
    void noOneIsShutOutWhileAReplicaIsUnready() {
        tenant.withClass("instances: 2").active();
        fail(Fault.REPLICA_DOWN);
        assertThat(tenant.delete().awaitBlocked("DatabaseUnavailable")).contains("1 of 2");
        assertThat(tenant.events()).extracting(Event::getReason).doesNotContain("WritersShutOut");
    }

    @Test
    void aBackupDatedAheadHidesNoLaterOne() {
        tenant.active();
        rig.kubectl()
                .run(
                        "patch",
                        "backup",
                        tenant.all(Backup.class).get(0).getMetadata().getName(),
                        "-n",
                        tenant.namespace(),
                        "--subresource=status",
                        "--type=merge",
                        "--patch={\"status\": {\"stoppedAt\": \"%s\"}}"
                                .formatted(Times.stamp(Instant.now().plus(Duration.ofDays(30)))));
        fail(Fault.BACKUP_FAILS);
        Plugin.on(rig.kubectl(), "", "backup", tenant.name);
        tenant.await("BackupHealthy", "BackupFailed");
        rig.cnpg().mend(tenant.namespace());
        Plugin.on(rig.kubectl(), "", "backup", tenant.name).succeeded();
        tenant.await("BackupHealthy", "AsDesired");
        assertThat(Instant.parse(
                        tenant.status().postgres().get(0).lastGoodBackup().stoppedAt()))
                .isBefore(Instant.now());
    }

    @Test
    void aScheduleGoesOnFiringAndItsNextGoodBackupMendsTheHealth() {
        tenant.withClass("backup: {schedule: '*/3 * * * * *'}").active();
        fail(Fault.BACKUP_FAILS);
        tenant.await("BackupHealthy", "BackupFailed");
        rig.cnpg().mend(tenant.namespace());
        tenant.await("BackupHealthy", "AsDesired");
        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
    }

    @Test
    void aFullDiskHasAReasonOfItsOwn() {
        tenant.active();
        fail(Fault.DISK_FULL);
        assertThat(tenant.await("DatabaseReady", "DiskFull")).contains("raise postgres.storage.size");
        assertThat(tenant.delete().awaitBlocked("DiskFull")).contains("raise postgres.storage.size");
    }

    @Test
    void plannedWorkIsUnknownAndLeavesTheTenantActive() {
        tenant.active();
        rig.cnpg().fail(tenant.namespace("new"), Fault.NEVER_STARTS);
        tenant.with("environments: [{name: default}, {name: new}]").apply();
        assertThat(tenant.await("DatabaseReady", "ClusterNotReady")).containsPattern("since 20\\d\\d-");
        assertThat(Stream.of("DatabaseReady", "BackupHealthy", "Ready").map(tenant::condition))
                .containsOnly("Unknown");
        assertThat(tenant.status().phase()).isEqualTo(TenantStatus.Phase.ACTIVE);
    }

    @ParameterizedTest
    @CsvSource({"BACKUP_FAILS, BackupFailed", "ARCHIVING_FAILS, ArchivingFailing"})
    void aStoresFaultIsNamedFromTheSidecarsLog(Fault fault, String reason) {
        fail(fault);
        tenant.apply();
        Eventually.holds(() ->
                assertThat(tenant.await("BackupHealthy", reason)).contains("Could not connect to the endpoint URL"));
        tenant.delete();
        Eventually.holds(
                () -> assertThat(tenant.awaitBlocked(reason)).contains("Could not connect to the endpoint URL"));
    }

    @Test
    void aReplicaThatCannotJoinSaysWhyAndSinceWhen() {
        tenant.active();
        fail(Fault.REPLICA_CANNOT_JOIN);
        tenant.with("postgres: {instances: 2}").apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "ClusterNotReady"))
                .contains("db-2-join", "no such host")
                .containsPattern("since 20\\d\\d-"));
    }

    @Test
    void aCopyOfALiveDatabaseTakesNoBackupAndWaitsForNone() {
        tenant.active();
        fail(Fault.BACKUP_HANGS);
        rig.admin()
                .resource(new BackupRequest(tenant.newestArchive(), ClusterFacts.of(tenant.cluster()), "ahead", "test")
                        .toBackup(Instant.now()))
                .create();
        int backups = tenant.all(Backup.class).size();
        tenant.with("environments: [{name: default}, {name: copy, postgres: {restoreFrom: {environment: default}}}]")
                .apply();
        Eventually.holds(
                () -> assertThat(ClusterFacts.of(tenant.cluster("copy")).readyInstances())
                        .isPositive());
        assertThat(tenant.all(Backup.class)).hasSize(backups);
    }

    @Test
    void aSlotAtAnOutsidePublisherIsNamedWhenItFallsIdleAndWhenItIsLeft() {
        tenant.with(
                        "postgres: {subscriptions: [{name: feed, dbname: app, publicationName: feed, source: {host: db.example.com, user: u, password: {name: login, key: password}}}]}")
                .active()
                .await("ReplicationActive", "AsDesired");
        assertThat(tenant.with("postgres: {hibernated: true}").active().await("ReplicationActive", "SlotIdle"))
                .contains("db.example.com");
        assertThat(tenant.delete().awaitGone().events())
                .anyMatch(event -> event.getReason().equals("SlotLeft")
                        && event.getMessage().contains("db.example.com"));
    }
}
