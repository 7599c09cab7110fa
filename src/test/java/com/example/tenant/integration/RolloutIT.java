package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** When a change may restart a database. */
class RolloutIT {
    private static final String MEMORY = "resources: {limits: {memory: 700Mi}}";
    private static final String NEVER = "maintenance: {window: '0 0 29 2 *', duration: 1s}";

    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig).withClass("rollout: {soak: 1s}");

    private boolean hasMemory(String environment) {
        return Json.tree(tenant.cluster(environment).getSpec())
                .at("/resources/limits/memory")
                .asText()
                .equals("700Mi");
    }

    private Plugin plugin(String input, String... arguments) {
        return Plugin.on(rig.kubectl(), input, arguments);
    }

    @Test
    void aClassWaitsForTheWindowWithWhatRestartsAndNothingElse() {
        tenant.withClass(NEVER)
                .active()
                .withClass(MEMORY)
                .withClass("parameters: {work_mem: 8MB}")
                .applyClass();

        assertThat(tenant.await("UpToDate", "AwaitingWindow")).contains("resources", "-02-29T00:00:00Z");
        assertThat(tenant.cluster().getSpec().getPostgresql().getParameters()).containsEntry("work_mem", "8MB");
        assertThat(hasMemory("default")).isFalse();
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE).delete().awaitGone();
    }

    @Test
    void aTenantsOwnEditWaitsOnlyForItsWindow() {
        tenant.withClass("rollout: {paused: true}")
                .with("postgres: {%s}", NEVER)
                .active();
        tenant.with("postgres: {%s}", MEMORY).apply().await("UpToDate", "AwaitingWindow");
        assertThat(hasMemory("default")).isFalse();

        tenant.with("postgres: {maintenance: null}").apply();
        Eventually.holds(() -> assertThat(hasMemory("default")).isTrue());
    }

    @Test
    void aHigherWaveWaitsForTheLowerAndAPauseHoldsBoth() {
        tenant.withClass("rollout: {maxConcurrent: 2}")
                .with("environments: [{name: prod, postgres: {maintenance: {wave: 1}}}, {name: dev}]")
                .active();
        plugin("", "rollout", "pause", tenant.name).succeeded();
        tenant.withClass(MEMORY).withClass("rollout: {soak: 1h}").applyClass();
        Eventually.holds(
                () -> assertThat(plugin("", "rollout", "status", tenant.name).succeeded())
                        .contains("Paused; 0 updated, 0 changing, 2 waiting", "AwaitingTurn"));

        plugin("", "rollout", "resume", tenant.name).succeeded();
        Eventually.holds(
                () -> assertThat(plugin("", "rollout", "status", tenant.name).succeeded())
                        .contains("Progressing; 0 updated, 1 changing, 1 waiting"));
        assertThat(List.of(hasMemory("dev"), hasMemory("prod"))).containsExactly(true, false);

        tenant.withClass("rollout: {soak: 1s}").applyClass();
        Eventually.holds(() -> assertThat(hasMemory("prod")).isTrue());
    }

    @Test
    void aNewSidecarTakesItsTurnEvenWhileArchivingFails() {
        tenant.withClass("rollout: {paused: true}").active();
        rig.cnpg().fail(tenant.namespace(), Fault.ARCHIVING_FAILS);
        tenant.await("BackupHealthy", "ArchivingFailing");

        assertThat(tenant.withClass("sidecarResources: {requests: {cpu: 20m}}")
                        .applyClass()
                        .await("UpToDate", "AwaitingTurn"))
                .contains("sidecar");
        assertThat(Json.write(tenant.all(ObjectStore.class).get(0).getSpec())).doesNotContain("20m");

        tenant.withClass("rollout: {paused: false}").applyClass();
        Eventually.holds(
                () -> assertThat(Json.write(tenant.all(ObjectStore.class).get(0).getSpec()))
                        .contains("20m"));
    }

    @Test
    void aRestartWaitsForABackup() {
        tenant.active();
        rig.cnpg().fail(tenant.namespace(), Fault.ARCHIVING_FAILS);
        tenant.await("BackupHealthy", "ArchivingFailing");
        tenant.withClass(MEMORY).applyClass().await("UpToDate", "AwaitingBackup");
        assertThat(hasMemory("default")).isFalse();
    }

    @Test
    void diffNamesWhatWouldRestartAndChangesNothing() {
        tenant.active();
        ObjectNode draft = Json.tree(
                rig.admin().resources(PostgresClass.class).withName(tenant.name).get());
        assertThat(plugin(
                                Json.merge(draft, Sample.yaml("spec: {parameters: {work_mem: 8MB}}"))
                                        .toString(),
                                "diff",
                                "-f",
                                "-")
                        .succeeded())
                .contains("No database restarts");

        Plugin diff =
                plugin(Json.merge(draft, Sample.yaml("spec: {" + MEMORY + "}")).toString(), "diff", "-f", "-");

        assertThat(diff.status()).isEqualTo(1);
        assertThat(diff.out()).contains(tenant.name, "resources", "in its turn, wave 0");
        assertThat(hasMemory("default")).isFalse();
    }

    @Test
    void restartsAreShortAndOnlyAnEvictableInstanceLetsANodeDrain() {
        tenant.with(
                        "environments: [{name: one}, {name: two, postgres: {instances: 2}}, {name: free, postgres: {evictable: true}}]")
                .active();
        assertThat(Stream.of("one", "two", "free")
                        .map(name -> Json.tree(tenant.cluster(name).getSpec())))
                .extracting(
                        spec -> spec.path("primaryUpdateMethod").asText().equals("switchover"),
                        spec -> spec.path("enablePDB").asBoolean(true),
                        spec -> spec.path("smartShutdownTimeout").asInt())
                .containsExactly(tuple(false, true, 5), tuple(true, true, 5), tuple(false, false, 5));
    }
}
