package com.example.tenant.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Specs;
import com.example.tenant.util.Json;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatusReportTest {
    @ParameterizedTest
    @ValueSource(strings = {"ArchiveExists", "ClusterLost", "ChangeNotApplied"})
    void aFaultComesBeforeWhatWaitsForAChoice(String waiting) {
        var report = new StatusReport(new Waits(TenantStatus.NONE, Instant.EPOCH));
        report.add(Finding.pending(ConditionType.DATABASE, Reason.RESTORING, "under way")
                .in("acme-dev"));
        report.add(Finding.failed(ConditionType.DATABASE, Reason.of(waiting).orElseThrow(), "choose")
                .in("acme-test"));
        report.add(Finding.failed(ConditionType.DATABASE, Reason.RESTORE_FAILED, "no backup")
                .in("acme-prod"));

        StatusCondition ready = report.status(Specs.tenant(""), Instant.EPOCH)
                .condition("DatabaseReady")
                .orElseThrow();

        assertThat(ready.reason()).isEqualTo("RestoreFailed");
        assertThat(ready.message())
                .isEqualTo(
                        "acme-prod: no backup | acme-test: choose | acme-dev: under way, since 1970-01-01T00:00:00Z");
    }

    @Test
    void plannedWorkIsUnknownUntilItOverruns() {
        var tenant = Specs.tenant("");
        tenant.setStatus(new StatusReport(new Waits(TenantStatus.NONE, Instant.EPOCH)).status(tenant, Instant.EPOCH));
        List<String> seen = new ArrayList<>();
        for (int minute : List.of(1, 11, 12)) {
            Instant now = Instant.EPOCH.plusSeconds(60L * minute);
            var waits = new Waits(tenant.getStatus(), now);
            var report = new StatusReport(waits);
            report.add(Finding.pending(ConditionType.DATABASE, Reason.CLUSTER_NOT_READY, "starting")
                    .withTimeLimit(Duration.ofMinutes(10))
                    .in("acme-dev"));
            tenant.setStatus(report.status(tenant, now));
            seen.add(tenant.getStatus().phase() + " "
                    + tenant.getStatus().condition("Ready").orElseThrow().status() + " " + waits.nextDeadline());
        }
        assertThat(seen)
                .containsExactly(
                        "ACTIVE Unknown 1970-01-01T00:11:00Z",
                        "ACTIVE Unknown 1970-01-01T00:11:00Z",
                        "DEGRADED False null");
        assertThat(tenant.getStatus().condition("Ready").orElseThrow().message())
                .isEqualTo("acme-dev: starting, since 1970-01-01T00:01:00Z, which is longer than the limit of 10m");
    }

    @Test
    void theStatusOfTheLargestTenantStaysFarBelowEtcdsLimit() {
        Map<String, String> secrets = IntStream.range(0, 64)
                .boxed()
                .collect(Collectors.toMap(i -> "r".repeat(60) + i, i -> "s".repeat(120) + i));
        var report = new StatusReport(new Waits(TenantStatus.NONE, Instant.EPOCH));
        for (int i = 0; i < 64; i++) {
            String name = "n".repeat(60) + i;
            report.add(new TenantStatus.DatabaseInfo(
                    name, name, "db", "uid", "db-app", secrets, secrets, name, "uid", null, true, null, null, null,
                    null));
            for (ConditionType type : ConditionType.values()) {
                IntStream.range(0, 96)
                        .forEach(child -> report.add(Finding.pending(type, Reason.APPLYING, "x".repeat(200) + child)
                                .in(name)));
            }
        }

        TenantStatus status = report.status(Specs.tenant(""), Instant.EPOCH);

        assertThat(Json.bytes(status).length).isLessThan(300 << 10);
        assertThat(status.postgres()).hasSize(64).allMatch(database -> database.connectionSecret() != null);
        assertThat(status.postgres().get(0).roleSecrets()).isEqualTo(secrets);
    }

    @Test
    void aCauseStaysWholeThoughItHasTheSeparatorInIt() {
        var report = new StatusReport(new Waits(TenantStatus.NONE, Instant.EPOCH));
        report.add(Finding.failed(ConditionType.DATABASE, Reason.NOT_APPLIED, "syntax error at a | b")
                .in("acme-dev"));
        report.add(Finding.failed(ConditionType.DATABASE, Reason.RESTORE_FAILED, "no backup")
                .in("acme-prod"));

        TenantStatus status = report.status(Specs.tenant(""), Instant.EPOCH);

        assertThat(Summaries.causesOf(status.condition("DatabaseReady").orElseThrow(), status))
                .containsExactly(
                        new TenantStatus.Cause(
                                "DatabaseReady", "NotApplied", "acme-dev", "acme-dev: syntax error at a | b"),
                        new TenantStatus.Cause("DatabaseReady", "RestoreFailed", "acme-prod", "acme-prod: no backup"));
    }
}
