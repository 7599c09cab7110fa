package com.example.tenant.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Finding;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportTest {
    @ParameterizedTest
    @ValueSource(strings = {"ArchiveExists", "ClusterLost", "ChangeNotApplied"})
    void aFaultComesBeforeWhatWaitsForAChoice(String waiting) {
        var report = new Report();
        report.add(Finding.pending(Aspect.DATABASE, "Restoring", "under way").in("acme-dev"));
        report.add(Finding.failed(Aspect.DATABASE, waiting, "choose").in("acme-test"));
        report.add(Finding.failed(Aspect.DATABASE, "RestoreFailed", "no backup").in("acme-prod"));

        StatusCondition ready = report.status(new Tenant(), Instant.EPOCH)
                .condition("DatabaseReady")
                .orElseThrow();

        assertThat(ready.reason()).isEqualTo("RestoreFailed");
        assertThat(ready.message()).isEqualTo("acme-prod: no backup | acme-test: choose | acme-dev: under way");
    }
}
