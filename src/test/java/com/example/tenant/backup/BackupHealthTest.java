package com.example.tenant.backup;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.Schedule;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackupHealthTest {
    private static final String META = "resourceVersion: '1', creationTimestamp: '2026-03-01T02:00:00Z'";

    private static BackupHealth at(String time, String... backups) {
        ClusterFacts cluster = ClusterFacts.of(Specs.of(
                Cluster.class,
                "{metadata: {name: db, uid: life, " + META
                        + "}, spec: {}, status: {phase: Cluster in healthy state}}"));
        List<BackupFacts> facts = IntStream.range(0, backups.length)
                .mapToObj(i -> BackupFacts.of(
                        Specs.of(
                                Backup.class,
                                "{metadata: {name: b" + i + ", uid: b, " + META
                                        + "}, spec: {cluster: {name: db}, method: plugin, target: primary}, status: {"
                                        + (backups[i].contains("backupId") ? "" : "backupId: b, ") + "phase: "
                                        + backups[i]
                                        + ", stoppedAt: '2026-03-01T02:10:00Z', pluginMetadata: {clusterUID: life}}}"),
                        List.of()))
                .toList();
        return BackupHealth.of(
                new BackupFlaws(
                        cluster,
                        Specs.of(ArchiveSpec.class, "method: plugin"),
                        Lineage.current(List.of(), cluster),
                        new NamespaceInventory(List.of(cluster), List.of(), facts, List.of()),
                        Instant.MIN,
                        Instant.parse("2026-03-" + time + ":00Z")),
                Schedule.parse("0 2 * * *"),
                Duration.ofSeconds(10),
                false);
    }

    @Test
    void aBackupIsOverdueAnHourAndItsUsualTimeAfterItWasDue() {
        assertThat(at("02T03:09", "completed"))
                .extracting(BackupHealth::findings, BackupHealth::recheckAt)
                .containsExactly(List.of(), Instant.parse("2026-03-02T03:10:00Z"));
        assertThat(at("02T03:10", "completed", "pending").findings())
                .containsExactly(
                        Finding.failed(
                                ConditionType.BACKUP,
                                Reason.BACKUP_OVERDUE,
                                "the backup due at 2026-03-02T02:00:00Z has not completed; the Backup b1 is in phase \"pending\""));
    }

    @Test
    void onlyAFailureAfterTheLastGoodBackupCounts() {
        assertThat(at("01T03:00", "failed", "completed").findings()).isEmpty();
        assertThat(at("01T03:00", "completed", "failed").findings())
                .extracting(finding -> finding.reason().word())
                .containsExactly("BackupFailed");
    }

    @Test
    void aFirstBackupThatHangsIsOverdueInTheEnd() {
        assertThat(Stream.of(at("01T14:59", "started"), at("01T15:00", "started"), at("01T03:00", "pending"))
                        .flatMap(health -> health.findings().stream()))
                .extracting(finding -> finding.reason().word())
                .containsExactly("FirstBackupPending", "BackupOverdue", "BackupOverdue");
    }

    @Test
    void aBackupDatedAheadIsNoGoodOne() {
        assertThat(at("01T02:04", "completed").findings())
                .singleElement()
                .matches(finding -> finding.failure() && finding.message().contains("check the clock"));
    }

    @Test
    void whereNoCompletedBackupCountsAnotherIsTaken() {
        BackupHealth health = at("01T02:11", "completed, backupId: null");
        assertThat(health.retryNow()).isTrue();
        assertThat(health.findings().get(0).message()).contains("b0, and it is not where the archive says");
    }

    @Test
    void aFirstBackupThatNeverComesIsTaken() {
        assertThat(Stream.of(at("01T02:01"), at("01T02:02"), at("01T02:02", "started"), at("01T02:02", "failed"))
                        .map(BackupHealth::retryNow))
                .containsExactly(false, true, false, true);
    }
}
