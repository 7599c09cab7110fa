package com.example.tenant.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.SpecChange;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Json;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartTimingTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final MaintenanceSettings WANTED =
            Specs.database(Specs.STORE + ", imageName: 'pg:17.2'", "").maintenance();
    private static final RolloutRecord OLD = RolloutRecord.upToDate(
            Specs.database(Specs.STORE + ", imageName: 'pg:17.1'", "").maintenance());
    private static final List<SpecChange> IMAGE = SpecChange.in(Sample.yaml("imageName: 'pg:17.2'"), Json.object());
    private static final List<SpecChange> SIDECAR =
            SpecChange.in(Sample.yaml("instanceSidecarConfiguration: {x: 1}"), Json.object());

    private static ClusterFacts cluster(int ready) {
        return ClusterFacts.of(Specs.of(
                Cluster.class,
                "{metadata: {name: db, namespace: a, uid: u, resourceVersion: '1', creationTimestamp: '%s'}, spec: {instances: 2}, status: {phase: Cluster in healthy state, currentPrimary: db-1, readyInstances: %d}}"
                        .formatted(NOW, ready)));
    }

    @ParameterizedTest
    @CsvSource({
        "2, true, true, false, true, AWAITING_WINDOW",
        "2, false, false, false, true, AWAITING_BACKUP",
        "1, false, true, false, true, AWAITING_INSTANCES",
        "2, false, true, true, true, LEAVING",
        "2, false, true, false, false, AWAITING_TURN"
    })
    void aClassChangeWaitsAndTakesNoSlot(
            int ready, boolean closed, boolean backedUp, boolean leaving, boolean slotIsFree, Reason reason) {
        var taken = new AtomicBoolean();
        var decision = new RestartTiming(
                        List.of(),
                        IMAGE,
                        cluster(ready),
                        OLD,
                        true,
                        closed ? NOW.plusSeconds(60) : null,
                        backedUp,
                        false)
                .decide(WANTED, leaving, () -> slotIsFree && !taken.getAndSet(true), NOW);
        assertThat(decision.waits()).extracting(Finding::reason).containsExactly(reason);
        assertThat(decision.write()).isEqualTo(new StagedWrite(IMAGE, false, Map.of(MetadataKeys.ROLLOUT, OLD.text())));
        assertThat(taken).isFalse();
    }

    @Test
    void anAdmittedChangeIsRecordedWithItsRestartToken() {
        var decision = new RestartTiming(List.of(), IMAGE, cluster(2), OLD, false, null, true, false)
                .decide(WANTED, false, () -> true, NOW);
        assertThat(decision.write())
                .isEqualTo(new StagedWrite(
                        List.of(),
                        false,
                        Map.of(
                                MetadataKeys.ROLLOUT,
                                RolloutRecord.upToDate(WANTED)
                                        .withChangedAt(NOW.toString())
                                        .text(),
                                Cnpg.RESTARTED_AT,
                                NOW.toString())));
    }

    @Test
    void aDatabaseThatHasNotComeBackGetsTheNextChangeAtOnce() {
        var decision = new RestartTiming(
                        List.of(),
                        IMAGE,
                        cluster(0),
                        OLD.withChangedAt("earlier"),
                        true,
                        NOW.plusSeconds(60),
                        false,
                        false)
                .decide(WANTED, false, () -> false, NOW);
        assertThat(decision.waits()).isEmpty();
        assertThat(decision.write().annotations().get(MetadataKeys.ROLLOUT)).contains("\"mends\":\"earlier\"");
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, false"})
    void aSidecarChangeWaitsForTheWindowUnlessBackupsAreMissing(boolean backedUp, boolean deferred) {
        var decision = new RestartTiming(
                        SIDECAR, List.of(), cluster(2), OLD, true, NOW.plusSeconds(60), backedUp, false)
                .decide(WANTED, false, () -> false, NOW);
        assertThat(decision.write().defersSidecar()).isEqualTo(deferred);
    }

    @Test
    void aRestartIsOverOnlyAfterTheSoakTime() {
        Duration soak = Duration.ofMinutes(1);
        RolloutRecord back = OLD.withChangedAt("token").withMends("earlier").back(soak, NOW);
        assertThat(back.back(soak, NOW.plusSeconds(59)))
                .isEqualTo(OLD.withChangedAt("token").withBackAt(NOW.toString()));
        assertThat(back.back(soak, NOW.plusSeconds(60))).isEqualTo(OLD);
    }
}
