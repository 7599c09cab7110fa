package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.drill.DrillObjects;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.Names;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Refusal;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.standin.Fault;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The settings that real Cluster manifests have, and those beside the overlay that such databases need. */
class OverlayIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    /** What public manifests set, besides a password Secret and a database owned by postgres. */
    private static final String IN_USE = """
        enableSuperuserAccess: true
        walStorage: {size: 2Gi}
        affinity:
          podAntiAffinityType: required
          nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}
        postgresql:
          synchronous: {method: any, number: 1}
          shared_preload_libraries: [vchord]
          extensions: [{name: vchord, image: {reference: 'example.com/vchord:1'}}]
        inheritedMetadata: {labels: {team: shop}, annotations: {reloader: 'on'}}
        bootstrap: {initdb: {localeCollate: C.UTF-8, localeCType: C.UTF-8, dataChecksums: true, postInitApplicationSQL: [select 1]}}
        managed: {services: {disabledDefaultServices: [ro], additional: [{selectorType: rw, updateStrategy: patch, serviceTemplate: {metadata: {name: outside}}}]}}
        priorityClassName: databases
        startDelay: 300
        stopDelay: 300
        enablePDB: false
        postgresUID: 999
        imagePullSecrets: [{name: registry}]
        """;

    private JsonNode spec() {
        return Json.tree(tenant.cluster().getSpec());
    }

    private void secret(String name, String... options) {
        String manifest = rig.kubectl()
                .run(Stream.concat(
                                Stream.of(
                                        "create",
                                        "secret",
                                        "generic",
                                        name,
                                        "-n",
                                        tenant.namespace(),
                                        "--dry-run=client",
                                        "-o",
                                        "yaml"),
                                Stream.of(options))
                        .toArray(String[]::new));
        rig.kubectl().apply(manifest);
    }

    @Test
    void everySettingOfThePublicManifestsReachesTheClusterAndADrillTakesWhatItNeeds() {
        tenant.with("postgres: {instances: 2, clusterOverlay: %s}", Sample.yaml(IN_USE))
                .active();

        assertThat(MergePatch.between(spec(), Json.merge(spec(), Sample.yaml(IN_USE)))
                        .toString())
                .as("what is missing")
                .isEqualTo("{}");

        secret("registry", "--type=kubernetes.io/dockerconfigjson", "--from-literal=.dockerconfigjson={}");
        rig.kubectl()
                .apply(
                        "---\n{apiVersion: tenant.example.com/v1, kind: RestoreDrill, metadata: {name: %s}, spec: {archive: %s, keepFor: 1h}}"
                                .formatted(tenant.name, tenant.archiveName(0)));
        rig.kubectl()
                .run("wait", "--for=jsonpath={.status.phase}=Passed", "restoredrill/" + tenant.name, "--timeout=150s");
        var live = TenantConventions.live(rig.admin());
        String scratch =
                live.get(RestoreDrill.class, null, tenant.name).getStatus().namespace();
        assertThat(Json.write(live.get(Cluster.class, scratch, "db").getSpec()))
                .contains(
                        "example.com/vchord:1",
                        "\"shared_preload_libraries\":[\"vchord\"]",
                        "\"postgresUID\":999",
                        "walStorage",
                        "registry")
                .doesNotContain("synchronous", "outside", "initdb");
        assertThat(live.get(Secret.class, scratch, "registry").getType()).isEqualTo("kubernetes.io/dockerconfigjson");
        PodSpec check = live.get(Job.class, scratch, DrillObjects.CHECK)
                .getSpec()
                .getTemplate()
                .getSpec();
        assertThat(check.getImagePullSecrets()).containsExactly(new LocalObjectReference("registry"));
        assertThat(check.getContainers().get(0).getSecurityContext().getRunAsUser())
                .isEqualTo(999);
        rig.kubectl().run("delete", "restoredrill", tenant.name, "--wait=false");

        String backup = tenant.status().postgres().get(0).lastGoodBackup().name();
        tenant.with("postgres: {instances: 1, clusterOverlay: {tablespaces: [{name: cold, storage: {size: 1Gi}}]}}")
                .active();
        Eventually.holds(() -> assertThat(
                        tenant.status().postgres().get(0).lastGoodBackup().name())
                .as("one from after the tablespace")
                .isNotEqualTo(backup));
        assertThat(spec().path("postgresql").has("synchronous")).isFalse();
        assertThat(tenant.events()).extracting(Event::getReason).contains("FewerStandbys");
    }

    @Test
    void aRefusedFieldMakesNoDatabaseAndChangesNothingThatWorked() {
        tenant.with("postgres: {clusterOverlay: {bootstrap: {initdb: {localecollate: C.UTF-8}}}}")
                .apply();
        assertThat(tenant.await("DatabaseReady", "OverlayRefused")).contains("bootstrap.initdb.localecollate");
        assertThat(tenant.cluster()).isNull();

        tenant.with(
                        "postgres: {clusterOverlay: {bootstrap: null, startDelay: 100, walStorage: {size: 2Gi}, inheritedMetadata: {labels: {team: shop}}}}")
                .active();
        try (var webhook = new Refusal(
                rig.kubectl(), tenant.namespace(), "clusters", "object.spec.?walStorage.?size.orValue('') != '2Gi'")) {
            tenant.with(
                            "postgres: {clusterOverlay: {startDelay: 200, walStorage: null, inheritedMetadata: {labels: {cnpg.io/cluster: other}}}}")
                    .apply();

            Eventually.holds(() -> assertThat(tenant.await("DatabaseReady", "OverlayRefused"))
                    .contains("clusterOverlay.walStorage is not applied", Refusal.MESSAGE, "rely on cnpg.io/cluster"));
        }
        assertThat(spec().path("startDelay").asInt()).isEqualTo(200);
        assertThat(spec().at("/inheritedMetadata/labels").toString()).isEqualTo("{\"team\":\"shop\"}");
    }

    @Test
    void aGivenPasswordIsWaitedForFollowedAndNeverReplacedByAGeneratedOne() {
        tenant.with(
                        "postgres: {databases: [{name: app, passwordSecret: {name: db-app}}, {name: logs, owner: app}], roles: [{name: reader, passwordSecret: {name: readers, key: pw}}]}")
                .apply();
        assertThat(tenant.await("DatabaseReady", "SecretMissing")).contains("the role app", "db-app");
        assertThat(tenant.cluster()).isNull();

        secret("db-app", "--from-literal=password=p@ss/1");
        secret("readers", "--from-literal=pw=first");
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
        assertThat(tenant.secret("default", "db-app")).as("it is left as it is").containsOnlyKeys("password");
        assertThat(tenant.secret("default", "db-logs").get("uri")).startsWith("postgresql://app:p%40ss%2F1@");

        secret("readers", "--from-literal=pw=second");
        rig.kubectl().run("delete", "secret", "db-app", "-n", tenant.namespace());
        tenant.with("displayName: Looked at again").apply().await("DatabaseReady", "SecretMissing");
        assertThat(tenant.secret("default", "db-role-reader")).containsEntry("password", "second");
        assertThat(tenant.secret("default", "db-role-app")).containsEntry("password", "p@ss/1");

        tenant.with(
                        "environments: [{name: default, postgres: {restoreFrom: {empty: true, replaces: %s}}}]",
                        tenant.clusterUid())
                .apply()
                .await("DatabaseReady", "SecretMissing");
        Eventually.holds(() -> assertThat(tenant.status().observedGeneration())
                .isEqualTo(tenant.tenant().getMetadata().getGeneration()));
        assertThat(tenant.status().operations())
                .as("its successor could not be made")
                .isNullOrEmpty();
    }

    @Test
    void databaseFromOpensTheDatabasesPortAloneAndAPeerThatIsRefusedOpensNothing() {
        tenant.with("networkPolicy: {databaseFrom: [{}, {namespaceSelector: {matchLabels: {team: reports}}}]}")
                .apply();

        assertThat(tenant.await("NetworkPolicyApplied", "EntryRefused")).contains("databaseFrom[0]");
        assertThat(tenant.child(NetworkPolicy.class, Names.DATABASE_POLICY)
                        .require()
                        .getSpec()
                        .getIngress())
                .filteredOn(rule -> Json.write(rule).contains("reports"))
                .singleElement()
                .matches(rule -> rule.getFrom().size() == 2
                        && rule.getPorts().size() == 1
                        && rule.getPorts().get(0).getPort().getIntVal() == Cnpg.PORT);
    }

    @Test
    void anImportHasItsPasswordAndItsWayOutOnlyWhileItRuns() {
        String request =
                "{import: {host: old.example.com, port: 5433, user: dump, password: {name: 'import-{tenant}', key: pw}}}";
        rig.cnpg().fail(tenant.namespace(), Fault.NEVER_STARTS);
        tenant.withClass("backup: {sidecarEnv: [{name: AWS_REQUEST_CHECKSUM_CALCULATION, value: when_required}]}")
                .with(
                        "{networkPolicy: {egressIsolation: true}, environments: [{name: default, postgres: {restoreFrom: %s}}]}",
                        request)
                .apply();
        assertThat(tenant.await("DatabaseReady", "SecretMissing")).contains("import-" + tenant.name);
        Supplier<String> policy = () -> Json.write(tenant.child(NetworkPolicy.class, Names.DATABASE_POLICY)
                .require()
                .getSpec());

        tenant.operatorSecret("import-" + tenant.name, Map.of("pw", "dump-password", "other", "stays behind"));
        Eventually.holds(() ->
                assertThat(tenant.await("DatabaseReady", "Restoring")).contains("after the dump begins is not copied"));
        assertThat(tenant.secret("default", "db-origin")).containsExactly(Map.entry("password", "dump-password"));
        assertThat(spec().at("/bootstrap/initdb/import/type").asText()).isEqualTo("microservice");
        assertThat(policy.get()).contains("5433");

        rig.cnpg().mend(tenant.namespace());
        tenant.awaitPhase(TenantStatus.Phase.ACTIVE);
        Eventually.holds(
                () -> assertThat(tenant.child(Secret.class, "db-origin").get()).isNull());
        Eventually.holds(() ->
                assertThat(spec().toString() + policy.get()).doesNotContain("old.example.com", "5433", "\"import\""));
        assertThat(Json.write(tenant.child(ObjectStore.class, "db").require().getSpec()))
                .contains("when_required");

        tenant.with(
                        "environments: [{name: default, postgres: {restoreFrom: %s}}]",
                        Sample.yaml(request).put("replaces", tenant.clusterUid()))
                .apply();
        assertThat(tenant.await("DatabaseReady", "ReplacementRefused")).contains("another environment");
    }
}
