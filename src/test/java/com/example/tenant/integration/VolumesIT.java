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

    @Test
    void aFillingVolumeGrowsAndTheIdleSlotIsNamed() throws IOException {
        byte[] metrics = """
            cnpg_pg_database_size_bytes{datname="app"} 1.5e+08
            cnpg_collector_pg_wal{value="size"} 7e+08
            cnpg_pg_replication_slots_active{database="app",slot_name="forgotten",slot_type="logical"} 0
            """.getBytes(StandardCharsets.UTF_8);
        // The port is fixed, so each run takes another loopback address.
        String address = "127.1." + ProcessHandle.current().pid() % 250 + ".1";
        HttpServer primary = HttpServer.create(new InetSocketAddress(address, Cnpg.METRICS_PORT), 0);
        primary.createContext("/metrics", exchange -> {
            exchange.sendResponseHeaders(200, metrics.length);
            exchange.getResponseBody().write(metrics);
            exchange.close();
        });
        primary.start();
        try {
            tenant.withClass("storage: {autoGrow: {limit: 5Gi}}");
            activeWithAClaimThatCanGrow();
            patchStatus(
                    "clusters.postgresql.cnpg.io",
                    "db",
                    "{instancesReportedState: {db-1: {isPrimary: true, ip: " + address + "}}}");

            awaitSize("1536Mi");
            tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
            Eventually.holds(() -> assertThat(tenant.events())
                    .anyMatch(event -> event.getReason().equals("VolumeGrown")
                            && event.getMessage().contains("slot forgotten")));
        } finally {
            primary.stop(0);
        }
    }
}
