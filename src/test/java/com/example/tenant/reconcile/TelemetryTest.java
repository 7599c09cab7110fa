package com.example.tenant.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Specs;
import com.example.tenant.vault.CopyTask;
import com.example.tenant.vault.FolderCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TelemetryTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

    private final Telemetry telemetry = new Telemetry();
    private final String scraped = telemetry.scrape(
            Stream.of(Specs.of(Tenant.class, """
        metadata: {name: acme}
        status:
          phase: Degraded
          conditions: [{type: BackupHealthy, status: "False"}, {type: DeletionBlocked, status: "True", reason: BackupFailed}, {type: UpToDate, status: "False", reason: UpgradeFailed}]
          postgres:
            - {environment: prod, walArchiving: true, lastGoodBackup: {stoppedAt: "2026-03-01T11:00:00Z"}, drillDueAt: "2026-03-01T11:59:00Z", lastDrill: {passed: false, restoreSeconds: 42}}
            """), Specs.of(Tenant.class, """
            metadata: {name: beta}
            status: {conditions: [{type: UpToDate, status: Unknown, reason: AwaitingWindow, lastTransitionTime: "2026-03-01T11:00:00Z"}]}
            """)),
            Stream.of(Specs.of(TenantArchive.class, """
        metadata: {name: acme-prod-1}
        spec: {tenant: acme, environment: prod, objectStore: {destinationPath: 's3://backups'}, holds: [{name: case}], clusterUID: c, locations: [{role: Vault, objectStore: {destinationPath: 's3://vault'}}]}
        status: {reported: {timeline: 1, backups: []}, expiry: {erasesAt: "2026-03-01T13:00:00Z"}, inspection: {verdict: Unreadable, retentionProblem: an old backup is still there, contents: {ranges: [], baseBackups: [], bytes: 7, problems: [a gap], needsBackup: false}}}
        """), Specs.of(TenantArchive.class, """
        metadata: {name: acme-old-1, uid: u1}
        spec:
          tenant: acme
          environment: old
          phase: Sealed
          seal: {sealedAt: "2026-03-01T10:00:00Z"}
          retained:
            volumes:
              - {name: data, use: Database, state: Retained, size: 2Ki}
              - {name: files, use: Application, state: Retained, size: 1Ki}
              - {name: standby, use: Standby, state: Released, size: 2Ki}
        status: {verification: {phase: Failed, subject: "u1/2026-03-01T10:00:00Z", failures: 1}}
        """)),
            List.of(
                    Specs.of(
                            PostgresClass.class,
                            "{metadata: {name: large}, status: {rollout: {phase: Halted, waiting: 3, changing: 1, updated: 0}}}")),
            Map.of(new EnvironmentId("acme", "prod", "acme-prod"), Map.of("storage", 0.816)),
            NOW);

    @Test
    void maintenanceShows() {
        assertThat(scraped)
                .contains(
                        "tenant_rollout_halted{class=\"large\"} 1",
                        "tenant_rollout_databases{class=\"large\",state=\"waiting\"} 3",
                        "tenant_maintenance_failing{reason=\"UpgradeFailed\",tenant=\"acme\"} 1",
                        "tenant_maintenance_waiting_seconds{reason=\"AwaitingWindow\",tenant=\"beta\"} 3600",
                        "tenant_volume_used_percent{environment=\"prod\",tenant=\"acme\",volume=\"storage\"} 82");
    }

    @Test
    void whatWasLastSeenOfAnArchiveStaysWhileItsStoreCannotBeRead() {
        String labels = "{archive=\"acme-prod-1\",environment=\"prod\",tenant=\"acme\"} ";
        assertThat(scraped)
                .contains(
                        "tenant_archive_readable" + labels + "0",
                        "tenant_archive_damaged" + labels + "1",
                        "tenant_archive_restorable" + labels + "1",
                        "tenant_archive_bytes" + labels + "7",
                        "tenant_archive_retention_failing" + labels + "1");
    }

    private static String ofWorker() {
        StoreConfig store = LocalStore.s3("http://127.0.0.1", "s3://vault");
        var task = new CopyTask(
                "acme-prod-1",
                "u",
                "acme",
                "db",
                null,
                List.of(),
                store,
                store,
                Locations.location(Location.Role.VAULT, store, Instant.EPOCH),
                new CopyTask.VaultFilter(1, Map.of(), Instant.EPOCH, 0, "", ""),
                null,
                null,
                new CopyStatus("", NOW.minusSeconds(90).toString(), null, null, null));
        return Telemetry.scrape(Stream.of(new FolderCopy(
                task, null, new FolderCopy.Timing(Duration.ZERO, Duration.ZERO, null, null, null), () -> NOW)));
    }

    @Test
    void aVaultsLagAndStateShow() {
        assertThat(ofWorker()).contains("tenant_vault_lag_seconds{archive=\"acme-prod-1\",tenant=\"acme\"} 90");
        assertThat(scraped)
                .contains("tenant_vault_current{archive=\"acme-prod-1\",environment=\"prod\",tenant=\"acme\"} 0");
    }

    @Test
    void aHoldAndTheTimeUntilAnErasureShow() {
        String labels = "{archive=\"acme-prod-1\",environment=\"prod\",tenant=\"acme\"} ";
        assertThat(scraped)
                .contains("tenant_archive_held" + labels + "1", "tenant_archive_erase_in_seconds" + labels + "3600");
    }

    @Test
    void aFailedVerificationAndTheVolumesThatAreStillThereShow() {
        String labels = "{archive=\"acme-old-1\",environment=\"old\",tenant=\"acme\"} ";
        assertThat(scraped)
                .contains(
                        "tenant_archive_verification_failed" + labels + "1",
                        "tenant_archive_retained_bytes" + labels + "3072")
                .doesNotContain("tenant_archive_verification_failed{archive=\"acme-prod-1\"");
    }

    @Test
    void seriesFollowTheStatusAndGoWithTheTenant() {
        String labels = "{environment=\"prod\",tenant=\"acme\"} ";
        assertThat(scraped)
                .contains(
                        "tenant_tenants{phase=\"Degraded\"} 1",
                        "tenant_backup_age_seconds" + labels + "3600",
                        "tenant_wal_archiving" + labels + "1",
                        "tenant_drill_passed" + labels + "0",
                        "tenant_drill_restore_seconds" + labels + "42",
                        "tenant_drill_overdue_seconds" + labels + "60",
                        "tenant_deletion_blocked{reason=\"BackupFailed\",tenant=\"acme\"} 1");
        assertThat(telemetry.scrape(Stream.of(), Stream.of(), List.of(), Map.of(), NOW))
                .doesNotContain("acme")
                .contains("tenant_tenants{phase=\"Degraded\"} 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deploy/helm/tenant-operator/files/dashboard.json",
                "deploy/helm/tenant-operator/files/alerts.yaml",
                "docs/reference/metrics.md"
            })
    void everyMetricThatIsNamedExists(Path file) throws IOException {
        List<String> served = (scraped + ofWorker())
                .lines()
                .map(line -> line.replaceFirst("^# TYPE ", "").split("[{ ]")[0])
                .toList();
        assertThat(Pattern.compile("\\btenant_\\w+")
                        .matcher(Files.readString(file))
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .isSubsetOf(served);
    }
}
