package com.example.tenant.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SummariesTest {
    private static final String MARCH = "2026-03-01T00:00:00Z";
    private static final String APRIL = "2026-04-01T00:00:00Z";

    private static TenantStatus.Summary ofDatabases(String... databases) {
        return Summaries.of(
                Stream.of(databases)
                        .map(text -> Json.as(Sample.yaml(text), TenantStatus.DatabaseInfo.class))
                        .toList(),
                List.of());
    }

    private static String backedUp(String time) {
        return "{archive: a, lastGoodBackup: {stoppedAt: '%s'}}".formatted(time);
    }

    private static String drilled(boolean passed, String time) {
        return "lastDrill: {passed: %s, finishedAt: '%s'}".formatted(passed, time);
    }

    @Test
    void theOldestBackupCountsAndAnEphemeralDatabaseNeedsNone() {
        assertThat(ofDatabases(backedUp(APRIL), backedUp(MARCH), "environment: preview"))
                .isEqualTo(new TenantStatus.Summary(3, MARCH, null, null, null, null));
    }

    @Test
    void oneBackupDoesNotHideADatabaseWithoutAny() {
        assertThat(ofDatabases(backedUp(APRIL), "archive: b").lastBackupAt()).isNull();
    }

    @Test
    void aFailedDrillComesBeforeAnOlderOneThatPassed() {
        assertThat(ofDatabases(drilled(true, MARCH), drilled(false, APRIL)))
                .isEqualTo(new TenantStatus.Summary(2, null, false, APRIL, null, null));
        assertThat(ofDatabases(drilled(true, APRIL), drilled(true, MARCH)))
                .isEqualTo(new TenantStatus.Summary(2, null, true, MARCH, null, null));
    }

    @Test
    void aBlockedDeletionIsTheWorstProblem() {
        List<StatusCondition> conditions = Stream.of(
                        "{type: Ready, status: 'False', reason: Summary, message: all}",
                        "{type: BackupHealthy, status: 'False', reason: BackupFailed, message: denied}",
                        "{type: DeletionBlocked, status: 'True', reason: NoBackup, message: none counts}")
                .map(text -> Json.as(Sample.yaml(text), StatusCondition.class))
                .toList();

        assertThat(Summaries.of(List.of(), conditions).problem()).isEqualTo("NoBackup: none counts");
        assertThat(Summaries.of(List.of(), conditions.subList(0, 2)).problem()).isEqualTo("BackupFailed: denied");
    }
}
