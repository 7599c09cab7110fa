package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A namespace with a Cluster named pg that the operator knows nothing of. It archives with CloudNativePG's own Barman. */
record HandMadeCluster(Platform platform, String namespace) {
    static final String NAME = "pg";

    static HandMadeCluster start(Platform platform, String namespace, Platform.Bucket bucket, int instances) {
        return start(platform, namespace, bucket, instances, "{}", "");
    }

    static HandMadeCluster start(
            Platform platform, String namespace, Platform.Bucket bucket, int instances, String initdb, String more) {
        var made = new HandMadeCluster(platform, namespace);
        platform.kubectl().run("create", "namespace", namespace);
        platform.created(platform.admin().namespaces().withName(namespace).require());
        platform.kubectl().apply("""
            apiVersion: v1
            kind: Secret
            metadata: {name: s3, namespace: %1$s}
            stringData: {ID: %2$s, KEY: %3$s}
            ---
            apiVersion: postgresql.cnpg.io/v1
            kind: Cluster
            metadata: {name: pg, namespace: %1$s}
            spec:
              instances: %4$d
              imageName: %5$s
              smartShutdownTimeout: 5
              bootstrap: {initdb: %7$s}
              %8$s
              storage: {size: 1Gi}
              resources: {requests: {cpu: 10m}}
              postgresql: {parameters: {work_mem: 7MB}, shared_preload_libraries: [auth_delay]}
              backup:
                retentionPolicy: 14d
                barmanObjectStore:
                  destinationPath: s3://backups/by-hand/%1$s
                  endpointURL: %6$s
                  wal: {compression: gzip}
                  data: {immediateCheckpoint: true}
                  s3Credentials: {accessKeyId: {name: s3, key: ID}, secretAccessKey: {name: s3, key: KEY}}
            """.formatted(
                        namespace,
                        Platform.Bucket.ACCESS_KEY,
                        Platform.Bucket.SECRET_KEY,
                        instances,
                        platform.image(),
                        bucket.endpoint(),
                        initdb,
                        more));
        Eventually.holds(() -> assertThat(made.facts())
                .matches(facts -> facts.phase() == ClusterPhase.HEALTHY && facts.readyInstances() == instances));
        return made;
    }

    Cluster cluster() {
        return platform.admin()
                .resources(Cluster.class)
                .inNamespace(namespace)
                .withName(NAME)
                .require();
    }

    ClusterFacts facts() {
        return ClusterFacts.of(cluster());
    }

    /** Starts its schedule, and waits for the first Backup. */
    void backUp() {
        platform.kubectl().apply("""
            apiVersion: postgresql.cnpg.io/v1
            kind: ScheduledBackup
            metadata: {name: nightly, namespace: %s}
            spec: {cluster: {name: pg}, schedule: "0 30 2 1 1 *", immediate: true, target: primary}
            """.formatted(namespace));
        Eventually.holds(() -> assertThat(platform.admin()
                        .resources(Backup.class)
                        .inNamespace(namespace)
                        .list()
                        .getItems())
                .extracting(backup -> backup.getStatus().getPhase())
                .containsExactly("completed"));
    }

    String password() {
        return LoginSecrets.passwordIn(platform.admin()
                .secrets()
                .inNamespace(namespace)
                .withName("pg-app")
                .require());
    }

    Connection connect(String password) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + platform.portOf(namespace, "pg-rw")
                        + "/app?sslmode=disable&socketTimeout=30",
                "app",
                password);
    }

    /** As the superuser, on the primary. */
    String psql(String statement) {
        return platform.kubectl()
                .run(
                        "exec",
                        "-n",
                        namespace,
                        facts().primary(),
                        "-c",
                        "postgres",
                        "--",
                        "psql",
                        "-qAt",
                        "app",
                        "-c",
                        statement)
                .strip();
    }

    /** A time between the commits so far and the next. */
    String now() {
        return psql("select to_char(clock_timestamp() at time zone 'UTC', 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')");
    }

    void archiveWal() {
        String last = psql("select pg_walfile_name(pg_switch_wal())");
        Eventually.holds(() -> assertThat(psql("select last_archived_wal from pg_stat_archiver"))
                .isGreaterThanOrEqualTo(last));
    }
}
