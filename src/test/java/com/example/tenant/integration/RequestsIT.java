package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.rig.Wiretap;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The counts of requests that do not depend on the clock. */
class RequestsIT {
    /** Each inspection is one write, which InspectionIT counts. These stores do not exist, so theirs would be tried again within seconds. */
    private static final Map<String, String> NO_SECOND_LOOK = Map.of("BACKUP_RETRY", "1h");

    @Test
    void aTenantCostsFewRequestsAndNoneAtRestOrAfterARestart() {
        List<String> requests = new CopyOnWriteArrayList<>();
        try (var rig = Rig.withoutOperator();
                var tap = new Wiretap(rig.asOperator(), (method, uri) -> {
                    if (!String.valueOf(uri.getQuery()).contains("watch=true")) {
                        requests.add(method + " " + uri.getPath());
                    }
                    return Wiretap.Fate.SENT;
                })) {
            rig.startOperator(NO_SECOND_LOOK, tap);
            requests.clear();
            Sample plain = Sample.on(rig)
                    .with("{adminUsers: [lead], environments: [{name: default}, {name: b}, {name: c}]}")
                    .active();
            long created = requests.stream()
                    .filter(request -> request.startsWith("POST") && !request.endsWith("/events"))
                    .count();
            assertThat(created).isEqualTo(3 * 15);
            assertThat(requests).hasSizeLessThanOrEqualTo((int) (created * 1.6));

            ObjectNode full = (ObjectNode)
                    Sample.yaml(Unchecked.get(() -> Files.readString(Path.of("examples/tenant-full.yaml"))))
                            .path("spec");
            Sample large = Sample.on(rig)
                    .with("%s", full.without("namespacePrefix"))
                    .with(
                            "{resourceQuota: {hard: {limits.cpu: 20000m, requests.memory: 20480Mi}}, limitRange: {limits: [{type: Container, max: {cpu: 4000m, memory: 8Gi}}]}}")
                    .active();
            Stream.of(plain, large).forEach(RequestsIT::awaitFirstBackupsAndInspections);
            requests.clear();
            // Each pass does all that has come due, so these stand for nine minutes at rest.
            for (int i = 0; i < 3; i++) {
                rig.operator().clock().advance(Duration.ofMinutes(3));
                for (Sample tenant : List.of(plain, large)) {
                    double before = Double.parseDouble(reconciles(rig));
                    rig.kubectl().run("annotate", "--overwrite", "tenant", tenant.name, "pass=" + i);
                    Eventually.holds(() ->
                            assertThat(Double.parseDouble(reconciles(rig))).isGreaterThan(before));
                }
            }
            assertThat(requests).isEmpty();
            // The last annotation may still cause a pass. If the churn caused passes, it would do so in every round.
            var churn = new AtomicInteger();
            Eventually.holds(() -> {
                String before = reconciles(rig);
                for (int i = 0; i < 5; i++) {
                    int n = churn.incrementAndGet();
                    rig.kubectl().run("create", "configmap", "churn" + n, "-n", plain.namespace());
                    rig.admin()
                            .resource(plain.cluster())
                            .subresource("status")
                            .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"status\": {\"jobCount\": " + n + "}}");
                }
                Eventually.keepsHolding(
                        Duration.ofSeconds(2), () -> assertThat(reconciles(rig)).isEqualTo(before));
            });
            assertThat(requests).isEmpty();

            rig.stopOperator();
            rig.startOperator(NO_SECOND_LOOK, tap);
            Eventually.holds(
                    () -> assertThat(Double.parseDouble(reconciles(rig))).isGreaterThanOrEqualTo(2));
            assertThat(requests).isNotEmpty().allMatch(request -> request.startsWith("GET"));
        }
    }

    @Test
    void aDeletionReadsOnlyWhatBearsOnItsNextStep() {
        List<String> requests = new CopyOnWriteArrayList<>();
        try (var rig = Rig.withoutOperator();
                var tap = new Wiretap(rig.asOperator(), (method, uri) -> {
                    if (!String.valueOf(uri.getQuery()).contains("watch=true")) {
                        requests.add(method + " " + uri.getPath());
                    }
                    return Wiretap.Fate.SENT;
                })) {
            rig.startOperator(NO_SECOND_LOOK, tap);
            Sample tenant = Sample.on(rig).active();
            Eventually.holds(() -> assertThat(tenant.status().postgres().get(0).lastGoodBackup())
                    .isNotNull());
            requests.clear();

            tenant.delete().awaitGone();

            assertThat(requests).noneMatch(request -> request.endsWith("/services") || request.endsWith("/ingresses"));
            assertThat(requests.stream().takeWhile(request -> !request.startsWith("DELETE")))
                    .anyMatch(request -> request.endsWith("/pods"))
                    .noneMatch(request -> request.endsWith("/poolers"));
            assertThat(requests.stream().dropWhile(request -> !request.startsWith("DELETE")))
                    .anyMatch(request -> request.endsWith("/poolers"));
        }
    }

    @Test
    void oneWriteRecordsBothTheClusterAndTheInstallationInANewArchive() {
        List<ArchiveSpec> versions = new CopyOnWriteArrayList<>();
        try (var rig = Rig.withoutOperator();
                var watch = rig.admin().resources(TenantArchive.class).inform()) {
            watch.addEventHandler(new ResourceEventHandler<>() {
                @Override
                public void onAdd(TenantArchive archive) {}

                @Override
                public void onUpdate(TenantArchive before, TenantArchive after) {
                    versions.add(after.getSpec());
                }

                @Override
                public void onDelete(TenantArchive archive, boolean stateUnknown) {}
            });
            rig.startOperator(NO_SECOND_LOOK);
            Sample.on(rig).active();

            Eventually.holds(() -> assertThat(versions).isNotEmpty());
            assertThat(versions.get(0).clusterUID()).isNotNull();
            assertThat(versions.get(0).installation())
                    .isEqualTo(rig.admin()
                            .namespaces()
                            .withName("kube-system")
                            .get()
                            .getMetadata()
                            .getUid());
        }
    }

    private static String reconciles(Rig rig) {
        return rig.get("/metrics")
                .lines()
                .filter(line -> line.startsWith("tenant_reconcile_total "))
                .findFirst()
                .orElseThrow()
                .split(" ")[1];
    }

    private static void awaitFirstBackupsAndInspections(Sample tenant) {
        Eventually.holds(() -> assertThat(tenant.status().postgres())
                .allMatch(database -> database.archive() == null || database.lastGoodBackup() != null));
        Eventually.holds(() -> assertThat(tenant.archives())
                .allMatch(archive -> archive.getStatus().inspection() != null
                        && archive.getStatus().inspection().expectedBackupID() != null));
        tenant.awaitAnotherPass();
    }
}
