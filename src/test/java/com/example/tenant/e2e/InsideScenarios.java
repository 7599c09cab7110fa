package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Queries;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.ReplicationScenarios;
import com.example.tenant.scenario.UpgradeScenarios;
import io.fabric8.kubernetes.api.model.Event;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What takes the superuser's own statements, real metrics or a real pg_upgrade. */
interface InsideScenarios extends UpgradeScenarios {
    default String asSuperuser(Sample tenant, String environment, String database, String statement) {
        return platform()
                .kubectl()
                .run(
                        "exec",
                        "-n",
                        tenant.namespace(environment),
                        "db-1",
                        "-c",
                        "postgres",
                        "--",
                        "psql",
                        "-qAt",
                        database,
                        "-c",
                        statement)
                .strip();
    }

    @Test
    default void aDroppedDatabaseIsReportedAndACopyFromJustBeforeNamesATimeThatWorks() {
        Sample tenant = sample().with(
                        "postgres: {selfService: {copies: 2}, databases: [{name: app}, {name: shop, owner: app}]}")
                .active();
        asSuperuser(tenant, "default", "shop", "set role app; " + CREATE + "; insert into rows values (1)");
        tenant.sql(CREATE);
        String before = tenant.sql(
                        "select to_char(clock_timestamp() at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')")
                .get(0);
        tenant.sql("drop database shop");
        backUp(tenant, "default");

        String refusal = tenant.copy("late", "{targetTime: '%s'}", before).awaitCopy("late", "OutOfRange");
        assertThat(refusal).contains("DROP DATABASE", "Ask for the time ");
        tenant.copy("early", "{targetTime: '%s'}", refusal.replaceFirst(".*Ask for the time ([^,]+),.*", "$1"));
        assertThat(tenant.awaitCopy("early", "Ready")).doesNotContain("could not be checked");
        Map<String, String> secret = tenant.secret("default", "early-copy");
        secret.computeIfPresent("jdbc-uri", (key, uri) -> uri.replace("/app?", "/shop?"));
        Eventually.holds(() -> {
            try (Connection shop = tenant.connectWith(secret)) {
                assertThat(Queries.run(shop, ROWS)).containsExactly("1");
            }
        });
        assertThat(tenant.await("DatabaseReady", "DatabaseMissing")).contains("shop");
        assertThat(plugin("report", tenant.name).succeeded()).contains(tenant.namespace() + "/early: as at");
    }

    @Test
    default void aStalledSubscriptionAndTheRolesThatAClonesSourceMadeInSqlAreNamed() {
        Sample tenant = withRow(sample().with("environments: [%s]", ReplicationScenarios.PUBLISHER));
        asSuperuser(tenant, "default", "app", "create role analyst login password 'secret'");
        tenant.with(
                        "environments: [%s, {name: mirror, postgres: {restoreFrom: {environment: default}}}]",
                        ReplicationScenarios.PUBLISHER)
                .active();
        Eventually.holds(() -> assertThat(tenant.events())
                .anyMatch(event -> event.getReason().equals("PasswordsCopied")
                        && event.getMessage().endsWith(": analyst")));

        // The first copy of the table meets the row that the clone has already.
        tenant.with(
                        "environments: [%s, %s]",
                        ReplicationScenarios.PUBLISHER,
                        ReplicationScenarios.SUBSCRIBER
                                .formatted(false)
                                .replace("hibernated: false", "parameters: {max_logical_replication_workers: '4'}"))
                .apply();
        assertThat(tenant.await("ReplicationActive", "SubscriptionStalled")).contains("feed");
        tenant.sql("mirror", "delete from rows");
        tenant.await("ReplicationActive", "AsDesired");
    }

    @Test
    default void aRehearsalNamesWhatIsMissingItsRetryStartsFromNowAndExtensionsAreUpdated() {
        assumeTrue(platform().image().matches(".*:1[56][^:]*"), "adminpack went with PostgreSQL 17");
        Sample tenant = withRow(
                sample().with(
                                "postgres: {databases: [{name: app, extensions: [{name: ltree}, {name: pg_buffercache, version: '1.3'}]}]}"));
        asSuperuser(tenant, "default", "app", "create extension adminpack");
        String versions =
                "select extversion from pg_extension where extname in ('ltree', 'pg_buffercache') order by extname";
        assertThat(tenant.sql(versions)).containsExactly("1.2", "1.3");

        String failure = upgraded(tenant).apply().await("UpToDate", "RehearsalFailed");
        assertThat(failure).contains("$libdir/adminpack", "app").doesNotContain("the pod");
        asSuperuser(tenant, "default", "app", "drop extension adminpack");
        platform().kubectl().run("delete", "restoredrill", failure.replaceFirst(".*the drill (\\S+) failed.*", "$1"));

        Eventually.holds(() -> assertThat(tenant.events())
                .extracting(Event::getMessage)
                .anyMatch(message -> message.contains("has updated ltree 1.2 in app to 1.3"))
                .anyMatch(message -> message.contains("has not updated") && message.contains("pg_buffercache 1.3")));
        assertThat(tenant.active().sql(versions)).containsExactly("1.3", "1.3");
        assertThat(plugin("report", tenant.name).succeeded()).contains("it began with a major upgrade");
        assertThat(tenant.status().summary().drillPassed()).isTrue();
    }

    @Test
    default void aDumpGoesByTheCatalogueAndIsInTheReportWithItsChecksum(@TempDir Path folder) {
        Sample tenant = sample().active();
        asSuperuser(tenant, "default", "app", "create database undeclared");
        String file = folder.resolve("dump.sql").toString();

        plugin("dump", tenant.name, "-f", file).failedWith("one of app, undeclared");
        plugin("dump", tenant.name, "-f", file, "--database", "undeclared").succeeded();

        assertThat(plugin("report", tenant.name).succeeded())
                .contains(
                        "SHA-256 " + Programs.run("sha256sum", file).orThrow().substring(0, 64),
                        "the dump of undeclared");
    }
}
