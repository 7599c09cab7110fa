package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.cli.Plugin;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Consent, and what stays as it was. The end-to-end suite adopts a Cluster that has rows. */
class AdoptionIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig).applyClass();

    /** Its name begins with the Tenant's, so that it is cleared away with the test's others. */
    private final String namespace = tenant.namespace("shop");

    private final LiveView live = TenantConventions.live(rig.admin());

    private Cluster handMade() {
        rig.kubectl().run("create", "namespace", namespace);
        rig.kubectl().apply("""
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: s3, namespace: %1$s}, stringData: {ID: theirs, OTHER: stays behind}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: pg-app, namespace: %1$s}, stringData: {password: as-it-was}}
            ---
            apiVersion: postgresql.cnpg.io/v1
            kind: Cluster
            metadata: {name: pg, namespace: %1$s}
            spec:
              instances: 2
              imageName: %2$s
              storage: {size: 3Gi}
              bootstrap: {initdb: {database: app, owner: app}}
              postgresql: {pg_hba: [hostssl app app all cert]}
              backup:
                barmanObjectStore: {destinationPath: 's3://by-hand/%1$s', endpointURL: 'http://s3.storage.svc:9000', s3Credentials: {accessKeyId: {name: s3, key: ID}, secretAccessKey: {name: s3, key: ID}}}
            ---
            apiVersion: postgresql.cnpg.io/v1
            kind: ScheduledBackup
            metadata: {name: nightly, namespace: %1$s}
            spec: {cluster: {name: pg}, schedule: "0 30 2 1 1 *"}
            """.formatted(namespace, rig.image()));
        Eventually.holds(
                () -> assertThat(ClusterFacts.of(cluster()).readyInstances()).isEqualTo(2));
        return cluster();
    }

    private Cluster cluster() {
        return live.get(Cluster.class, namespace, "pg");
    }

    private Plugin adopt(String input, String... options) {
        return Plugin.on(
                rig.kubectl(),
                input,
                Stream.concat(
                                Stream.of(
                                        "adopt",
                                        namespace,
                                        "--tenant",
                                        tenant.name,
                                        "--class",
                                        tenant.name,
                                        "-e",
                                        "shop"),
                                Stream.of(options))
                        .toArray(String[]::new));
    }

    @Test
    void nothingIsTakenWithoutBothSidesConsentOrAgainstTheClustersSettings() {
        String environment = "environments: [{name: shop, namespace: %s, postgres: {adopt: {name: %s, uid: %s}}}]";
        String otherUid = UUID.randomUUID().toString();
        tenant.with(environment, namespace, "gp", otherUid).apply().await("NamespaceReady", "NamespaceMissing");
        Cluster before = handMade();
        assertThat(tenant.with("displayName: Again").apply().await("NamespaceReady", "NamespaceConflict"))
                .contains(MetadataKeys.ADOPTABLE_BY + "=" + tenant.name);
        assertThat(MetadataKeys.owner(live.get(Namespace.class, null, namespace)))
                .isNull();

        rig.kubectl().run("annotate", "namespace", namespace, MetadataKeys.ADOPTABLE_BY + "=" + tenant.name);
        assertThat(tenant.with("displayName: Offered").apply().await("DatabaseReady", "AdoptionRefused"))
                .contains("there is no Cluster gp");
        tenant.with(environment, namespace, "pg", otherUid).apply();
        Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "AdoptionRefused"))
                .contains(before.getMetadata().getUid()));
        tenant.with(environment, namespace, "pg", before.getMetadata().getUid()).apply();
        Eventually.holds(() ->
                assertThat(tenant.await("DatabaseReady", "AdoptionRefused")).contains("instances becomes 1 (was 2)"));

        assertThat(live.in(Cluster.class, namespace))
                .extracting(cluster -> cluster.getMetadata().getGeneration())
                .containsExactly(1L);
        assertThat(tenant.archives()).isEmpty();
        assertThatThrownBy(() -> tenant.with("environments: [{name: shop}]").apply())
                .hasMessageContaining("namespace is immutable");
        tenant.delete().awaitBlocked("ForeignCluster");
    }

    @Test
    void theCommandChangesNothingWithoutAYesAndRetainLetsGoAgain() {
        Cluster before = handMade();
        tenant.withClass("backup: {retentionPolicy: 1d}").applyClass();
        String printed = adopt("", "--dry-run").succeeded();
        adopt("no\n").failedWith("nothing was changed");
        assertThat(printed)
                .contains(
                        "the earlier ones stay restorable",
                        "nightly is replaced by",
                        "restarts once",
                        "nothing is isolated",
                        "deleting the Tenant deletes the namespace");
        assertThat(tenant.tenant()).isNull();
        assertThat(live.get(Namespace.class, null, namespace).getMetadata().getAnnotations())
                .isEmpty();
        Plugin.run(printed.getBytes(StandardCharsets.UTF_8), "render", "-f", "-")
                .succeeded();

        Plugin adopted = adopt(namespace + "\n");
        rig.created(tenant.tenant());
        adopted.succeeded();

        assertThat(cluster().getMetadata().getUid())
                .isEqualTo(before.getMetadata().getUid());
        assertThat(MergePatch.between(before.getSpec(), cluster().getSpec())
                        .without(List.of("backup", "monitoring", "plugins", "resources"))
                        .toString())
                .isEqualTo("{}");
        assertThat(Json.tree(cluster().getSpec())
                        .at("/monitoring/customQueriesSecret")
                        .findValuesAsText("name"))
                .containsExactly("pg-health.queries");
        assertThat(Json.write(cluster().getSpec().getResources())).isEqualTo("{\"requests\":{\"cpu\":\"10m\"}}");
        assertThat(Json.write(cluster().getSpec().getBackup())).doesNotContain("barmanObjectStore");
        assertThat(tenant.secret("shop", "pg-role-app")).containsEntry("password", "as-it-was");
        assertThat(tenant.secret("shop", "pg-app")).containsOnlyKeys("password");
        assertThat(live.get(ObjectStore.class, namespace, "pg").getSpec())
                .matches(spec -> spec.getConfiguration().getDestinationPath().equals("s3://by-hand/" + namespace)
                        && spec.getRetentionPolicy() == null);
        assertThat(live.get(
                                Secret.class,
                                "tenant-system",
                                tenant.newestArchive()
                                        .objectStore()
                                        .s3Credentials()
                                        .accessKeyId()
                                        .name())
                        .getData())
                .containsOnlyKeys("ID");
        assertThat(live.get(ScheduledBackup.class, namespace, "nightly")
                        .getSpec()
                        .getSuspend())
                .isTrue();
        assertThat(live.in(NetworkPolicy.class, namespace)).isEmpty();
        assertThat(live.get(ResourceQuota.class, namespace, Names.QUOTA)
                        .getSpec()
                        .getHard())
                .isEmpty();
        assertThat(rig.kubectl()
                        .attempt("delete", "pvc", "pg-1", "-n", namespace, "--dry-run=server")
                        .output())
                .contains("holds a tenant's database");
        adopt("", "--yes").failedWith("is already managed and has an archive");

        long generation = cluster().getMetadata().getGeneration();
        rig.kubectl().run("patch", "tenant", tenant.name, "--type=merge", "-p", "spec: {deletion: {policy: Retain}}");
        tenant.delete().awaitGone();
        assertThat(cluster().getMetadata())
                .matches(kept -> kept.getDeletionTimestamp() == null && kept.getGeneration() == generation);
    }
}
