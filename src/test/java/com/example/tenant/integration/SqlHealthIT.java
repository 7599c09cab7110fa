package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What goes missing inside a server, as its metrics show it. */
class SqlHealthIT {
    private static final String ALL_THERE = """
            cnpg_tenant_database_open{name="postgres"} 1
            cnpg_tenant_database_open{name="app"} 1
            cnpg_tenant_role_login{name="postgres"} 1
            cnpg_tenant_role_login{name="app"} 1
            """;

    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);
    private volatile String metrics = ALL_THERE;

    @Test
    void aDroppedDatabaseAndARoleThatCannotLogInAreReportedAndListed() throws IOException {
        // The port is fixed, so each run takes another loopback address.
        String address = "127.2." + ProcessHandle.current().pid() % 250 + ".1";
        HttpServer primary = HttpServer.create(new InetSocketAddress(address, Cnpg.METRICS_PORT), 0);
        primary.createContext("/metrics", exchange -> {
            byte[] body = metrics.getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        primary.start();
        try {
            tenant.storingIn(rig.bucket(tenant.name)).active();
            rig.kubectl().run("label", "tenant", tenant.name, "only=" + tenant.name);
            rig.kubectl()
                    .run(
                            "patch",
                            "clusters.postgresql.cnpg.io",
                            "db",
                            "-n",
                            tenant.namespace(),
                            "--subresource=status",
                            "--type=merge",
                            "-p",
                            "status: {instancesReportedState: {db-1: {isPrimary: true, ip: " + address + "}}}");
            Supplier<Plugin> unhealthy =
                    () -> Plugin.on(rig.kubectl(), "", "list", "--unhealthy", "--selector", "only=" + tenant.name);

            metrics = ALL_THERE.replace("cnpg_tenant_role_login{name=\"app\"} 1", "");
            tenant.await("DatabaseReady", "RoleCannotLogIn");
            metrics = ALL_THERE.replace("open{name=\"app\"} 1", "open{name=\"app\"} 0");
            String cause = tenant.await("DatabaseReady", "DatabaseMissing");
            Eventually.holds(() -> assertThat(unhealthy.get())
                    .matches(listed -> listed.status() == 1
                            && listed.out().lines().count() == 2
                            && listed.out().contains(cause)));

            metrics = ALL_THERE;
            tenant.with("postgres: {hibernated: true}").active();
            Eventually.holds(() -> assertThat(unhealthy.get().succeeded()).doesNotContain(tenant.name));
            assertThat(Plugin.on(rig.kubectl(), "", "list", "-l", "only=" + tenant.name)
                            .succeeded())
                    .contains("1 (1 hibernated)");
        } finally {
            primary.stop(0);
        }
    }
}
