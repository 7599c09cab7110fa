package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.scenario.Scenario;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What users wait for, with a database of 1 GiB. It runs only when named: docs/performance.md has the command. */
class Timings {
    private static final String SIZE = "select pg_database_size(current_database()) >> 20";
    private static final String COUNT = "select count(*) from notes";

    private final RealCluster cluster = RealCluster.connect();
    private final Sample tenant = Sample.on(cluster);

    @AfterEach
    void cleanUp() {
        cluster.close();
    }

    @Test
    void aDeletionAnUndeleteAndARewind() {
        tenant.storingIn(cluster.bucket(tenant.name))
                .withClass("storage: {size: 5Gi}")
                .active()
                .sql(Scenario.CREATE);
        fill();
        List<String> count = tenant.sql(COUNT);

        delete();

        Duration plain = plainRecovery(tenant.newestArchive(), count);
        Instant start = Instant.now();
        Plugin.on(cluster.kubectl(), "", "restore", tenant.name, "--wait=false").succeeded();
        tenant.sql("select 1");
        Duration undelete = Duration.between(start, Instant.now());
        assertThat(tenant.sql(COUNT)).isEqualTo(count);
        report("An undelete served after %d s, and a plain recovery after %d s", undelete, plain);

        rewind();
        assertThat(tenant.sql(COUNT)).isEqualTo(count);
    }

    /** Rows of hexadecimal text, which compresses to about half. It ends once they are archived and backed up. */
    private void fill() {
        tenant.sql("create table notes (text text)");
        while (Integer.parseInt(tenant.sql(SIZE).get(0)) < 1024) {
            tenant.sql(
                    "insert into notes select string_agg(gen_random_uuid()::text, '') from generate_series(1, 700000) n group by n / 25");
        }
        Eventually.holds(() -> assertThat(psql(
                        tenant.namespace(), "select count(*) from pg_ls_archive_statusdir() where name like '%ready'"))
                .containsExactly("0"));
        Plugin.on(cluster.kubectl(), "", "backup", tenant.name).succeeded();
    }

    private void delete() {
        try (var writes = new Writes(() -> tenant.connect("default"), 0.2)) {
            writes.awaitMore();
            Instant start = Instant.now();
            tenant.delete().awaitGone();
            report(
                    "The Tenant was gone after %d s; clients were out for the last %d s",
                    Duration.between(start, Instant.now()), Duration.between(writes.lastAcknowledged(), Instant.now()));
        }
    }

    private Duration plainRecovery(ArchiveSpec archive, List<String> count) {
        String namespace = tenant.name + "-plain";
        Kubectl kubectl = cluster.kubectl();
        Instant start = Instant.now();
        kubectl.run("create", "namespace", namespace);
        kubectl.apply("""
        apiVersion: v1
        kind: Secret
        metadata: {name: s3, namespace: %1$s}
        stringData: {ID: %2$s, KEY: %3$s}
        ---
        apiVersion: barmancloud.cnpg.io/v1
        kind: ObjectStore
        metadata: {name: source, namespace: %1$s}
        spec:
          configuration:
            destinationPath: %4$s
            endpointURL: %5$s
            s3Credentials: {accessKeyId: {name: s3, key: ID}, secretAccessKey: {name: s3, key: KEY}}
        ---
        apiVersion: postgresql.cnpg.io/v1
        kind: Cluster
        metadata: {name: db, namespace: %1$s}
        spec:
          instances: 1
          imageName: %6$s
          smartShutdownTimeout: 1
          storage: {size: 5Gi}
          bootstrap: {recovery: {source: earlier}}
          externalClusters:
            - {name: earlier, plugin: {name: barman-cloud.cloudnative-pg.io, parameters: {barmanObjectName: source, serverName: %7$s}}}
        """.formatted(
                        namespace,
                        Platform.Bucket.ACCESS_KEY,
                        Platform.Bucket.SECRET_KEY,
                        archive.objectStore().destinationPath(),
                        archive.objectStore().endpointURL(),
                        cluster.image(),
                        archive.serverName()));
        try {
            Eventually.holds(() -> assertThat(cluster.admin()
                            .pods()
                            .inNamespace(namespace)
                            .withName("db-1")
                            .isReady())
                    .isTrue());
            Duration time = Duration.between(start, Instant.now());
            assertThat(psql(namespace, COUNT)).isEqualTo(count);
            return time;
        } finally {
            kubectl.run("delete", "namespace", namespace);
        }
    }

    private void rewind() {
        Eventually.holds(() ->
                assertThat(tenant.status().postgres().get(0).lastGoodBackup()).isNotNull());
        try (var writes = new Writes(() -> tenant.connect("default"), 0.2)) {
            writes.awaitMore();
            String before = tenant.sql("select to_char(now() at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')")
                    .get(0);
            tenant.sql("delete from notes where ctid < '(10,1)'");
            Instant start = Instant.now();
            Plugin.on(cluster.kubectl(), "", "restore", tenant.name, "--to-time", before, "--yes")
                    .succeeded();
            writes.awaitMore();
            report(
                    "A rewind took %d s, of which clients were out for %d s",
                    Duration.between(start, Instant.now()), writes.longestGap());
        }
    }

    private List<String> psql(String namespace, String query) {
        return cluster.kubectl()
                .run("exec", "-n", namespace, "db-1", "-c", "postgres", "--", "psql", "-qAt", "app", "-c", query)
                .lines()
                .toList();
    }

    private static void report(String text, Duration one, Duration other) {
        System.out.println(text.formatted(one.toSeconds(), other.toSeconds()));
    }
}
