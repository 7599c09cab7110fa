package com.example.tenant.removal.execute;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GatePatchesTest {
    private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
    private static final String TUNED =
            "{smartShutdownTimeout: 180, primaryUpdateStrategy: supervised, primaryUpdateMethod: switchover, future: kept, postgresql: {pg_hba: [hostssl app app all cert], parameters: {max_logical_replication_workers: '4', work_mem: 8MB}}}";

    private static Cluster cluster(String hibernation, String spec) {
        return Specs.of(
                Cluster.class,
                "{metadata: {name: db, uid: u, generation: 7, resourceVersion: '1', creationTimestamp: '%s', annotations: {cnpg.io/hibernation: '%s'}}, spec: %s}"
                        .formatted(NOW, hibernation, spec));
    }

    /** As the API server applies a merge patch. */
    private static Cluster patched(Cluster cluster, ObjectNode patch) {
        Cluster after = Json.as(Sample.withoutNulls(Json.merge(cluster, patch)), Cluster.class);
        if (!Json.tree(after.getSpec()).equals(Json.tree(cluster.getSpec()))) {
            after.getMetadata().setGeneration(cluster.getMetadata().getGeneration() + 1);
        }
        return after;
    }

    private static void assertAsBefore(Cluster after, Cluster before) {
        assertThat((Object) Json.tree(after.getSpec())).isEqualTo(Json.tree(before.getSpec()));
        assertThat(after.getMetadata().getAnnotations())
                .isEqualTo(before.getMetadata().getAnnotations());
    }

    @Test
    void aShutOutRejectsEveryoneFirstStopsSubscriptionsAndRestartsWithoutWaitingForAPerson() {
        Cluster before = cluster("off", TUNED);

        Cluster after = patched(before, GatePatches.shutOut(before, List.of("pod"), NOW));

        assertThat(after.getSpec().getPostgresql().getPg_hba())
                .containsExactly("host all all all reject", "hostssl app app all cert");
        assertThat(after.getSpec().getAdditionalProperties()).containsEntry("primaryUpdateMethod", "restart");
        assertThat(after.getSpec().getPostgresql().getParameters())
                .isEqualTo(Map.of("max_logical_replication_workers", "0", "work_mem", "8MB"));
        assertThat(after.getSpec().getPrimaryUpdateStrategy()).isEqualTo("unsupervised");
        assertThat(after.getSpec().getSmartShutdownTimeout()).isEqualTo(5);
        ClusterFacts facts = ClusterFacts.of(after);
        assertThat(facts.gate().shutOut().token()).isEqualTo(facts.restartToken());
        assertThat(facts.gate().shutOut().formerPods()).containsExactly("pod");
        assertThat(facts.gate().shutOut().editedSince(facts)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {TUNED, "{smartShutdownTimeout: 5, postgresql: {parameters: {work_mem: 8MB}}}"})
    void callingOffLeavesTheClusterAsItWas(String spec) {
        Cluster before = cluster("off", spec);
        for (ObjectNode patch : List.of(GatePatches.shutOut(before, List.of(), NOW), GatePatches.stop(before, NOW))) {
            Cluster closed = patched(before, patch);
            ClusterFacts facts = ClusterFacts.of(closed);
            assertThat(facts.gate().shutOut().editedSince(facts)).isFalse();
            assertThat(facts.hibernated())
                    .isEqualTo(facts.gate().shutOut().stopped())
                    .isNotEqualTo(facts.rejectsClients());

            assertAsBefore(patched(closed, GatePatches.callOff(closed)), before);
        }
    }

    @Test
    void aLiftLetsClientsInKeepsOthersEditsAndLeavesAWokenDatabaseAwake() {
        Cluster asleep = cluster("on", TUNED);
        Cluster awake = patched(asleep, GatePatches.wake(asleep));
        Cluster closed = patched(awake, GatePatches.shutOut(awake, List.of(), NOW));
        Cluster edited = patched(closed, Sample.yaml("spec: {postgresql: {parameters: {work_mem: 16MB}}}"));
        var failure = new GateState.Failure(1, "at", "again", "BackupFailed", "cause");

        Cluster lifted = patched(edited, GatePatches.letClientsIn(edited, failure));

        assertThat(ClusterFacts.of(edited).gate().shutOut().editedSince(ClusterFacts.of(edited)))
                .isTrue();
        assertThat(ClusterFacts.of(lifted))
                .extracting(
                        ClusterFacts::rejectsClients,
                        ClusterFacts::hibernated,
                        ClusterFacts::restartToken,
                        ClusterFacts::gate)
                .containsExactly(false, false, null, new GateState(failure, null, true));
        assertAsBefore(patched(lifted, GatePatches.callOff(lifted)), cluster("on", TUNED.replace("8MB", "16MB")));
    }
}
