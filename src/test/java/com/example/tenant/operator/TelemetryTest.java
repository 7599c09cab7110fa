package com.example.tenant.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.rig.Specs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TelemetryTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

    private final Telemetry telemetry = new Telemetry();
    private final String scraped = telemetry.scrape(List.of(Specs.of(Tenant.class, """
        metadata: {name: acme}
        status:
          phase: Degraded
          conditions: [{type: BackupHealthy, status: "False"}, {type: DeletionBlocked, status: "True", reason: BackupFailed}]
          postgres:
            - {environment: prod, walArchiving: true, lastGoodBackup: {stoppedAt: "2026-03-01T11:00:00Z"}, drillDueAt: "2026-03-01T11:59:00Z", lastDrill: {passed: false, restoreSeconds: 42}}
        """)), NOW);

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
        assertThat(telemetry.scrape(List.of(), NOW))
                .doesNotContain("acme")
                .contains("tenant_tenants{phase=\"Degraded\"} 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deploy/helm/tenant-operator/files/dashboard.json",
                "deploy/helm/tenant-operator/files/alerts.yaml",
                "docs/monitoring.md"
            })
    void everyMetricThatIsNamedExists(Path file) throws IOException {
        List<String> served = scraped.lines()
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
