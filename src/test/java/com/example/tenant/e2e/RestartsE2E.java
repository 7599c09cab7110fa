package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a restart costs the clients. Other databases on the node would add to it, so each case runs alone. */
@Isolated
class RestartsE2E {
    /** One session stays open, as a pool's does, while another client writes five times a second. */
    private static final String CLIENTS = """
        export PGCONNECT_TIMEOUT=2 PGHOST=db-rw PGUSER=app PGDATABASE=app PGPASSWORD=%s
        while :; do psql -c 'select pg_sleep(3600)'; sleep 1; done &
        while :; do psql -qc 'insert into beats default values'; sleep 0.2; done
        """;

    private final RealCluster cluster = RealCluster.connect();
    private final Sample tenant = Sample.on(cluster);

    @AfterEach
    void cleanUp() {
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({"2, 15", "1, 45"})
    void aNewMemoryLimitKeepsWritersOutBriefly(int instances, double mostSeconds) {
        tenant.storingIn(cluster.bucket(tenant.name))
                .withClass("{instances: %d, pooler: {instances: 1}, rollout: {soak: 5s}}", instances)
                .active();
        tenant.sql("create table beats (at timestamptz default clock_timestamp())");
        Workbench.startPod(
                cluster.kubectl(),
                tenant.namespace(),
                cluster.image(),
                CLIENTS.formatted(tenant.secret("default", "db-app").get("password")));
        Eventually.holds(
                () -> assertThat(tenant.sql("select count(*) > 10 from beats")).containsExactly("t"));

        tenant.withClass("resources: {limits: {memory: 700Mi}}").applyClass().await("UpToDate", "Restarting");
        Eventually.holds(() -> assertThat(tenant.condition("UpToDate")).isEqualTo("True"));
        Eventually.holds(() -> assertThat(tenant.sql(
                        "select max(at) > pg_postmaster_start_time() and max(at) > now() - interval '1s' from beats"))
                .containsExactly("t"));

        double outage = Double.parseDouble(tenant.sql(
                        "select extract(epoch from max(gap)) from (select at - lag(at) over (order by at) as gap from beats) as gaps")
                .get(0));
        System.out.println("With " + instances + " instances, nothing was written for " + outage + " s.");
        assertThat(tenant.child(Pod.class, "db-1")
                        .get()
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .getResources()
                        .getLimits())
                .containsEntry("memory", new Quantity("700Mi"));
        assertThat(outage).isLessThanOrEqualTo(mostSeconds);
    }
}
