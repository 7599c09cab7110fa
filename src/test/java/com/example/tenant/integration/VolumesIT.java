package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** Volumes that fill. */
class VolumesIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    private void patchStatus(String kind, String name, String status) {
        rig.kubectl()
                .run(
                        "patch",
                        kind,
                        name,
                        "-n",
                        tenant.namespace(),
                        "--subresource=status",
                        "--type=merge",
                        "-p",
                        "status: " + status);
    }

    /** The API server resizes only a bound claim, of a class that allows it. */
    private void activeWithAClaimThatCanGrow() {
        rig.kubectl()
                .apply(
                        "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, provisioner: none, allowVolumeExpansion: true}"
                                .formatted(tenant.name));
        tenant.active();
        rig.kubectl()
                .run(
                        "patch",
                        "pvc",
                        "db-1",
                        "-n",
                        tenant.namespace(),
                        "-p",
                        "spec: {storageClassName: " + tenant.name + "}");
        patchStatus("pvc", "db-1", "{phase: Bound}");
    }

    private void awaitSize(String size) {
        Eventually.holds(() -> {
            assertThat(tenant.child(PersistentVolumeClaim.class, "db-1")
                            .get()
                            .getSpec()
                            .getResources()
                            .getRequests())
                    .containsEntry("storage", new Quantity(size));
            assertThat(tenant.cluster().getSpec().getStorage().getSize()).isEqualTo(size);
        });
    }

    @Test
    void aLargerSizeReachesTheClaimOfAStoppedDatabase() {
        activeWithAClaimThatCanGrow();
        rig.cnpg().fail(tenant.namespace(), Fault.ARCHIVING_FAILS, Fault.DISK_FULL);
        assertThat(tenant.await("DatabaseReady", "DiskFull"))
                .contains("its archiving to " + tenant.archiveName(0) + " fails");

        tenant.withClass("{storage: {size: 2Gi}, maintenance: {window: '0 0 29 2 *'}}")
                .applyClass();
        awaitSize("2Gi");
    }

    /** Serves the primary's metrics while {@code body} runs. The port is fixed, so each test has an address of its own. */
    private void withMetrics(int host, String text, Runnable body) throws IOException {
        byte[] metrics = text.getBytes(StandardCharsets.UTF_8);
        String address = "127.1." + ProcessHandle.current().pid() % 250 + "." + host;
        HttpServer primary = HttpServer.create(new InetSocketAddress(address, Cnpg.METRICS_PORT), 0);
        primary.createContext("/metrics", exchange -> {
            exchange.sendResponseHeaders(200, metrics.length);
            exchange.getResponseBody().write(metrics);
            exchange.close();
        });
        primary.start();
        try {
            patchStatus(
                    "clusters.postgresql.cnpg.io",
                    "db",
                    "{instancesReportedState: {db-1: {isPrimary: true, ip: " + address + "}}}");
            body.run();
        } finally {
            primary.stop(0);
        }
    }

    @Test
    void aFillingVolumeGrowsAndTheIdleSlotIsNamed() throws IOException {
        tenant.withClass("storage: {autoGrow: {limit: 5Gi}}");
        activeWithAClaimThatCanGrow();
        String metrics = """
                cnpg_pg_database_size_bytes{datname="app"} 1.5e+08
                cnpg_collector_pg_wal{value="size"} 7e+08
                cnpg_pg_replication_slots_active{database="app",slot_name="forgotten",slot_type="logical"} 0
                """;
        withMetrics(1, metrics, () -> {
            awaitSize("1536Mi");
            tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
            Eventually.holds(() -> assertThat(tenant.events())
                    .anyMatch(event -> event.getReason().equals("VolumeGrown")
                            && event.getMessage().contains("slot forgotten")));
        });
    }

    @Test
    void aSizeThatTheDataDoesNotFitIsRefusedBeforeAnythingStops() throws IOException {
        tenant.withClass("storage: {size: 4Gi}").active();
        String metrics = """
                cnpg_pg_database_size_bytes{datname="app"} 1.0e+09
                cnpg_collector_pg_wal{value="size"} 1.0e+08
                """;
        withMetrics(
                2,
                metrics,
                () -> assertThat(tenant.with("postgres: {storage: {size: 1Gi}, approve: {size: 1Gi}}")
                                .apply()
                                .await("UpToDate", "OperationFailed"))
                        .contains("untouched", "more than 90% of 1Gi"));
        assertThat(tenant.operations().get(0).getStatus().scratchNamespace()).isNull();
        assertThat(tenant.cluster().getSpec().getStorage().getSize()).isEqualTo("4Gi");
    }
}
