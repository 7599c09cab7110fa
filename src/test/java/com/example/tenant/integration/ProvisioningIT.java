package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Seal;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import com.example.tenant.util.Quantities;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a Tenant gets, and that it stays so. */
class ProvisioningIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    static void patch(Resource<?> object, String yaml) {
        object.patch(PatchContext.of(PatchType.JSON_MERGE), Sample.yaml(yaml).toString());
    }

    @Test
    void theMinimalExampleBecomesActiveWithTheDefaults() {
        rig.kubectl()
                .run(
                        "apply",
                        "-f",
                        "examples/class.yaml",
                        "-f",
                        "examples/credentials.yaml",
                        "-f",
                        "examples/tenant-minimal.yaml");
        rig.kubectl().run("wait", "--for=condition=Ready", "tenant/acme", "--timeout=120s");
        var live = TenantConventions.live(rig.admin());

        Tenant acme = live.get(Tenant.class, null, "acme");
        assertThat(acme.getFinalizers()).containsExactly("tenant.example.com/tenant-cleanup");
        assertThat(acme.getStatus().conditions())
                .hasSize(14)
                .filteredOn(condition -> !condition.hasStatusTrue())
                .as("the example's store does not exist here")
                .extracting(StatusCondition::type)
                .containsExactly("StoreInspected");
        assertThat(acme.getStatus().namespaces()).containsExactly("acme-default");
        assertThat(acme.getStatus().postgres().get(0).connectionSecret()).isEqualTo("db-app");
        assertThat(acme.getStatus().postgres().get(0).lastGoodBackup()).isNotNull();
        assertThat(live.get(Namespace.class, null, "acme-default").getMetadata().getLabels())
                .containsEntry("tenant-display-name", "Acme-Corp");
        assertThat(live.get(ResourceQuota.class, "acme-default", "tenant-quota")
                        .getSpec()
                        .getHard())
                .isEqualTo(Quantities.of(
                        "requests.cpu",
                        "10",
                        "requests.memory",
                        "20Gi",
                        "limits.cpu",
                        "20",
                        "limits.memory",
                        "40Gi",
                        "persistentvolumeclaims",
                        "10",
                        "pods",
                        "50",
                        "services",
                        "20",
                        "secrets",
                        "100",
                        "configmaps",
                        "100"));
        assertThat(live.get(LimitRange.class, "acme-default", "tenant-limits")
                        .getSpec()
                        .getLimits()
                        .get(0)
                        .getDefault())
                .isEqualTo(Quantities.of("cpu", "500m", "memory", "512Mi"));
        assertThat(live.get(ObjectStore.class, "acme-default", "db")
                        .getSpec()
                        .getConfiguration()
                        .getDestinationPath())
                .isEqualTo("s3://backups/tenants/acme/default");
        assertThat(live.get(ScheduledBackup.class, "acme-default", "db")
                        .getSpec()
                        .getTarget())
                .isEqualTo("primary");
        assertThat(Stream.of(
                                Cluster.class,
                                ObjectStore.class,
                                ScheduledBackup.class,
                                Database.class,
                                Secret.class,
                                NetworkPolicy.class,
                                ResourceQuota.class,
                                LimitRange.class)
                        .flatMap(type -> live.in(type, "acme-default").stream()))
                .hasSize(12)
                .allMatch(child -> "acme".equals(MetadataKeys.owner(child))
                        && child.getMetadata().getOwnerReferences().isEmpty());
        assertThat(rig.kubectl().run("get", "tn", "acme")).contains("DISPLAY NAME", "Acme Corp", "Active");
        assertThat(rig.get("/healthz") + rig.get("/readyz")).isEqualTo("ok\nok\n");
        assertThat(rig.get("/metrics"))
                .contains(
                        "tenant_reconcile_total",
                        "tenant_reconcile_errors_total",
                        "tenant_backup_age_seconds{environment=\"default\",tenant=\"acme\"}");
    }

    @Test
    void environmentsOverrideTheirTenantAndOrdinaryInputWorks() {
        tenant.with("""
            displayName: 环球 Café, Inc.
            labels: {team: a, tenant-id: forged, tenant.example.com/ephemeral: "true"}
            adminUsers: ["oidc:lead@example.com"]
            resourceQuota: {hard: {pods: 16, limits.cpu: 16000m}}
            postgres: {instances: 2, parameters: {work_mem: 8MB}, backup: {schedule: "0 2 * * *"}, databases: [{name: order_events}, {name: order-events}]}
            environments:
              - {name: default, labels: {team: b}, resourceQuota: {hard: {pods: 20}}, postgres: {parameters: {max_connections: "50"}}}
              - {name: site, postgres: {enabled: false}}
            """).active();

        ObjectMeta namespace =
                rig.admin().namespaces().withName(tenant.namespace()).get().getMetadata();
        assertThat(namespace.getLabels())
                .containsEntry("team", "b")
                .containsEntry("tenant-id", tenant.name)
                .containsEntry("tenant-display-name", "Cafe-Inc")
                .doesNotContainKey(MetadataKeys.EPHEMERAL);
        assertThat(namespace.getAnnotations()).containsEntry(MetadataKeys.DISPLAY_NAME, "环球 Café, Inc.");
        assertThat(tenant.all(ResourceQuota.class).get(0).getSpec().getHard())
                .containsAllEntriesOf(Quantities.of("pods", "20", "limits.cpu", "16", "secrets", "100"));
        assertThat(tenant.all(RoleBinding.class, "site").get(0).getSubjects())
                .extracting(Subject::getName)
                .containsExactly("oidc:lead@example.com");
        assertThat(tenant.cluster().getSpec().getPostgresql().getParameters())
                .containsOnlyKeys("work_mem", "max_connections");
        assertThat(tenant.all(ScheduledBackup.class).get(0).getSpec().getSchedule())
                .isEqualTo("0 0 2 * * *");
        assertThat(tenant.all(Database.class))
                .extracting(database -> database.getSpec().getName())
                .containsExactlyInAnyOrder("order_events", "order-events");
        assertThat(tenant.secret("default", "backup-" + tenant.name)).containsOnlyKeys("ID", "KEY");
        assertThat(tenant.cluster("site")).isNull();
    }

    @Test
    void driftInAnyChildIsRepaired() {
        tenant.with("adminUsers: [lead]").active();
        String password = tenant.secret("default", "db-app").get("password");
        Supplier<List<JsonNode>> bodies = () -> Stream.of(
                        Cluster.class,
                        ObjectStore.class,
                        ScheduledBackup.class,
                        Database.class,
                        Secret.class,
                        NetworkPolicy.class,
                        ResourceQuota.class,
                        LimitRange.class,
                        RoleBinding.class)
                .flatMap(type -> tenant.all(type).stream())
                .<JsonNode>map(child -> Json.tree(child).without(List.of("metadata", "status")))
                .toList();
        List<JsonNode> before = bodies.get();

        patch(tenant.child(ResourceQuota.class, "tenant-quota"), "spec: {hard: {pods: 999, count/jobs.batch: 1}}");
        patch(
                tenant.child(NetworkPolicy.class, "tenant-isolation"),
                "spec: {ingress: [{}], podSelector: {matchLabels: {a: b}}}");
        patch(
                tenant.child(RoleBinding.class, "tenant-admin"),
                "{metadata: {labels: {managed-by: null}}, subjects: [{kind: User, name: intruder}]}");
        patch(tenant.child(Cluster.class, "db"), "spec: {resources: {limits: {cpu: 2}}}");
        patch(tenant.child(ObjectStore.class, "db"), "spec: {configuration: {destinationPath: 's3://elsewhere'}}");
        patch(tenant.child(ScheduledBackup.class, "db"), "spec: {suspend: true}");
        patch(tenant.child(Database.class, "db-app"), "spec: {databaseReclaimPolicy: delete}");
        patch(tenant.child(Secret.class, "backup-" + tenant.name), "stringData: {KEY: wrong}");
        tenant.child(LimitRange.class, "tenant-limits").delete();
        tenant.child(Secret.class, "db-app").delete();

        Eventually.holds(() -> assertThat(bodies.get()).isEqualTo(before));
        assertThat(tenant.secret("default", "db-app")).containsEntry("password", password);
    }

    @Test
    void changesAreAppliedAndWhatLeavesTheSpecLeavesTheCluster() {
        tenant.with(
                        "{labels: {old: x}, postgres: {parameters: {work_mem: 8MB}, pooler: {}, databases: [{name: app}, {name: extra}], roles: [{name: reader, login: true}]}}")
                .active();
        String uid = tenant.clusterUid();

        tenant.withClass(
                        "{instances: 2, storage: {size: 2Gi}, imageName: null, imageCatalogRef: {kind: ClusterImageCatalog, name: pg, major: 17}, serviceAccountTemplate: {metadata: {annotations: {role: 'r-{tenant}'}}}}")
                .credentials("rotated")
                .with(
                        "{labels: null, postgres: {parameters: null, pooler: null, databases: [{name: app}], roles: null}}")
                .active();

        Eventually.holds(() -> {
            ClusterSpec spec = tenant.cluster().getSpec();
            assertThat(List.of(
                            spec.getInstances(),
                            spec.getStorage().getSize(),
                            spec.getImageCatalogRef().getName()))
                    .containsExactly(2L, "2Gi", "pg");
            assertThat(spec.getImageName()).isNull();
            assertThat(spec.getServiceAccountTemplate().getMetadata().getAnnotations())
                    .containsEntry("role", "r-" + tenant.name);
            assertThat(spec.getPostgresql().getParameters()).isNullOrEmpty();
            assertThat(tenant.secret("default", "backup-" + tenant.name)).containsEntry("KEY", "rotated");
            assertThat(tenant.secret("default", "db-app").get("host")).startsWith("db-rw.");
            assertThat(Stream.of(Database.class, DatabaseRole.class, Pooler.class)
                            .mapToInt(type -> tenant.all(type).size()))
                    .containsExactly(1, 0, 0);
        });
        assertThat(rig.admin()
                        .namespaces()
                        .withName(tenant.namespace())
                        .get()
                        .getMetadata()
                        .getLabels())
                .doesNotContainKey("old");
        assertThat(tenant.clusterUid()).isEqualTo(uid);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "postgres: {className: absent}|ClassMissing|no PostgresClass absent",
                "postgres: {backup: {schedule: '0 0 30 2 *'}}|InvalidSchedule|never fires",
                "postgres: {backup: {schedule: nightly}}|InvalidSchedule|five fields",
                "postgres: {instances: 11}|DatabaseExceedsQuota|the quota allows",
                "resourceQuota: {hard: {requests.memory: 100Mi}}|DatabaseExceedsQuota|requests.memory 384Mi",
                "postgres: {storage: {size: 200Gi}}|DatabaseExceedsLimits|at most 100Gi",
                "postgres: {backup: {objectStore: {destinationPath: 's3://backups/tenants', s3Credentials: {accessKeyId: {name: 'no-{tenant}', key: ID}}}}}|SecretMissing|in the operator's namespace",
                "postgres: {backup: {objectStore: {destinationPath: 's3://backups/tenants', s3Credentials: {accessKeyId: {name: shared, key: ID}}}}}|SharedCredentials|{tenant}"
            })
    void whatOnlyTheOperatorCanSeeDegradesTheTenantAndChangesNothingThatWorked(
            String change, String reason, String words) {
        tenant.active();
        Supplier<List<JsonNode>> specs =
                () -> Stream.of(Cluster.class, ObjectStore.class, ScheduledBackup.class, ResourceQuota.class)
                        .map(type -> Json.tree(tenant.all(type).get(0)).path("spec"))
                        .toList();
        List<JsonNode> before = specs.get();

        tenant.with(change).with("adminUsers: [newcomer]").apply().awaitPhase(TenantStatus.Phase.DEGRADED);

        assertThat(tenant.await("Ready", reason)).contains(words);
        assertThat(specs.get()).isEqualTo(before);
        assertThat(tenant.all(RoleBinding.class)).hasSize(1);
        Eventually.holds(
                () -> assertThat(tenant.events()).extracting(Event::getReason).contains(reason));
    }

    @Test
    void aClassThatArrivesLateOrDisappearsIsNoticed() {
        assertThat(tenant.applyTenant().await("DatabaseReady", "ClassMissing")).contains(tenant.name);
        assertThat(tenant.status().condition("QuotaApplied").orElseThrow().hasStatusTrue())
                .isTrue();
        tenant.applyClass().awaitPhase(TenantStatus.Phase.ACTIVE);

        rig.kubectl().run("delete", "postgresclass", tenant.name);
        tenant.await("DatabaseReady", "ClassMissing");
        assertThat(tenant.cluster().getMetadata().getGeneration()).isOne();
        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.FINAL);
    }

    @Test
    void someoneElsesNamespaceIsNeverChangedOrDeleted() {
        rig.kubectl().run("create", "namespace", tenant.namespace());
        String version = rig.admin()
                .namespaces()
                .withName(tenant.namespace())
                .get()
                .getMetadata()
                .getResourceVersion();

        assertThat(tenant.apply().await("NamespaceReady", "NamespaceConflict")).contains(tenant.namespace());
        tenant.delete().awaitGone();

        assertThat(rig.admin()
                        .namespaces()
                        .withName(tenant.namespace())
                        .get()
                        .getMetadata()
                        .getResourceVersion())
                .isEqualTo(version);
        assertThat(tenant.all(ResourceQuota.class)).isEmpty();
    }
}
