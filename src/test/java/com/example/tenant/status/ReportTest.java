package com.example.tenant.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
    @ParameterizedTest
    @ValueSource(strings = {"ArchiveExists", "ClusterLost", "ChangeNotApplied"})
    void aFaultComesBeforeWhatWaitsForAChoice(String waiting) {
        var report = new Report(new Waits(TenantStatus.NONE, Instant.EPOCH));
        report.add(Finding.pending(Aspect.DATABASE, "Restoring", "under way").in("acme-dev"));
        report.add(Finding.failed(Aspect.DATABASE, waiting, "choose").in("acme-test"));
        report.add(Finding.failed(Aspect.DATABASE, "RestoreFailed", "no backup").in("acme-prod"));

        StatusCondition ready = report.status(new Tenant(), Instant.EPOCH)
                .condition("DatabaseReady")
                .orElseThrow();

        assertThat(ready.reason()).isEqualTo("RestoreFailed");
        assertThat(ready.message())
                .isEqualTo(
                        "acme-prod: no backup | acme-test: choose | acme-dev: under way, since 1970-01-01T00:00:00Z");
    }

    @Test
    void plannedWorkIsUnknownUntilItOverruns() {
        var tenant = new Tenant();
        tenant.setStatus(new Report(new Waits(TenantStatus.NONE, Instant.EPOCH)).status(tenant, Instant.EPOCH));
        List<String> seen = new ArrayList<>();
        for (int minute : List.of(1, 11, 12)) {
            Instant now = Instant.EPOCH.plusSeconds(60L * minute);
            var waits = new Waits(tenant.getStatus(), now);
            var report = new Report(waits);
            report.add(Finding.pending(Aspect.DATABASE, "ClusterNotReady", "starting")
                    .within(Duration.ofMinutes(10))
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
                .isEqualTo("acme-dev: starting, since 1970-01-01T00:01:00Z, which is over 10m");
    }
}
