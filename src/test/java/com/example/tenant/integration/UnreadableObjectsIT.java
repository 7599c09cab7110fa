package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Expiry;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Storage;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Objects that an earlier release let in, or a later one wrote, and watches that die. */
class UnreadableObjectsIT {
    private static final long HUGE = 9_999_999_999L;

    private static void overwrite(Rig rig, String kind, String name, String spec) {
        ObjectNode stored = Json.merge(
                Json.read(rig.kubectl().run("get", kind, name, "-o", "json"), ObjectNode.class),
                Sample.yaml("spec: " + spec));
        stored.withObjectProperty("metadata")
                .put("generation", stored.at("/metadata/generation").asLong() + 1)
                .remove("resourceVersion");
        rig.plane().store(stored);
    }

    @Test
    void anUnreadableObjectHarmsOnlyItselfAndCanBeMendedAndDeleted() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            List<Sample> all = Stream.generate(
                            () -> Sample.on(rig).with("adminUsers: [goes]").apply())
                    .limit(5)
                    .toList();
            all.forEach(tenant -> tenant.awaitPhase(TenantStatus.Phase.ACTIVE));
            Sample mended = all.get(0);
            Sample deleted = all.get(1);
            Sample ofClass = all.get(2);
            Sample ofNewerRelease = all.get(3);
            Sample ofArchive = all.get(4);
            Stream.of(mended, deleted)
                    .forEach(tenant -> overwrite(
                            rig,
                            "tenant",
                            tenant.name,
                            "{adminUsers: [], postgres: {roles: [{name: r, connectionLimit: " + HUGE + "}]}}"));
            overwrite(
                    rig, "postgresclass", ofClass.name, "{backup: {objectStore: {wal: {maxParallel: " + HUGE + "}}}}");
            overwrite(rig, "tenant", ofNewerRelease.name, "{deletion: {policy: Archive}}");
            overwrite(rig, "tenantarchive", ofArchive.archiveName(0), "{method: tape}");

            assertThat(mended.await("DatabaseReady", "Unreadable"))
                    .contains("spec.postgres.roles[0].connectionLimit", "2147483647");
            assertThat(mended.subjects("default")).isEmpty();
            assertThat(ofClass.await("DatabaseReady", "Unreadable"))
                    .contains("PostgresClass " + ofClass.name, "maxParallel");
            assertThat(ofNewerRelease.await("Ready", "Unreadable")).contains("spec.deletion.policy");
            assertThat(ofArchive.await("DatabaseReady", "Unreadable")).contains("TenantArchive", "spec.method");

            rig.stopOperator();
            rig.startOperator(Map.of());
            Sample.on(rig).active();
            Stream.of(ofNewerRelease, ofArchive).forEach(Sample::delete);
            Plugin.on(rig.kubectl(), "", "delete", deleted.name, "--yes").succeeded();
            assertThat(deleted.newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
            ofArchive.awaitBlocked("EvidenceUnavailable");
            assertThat(deleted.editArchive(0, "{eraseAfter: '2020-01-01T00:00:00Z'}")
                            .awaitExpiry(0, Expiry.Reason.EVIDENCE_UNAVAILABLE)
                            .message())
                    .as("the unreadable archive could name the same files")
                    .contains(ofArchive.name, "spec.method");
            Stream.of(ofNewerRelease, ofArchive).forEach(Sample::assertVolumeSurvives);
            Plugin export = Plugin.on(rig.kubectl(), "", "archive", "export");
            export.failedWith("spec.method");
            assertThat(export.out()).contains(deleted.archiveName(0));

            mended.with("postgres: {roles: [{name: r, connectionLimit: 9}]}").active();
            ofClass.withClass("backup: {objectStore: {wal: {maxParallel: 2}}}").active();
        }
    }

    @Test
    void aStoredTenantThatBreaksTodaysRulesIsAppliedWithoutThoseEntriesAndCanBeDeleted() {
        Rig rig = Rig.shared();
        Sample tenant = Sample.on(rig).active();
        overwrite(
                rig,
                "tenant",
                tenant.name,
                "{postgres: {parameters: {shared_preload_libraries: x, work_mem: 8MB}}, resourceQuota: {hard: {cpus: 1}}, networkPolicy: {allowFrom: [{from: [{ipBlock: {cidr: 10.0.0.1}}]}]}}");
        Map.of("DatabaseReady", "shared_preload_libraries", "QuotaApplied", "cpus", "NetworkPolicyApplied", "10.0.0.1")
                .forEach((condition, entry) ->
                        assertThat(tenant.await(condition, "EntryRefused")).contains(entry));
        assertThat(tenant.cluster().getSpec().getPostgresql().getParameters()).containsOnlyKeys("work_mem");
        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
    }

    @Test
    void aDeadWatchFailsTheReadinessProbe() {
        try (var rig = new Rig(new ControlPlane(), new Storage())) {
            rig.startOperator(Map.of());
            assertThat(rig.get("/readyz")).isEqualTo("ok\n");
            rig.kubectl().run("delete", "clusterrolebinding", "tenant-operator");
            rig.plane().restartApiServer();
            Eventually.holds(() -> {
                rig.operator().clock().advance(Duration.ofSeconds(5));
                assertThatThrownBy(() -> rig.get("/readyz")).hasMessageContaining("503");
            });
            rig.kubectl().installWithoutDeployment();
            Eventually.holds(() -> assertThat(rig.get("/readyz")).isEqualTo("ok\n"));
        }
    }
}
