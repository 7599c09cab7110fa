package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.scenario.Scenario;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How long a rewind keeps clients out. It runs only when named, where the Services' addresses can be reached: docs/performance.md has the command. */
@Isolated
class SwitchTimings {
    private static final String SIZE = "select pg_database_size(current_database()) >> 20";

    private final RealCluster cluster = RealCluster.connect();

    @AfterEach
    void cleanUp() {
        cluster.close();
    }

    private Sample database(String shape) {
        cluster.startWorker();
        Sample tenant = Sample.on(cluster);
        tenant.storingIn(cluster.bucket(tenant.name))
                .withClass("storage: {size: 5Gi}")
                .withClass(shape)
                .active()
                .sql(Scenario.CREATE + "; create table notes (text text) with (fillfactor = 10)");
        return tenant;
    }

    @Test
    void atTwoSizes() {
        Sample tenant = database("instances: 1");
        for (int mebibytes : List.of(200, 2048)) {
            while (Integer.parseInt(tenant.sql(SIZE).get(0)) < mebibytes) {
                tenant.sql("insert into notes select repeat('x', 500) from generate_series(1, 12000)");
            }
            for (int run = 0; run < 2; run++) {
                rewind(tenant, mebibytes + " MiB");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"walStorage: {size: 1Gi}", "postgresql: {synchronous: {method: any, number: 1}}"})
    void afterAFailover(String overlay) {
        Sample tenant = database("{instances: 2, clusterOverlay: {" + overlay + "}}");
        cluster.kubectl().run("delete", "pod", "-n", tenant.namespace(), "db-1");
        Eventually.holds(() -> assertThat(ClusterFacts.of(tenant.cluster()))
                .matches(facts -> "db-2".equals(facts.primary()) && facts.readyInstances() == 2));
        rewind(tenant, overlay);
    }

    @Test
    void throughAPooler() {
        rewind(database("pooler: {pgbouncer: {poolMode: transaction}, resources: {requests: {cpu: 10m}}}"), "a pooler");
    }

    @Test
    void onEachCsiDriver() {
        List<String> drivers = cluster.admin().storage().v1().csiDrivers().list().getItems().stream()
                .map(driver -> driver.getMetadata().getName())
                .toList();
        List<StorageClass> classes = cluster.admin().storage().v1().storageClasses().list().getItems().stream()
                .filter(storage -> drivers.contains(storage.getProvisioner()))
                .toList();
        assumeFalse(classes.isEmpty(), "there is no CSI driver");
        classes.forEach(storage -> rewind(
                database("storage: {storageClass: " + storage.getMetadata().getName() + "}"),
                storage.getProvisioner()));
    }

    /** The writer comes in through the Service, as an application does. */
    private void rewind(Sample tenant, String what) {
        Map<String, String> login = tenant.awaitPhase(TenantStatus.Phase.ACTIVE).secret("default", "db-app");
        List<Object> identity = tenant.identity();
        String address = tenant.child(Service.class, login.get("host").split("\\.")[0])
                .require()
                .getSpec()
                .getClusterIP();
        var writes = new Writes(
                () -> DriverManager.getConnection(
                        "jdbc:postgresql://" + address + "/app?connectTimeout=1", "app", login.get("password")),
                0.1);
        try (writes) {
            writes.awaitMore();
            String mistake = tenant.sql("with changed as (delete from rows) select txid_current()")
                    .get(0);
            Instant start = Instant.now();
            Plugin.on(cluster.kubectl(), "", "restore", tenant.name, "--before-transaction", mistake, "--yes")
                    .succeeded();
            writes.awaitMore();
            DatabaseOperation.State state =
                    tenant.operations().get(tenant.operations().size() - 1).getStatus();
            System.out.printf(
                    "%s: the rewind took %d s; the writer was out for %.1f s and failed %d times; stop %.1f s, switch and start %.1f s%n",
                    what,
                    Duration.between(start, Instant.now()).toSeconds(),
                    writes.longestGap().toMillis() / 1000.0,
                    writes.failures(),
                    seconds(state.stoppedAt(), state.switchedAt()),
                    seconds(state.switchedAt(), state.servingAt()));
        }
        assertThat(tenant.identity()).isEqualTo(identity);
        // The next measurement must not share the machine with the test restore of this one's old archive.
        tenant.awaitVerification(tenant.archives().size() - 2, Verification.Phase.PASSED);
    }

    private static double seconds(String from, String to) {
        return Duration.between(Instant.parse(from), Instant.parse(to)).toMillis() / 1000.0;
    }
}
