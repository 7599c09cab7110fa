package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Queries;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.VaultScenarios;
import com.example.tenant.store.Bucket;
import io.cnpg.postgresql.v1.Backup;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What only Barman and CloudNativePG themselves can show of a vault and of keep marks. */
interface BarmanScenarios extends VaultScenarios {
    @Test
    default void plainCloudNativePgRestoresAVaultsFolder() {
        Sample tenant = withRow(sample().withVault());
        backUpToVault(tenant);
        ArchiveSpec archive = tenant.newestArchive();
        var plain = new HandMadeCluster(platform(), "plain-" + tenant.name);
        platform().kubectl().run("create", "namespace", plain.namespace());
        platform()
                .created(platform()
                        .admin()
                        .namespaces()
                        .withName(plain.namespace())
                        .require());
        platform().kubectl().apply("""
            apiVersion: v1
            kind: Secret
            metadata: {name: s3, namespace: %1$s}
            stringData: {ID: %2$s, KEY: %3$s}
            ---
            apiVersion: barmancloud.cnpg.io/v1
            kind: ObjectStore
            metadata: {name: vault, namespace: %1$s}
            spec:
              configuration:
                destinationPath: s3://backups/vault/%4$s/default
                endpointURL: %5$s
                s3Credentials: {accessKeyId: {name: s3, key: ID}, secretAccessKey: {name: s3, key: KEY}}
            ---
            apiVersion: postgresql.cnpg.io/v1
            kind: Cluster
            metadata: {name: pg, namespace: %1$s}
            spec:
              instances: 1
              imageName: %6$s
              smartShutdownTimeout: 5
              storage: {size: 1Gi}
              bootstrap: {recovery: {source: vault}}
              externalClusters:
                - name: vault
                  plugin: {name: barman-cloud.cloudnative-pg.io, parameters: {barmanObjectName: vault, serverName: %7$s}}
            """.formatted(
                        plain.namespace(),
                        Platform.Bucket.ACCESS_KEY,
                        Platform.Bucket.SECOND_KEY,
                        tenant.name,
                        platform().secondBucket(tenant.name).endpoint(),
                        platform().image(),
                        archive.serverName()));

        Eventually.holds(() -> assertThat(plain.facts().phase()).isEqualTo(ClusterPhase.HEALTHY));
        Eventually.holds(() -> {
            try (Connection connection = plain.connect(plain.password())) {
                assertThat(Queries.run(connection, ROWS)).containsExactly("1");
            }
        });
        platform().kubectl().run("delete", "cluster", "pg", "-n", plain.namespace());
    }

    @Test
    default void aKeptBackupOutlastsThePluginsRetentionAndRestores() {
        Sample tenant = withRow(sample().withClass("backup: {retentionPolicy: 1d, keep: {monthly: 1}}"));
        String oldest = tenant.all(Backup.class).get(0).getStatus().getBackupId();
        String kept = backUp(tenant, "default").getStatus().getBackupId();
        tenant.sql("insert into rows values (2)");
        String expired = backUp(tenant, "default").getStatus().getBackupId();
        String newest = backUp(tenant, "default").getStatus().getBackupId();
        Platform.Bucket store = platform().bucket(tenant.name);
        String folder = folder(tenant.newestArchive());
        try (Bucket bucket = client(store, Platform.Bucket.SECRET_KEY)) {
            age(bucket, folder, oldest, 100);
            Stream.of(kept, expired, newest).forEach(id -> age(bucket, folder, id, 40));
        }
        plugin("archive", "inspect", tenant.name).succeeded();
        Eventually.holds(() -> assertThat(files(store, folder))
                .contains("base/" + kept + "/annotations/keep")
                .doesNotContain("base/" + oldest + "/annotations/keep"));
        List<String> before = files(store, folder).stream()
                .filter(file -> file.startsWith("wals/"))
                .toList();

        // The sidecar applies the policy when it starts.
        platform().kubectl().run("delete", "pod", "db-1", "-n", tenant.namespace());
        Eventually.holds(() -> assertThat(files(store, folder))
                .noneMatch(file -> file.contains(oldest) || file.contains(expired))
                .doesNotContain(before.get(0)));
        tenant.sql("select 1");
        Eventually.holds(
                () -> assertThat(LastInspection.of(tenant.archives().get(0)).kept())
                        .extracting(Inspection.KeptBackup::id)
                        .containsExactly(kept));

        tenant.with(
                "environments: [{name: default}, {name: audit, postgres: {restoreFrom: {archive: %s, targetTime: '%s'}}}]",
                tenant.archiveName(0), keptTime(tenant, kept));
        assertThat(tenant.active().sql("audit", ROWS)).containsExactly("1");
    }
}
