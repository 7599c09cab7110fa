package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.api.Verification;
import com.example.tenant.cli.Plugin;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Writes;
import com.example.tenant.scenario.Scenario;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users wait for. It runs only when named: docs/performance.md has the command. */
@Isolated
class Timings {
    private static final String SIZE = "select pg_database_size(current_database()) >> 20";
    private static final String COUNT = "select count(*) from notes";

    private static final Map<String, String> SUFFIXES =
            Map.of("gzip", "gz", "lz4", "lz4", "snappy", "snappy", "zstd", "zst");

    private final RealCluster cluster = RealCluster.connect();
    private final Sample tenant = Sample.on(cluster);

    @AfterEach
    void cleanUp() {
        cluster.close();
    }

    @Test
    void aDeletionAndAnUndelete() {
        tenant.storingIn(cluster.bucket(tenant.name))
                .withClass("storage: {size: 5Gi}")
                .active()
                .sql(Scenario.CREATE);
        fill();
        List<String> count = tenant.sql(COUNT);

        delete();

        Instant gone = Instant.now();
        tenant.awaitVerification(0, Verification.Phase.PASSED);
        System.out.println(
                "It was verified after " + Duration.between(gone, Instant.now()).toSeconds() + " s more");

        Duration plain = plainRecovery(tenant.newestArchive(), count);
        tenant.withoutVolumes();
        Duration undelete = undelete(tenant);
        assertThat(tenant.sql(COUNT)).isEqualTo(count);
        report("An undelete from the store served after %d s, and a plain recovery after %d s", undelete, plain);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{instances: 1}", "{instances: 2, clusterOverlay: {walStorage: {size: 5Gi, storageClass: %s}}}"})
    void anUndeleteFromVolumes(String shape) {
        for (StorageClass storage :
                cluster.admin().storage().v1().storageClasses().list().getItems()) {
            String storageClass = storage.getMetadata().getName();
            Sample sample = Sample.on(cluster);
            sample.storingIn(cluster.bucket(sample.name))
                    .withClass("storage: {size: 5Gi, storageClass: %s}", storageClass)
                    .withClass(shape, storageClass)
                    .active()
                    .sql("create table notes (text text) with (fillfactor = 10)");
            for (int mebibytes : List.of(100, 2048)) {
                while (Integer.parseInt(sample.sql(SIZE).get(0)) < mebibytes) {
                    sample.sql("insert into notes select repeat('x', 500) from generate_series(1, 12000)");
                }
                List<String> count = sample.sql(COUNT);
                sample.delete().awaitGone();

                Duration undelete = undelete(sample);

                assertThat(sample.sql(COUNT)).isEqualTo(count);
                sample.awaitVolume(sample.archives().size() - 2, "db-1", RetainedVolume.State.RESTORED);
                System.out.printf(
                        "An undelete of %d MiB on %s with %s served after %.1f s%n",
                        mebibytes, storageClass, shape.formatted(storageClass), undelete.toMillis() / 1000.0);
                sample.awaitPhase(TenantStatus.Phase.ACTIVE);
            }
            cluster.removeTenant(sample.name);
        }
    }

    @Test
    void compression() {
        Platform.Bucket bucket = cluster.bucket(tenant.name);
        tenant.storingIn(bucket).withClass("storage: {size: 5Gi}").active();
        fill();
        List<String> count = tenant.sql(COUNT);
        for (String pair : List.of("none none", "snappy snappy", "lz4 lz4", "snappy zstd", "gzip gzip")) {
            Object[] names = pair.split(" ");
            tenant.withClass("backup: {objectStore: {data: {compression: %s}, wal: {compression: %s}}}", names)
                    .active();
            awaitWalCompression(bucket, names[1].equals("none") ? "" : "." + SUFFIXES.get(names[1]));
            long before = mebibytes(bucket, "*/wals");
            String position = tenant.sql("select pg_current_wal_lsn()").get(0);
            Instant start = Instant.now();
            tenant.sql("create table more as select * from notes limit 400000");
            awaitArchiver();
            Duration archiving = Duration.between(start, Instant.now());
            long written = Long.parseLong(tenant.sql("select (pg_current_wal_lsn() - '" + position + "')::bigint >> 20")
                    .get(0));
            System.out.printf(
                    "WAL with %s: %d MiB at %.1f MiB/s, stored in %d MiB%n",
                    names[1], written, written * 1000.0 / archiving.toMillis(), mebibytes(bucket, "*/wals") - before);
            tenant.sql("drop table more");
            psql(tenant.namespace(), "checkpoint");
            before = mebibytes(bucket, "*/base");
            start = Instant.now();
            Plugin.on(cluster.kubectl(), "", "backup", tenant.name).succeeded();
            System.out.printf(
                    "Data with %s: backed up in %d s, stored in %d MiB, restored in %d s%n",
                    names[0],
                    Duration.between(start, Instant.now()).toSeconds(),
                    mebibytes(bucket, "*/base") - before,
                    plainRecovery(tenant.newestArchive(), count).toSeconds());
        }
    }

    /** The sidecar goes on with its earlier settings for some seconds. */
    private void awaitWalCompression(Platform.Bucket bucket, String suffix) {
        Eventually.holds(() -> {
            String segment = psql(
                            tenant.namespace(),
                            "select pg_walfile_name(pg_switch_wal()) from txid_current(), pg_create_restore_point('next')")
                    .get(0);
            awaitArchiver();
            bucket.shell("ls tenants/" + tenant.name + "/*/*/wals/*/" + segment + suffix);
        });
    }

    private long mebibytes(Platform.Bucket bucket, String folder) {
        return Long.parseLong(bucket.shell("du -sm tenants/" + tenant.name + "/*/" + folder + " | cut -f1")
                .strip());
    }

    private void awaitArchiver() {
        Eventually.holds(() -> assertThat(psql(
                        tenant.namespace(), "select count(*) from pg_ls_archive_statusdir() where name like '%ready'"))
                .containsExactly("0"));
    }

    private Duration undelete(Sample deleted) {
        Instant start = Instant.now();
        Plugin.on(cluster.kubectl(), "", "restore", deleted.name, "--wait=false")
                .succeeded();
        deleted.sql("select 1");
        return Duration.between(start, Instant.now());
    }

    /** Rows of hexadecimal text, which compresses to about half. It ends once they are archived and backed up. */
    private void fill() {
        tenant.sql("create table notes (text text)");
        while (Integer.parseInt(tenant.sql(SIZE).get(0)) < 1024) {
            tenant.sql(
                    "insert into notes select string_agg(gen_random_uuid()::text, '') from generate_series(1, 700000) n group by n / 25");
        }
        awaitArchiver();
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
