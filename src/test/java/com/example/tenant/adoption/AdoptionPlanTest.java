package com.example.tenant.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AdoptionPlanTest {
    private static final String STORE =
            "{destinationPath: 's3://old/', s3Credentials: {accessKeyId: {name: s3, key: ID}}}";
    private static final String IN_TREE = "backup: {retentionPolicy: 7d, barmanObjectStore: " + STORE + "}";
    private static final String CLASS =
            Specs.STORE + ", imageName: 'pg:17', instances: 3, parameters: {work_mem: 1MB}, pooler: {}";
    private static final String DEFAULTS =
            "{enablePDB: true, postgresql: {parameters: {wal_level: logical, work_mem: 4MB}}}";

    private final List<TenantArchive> archives = new ArrayList<>();
    private final List<ObjectStore> stores = new ArrayList<>();

    private RunningCluster running(String spec) {
        return new RunningCluster(
                Json.as(
                        Json.merge(
                                Sample.yaml("""
                    metadata: {name: pg, namespace: shop, uid: u, resourceVersion: '1', creationTimestamp: '2025-01-01T00:00:00Z'}
                    spec: {instances: 2, imageName: 'pg:16', storage: {size: 5Gi}, bootstrap: {initdb: {database: shop, owner: clerk}}}
                    status: {currentPrimary: pg-1}
                    """),
                                Sample.yaml("spec: " + DEFAULTS),
                                Sample.yaml("spec: {" + spec + "}")),
                        Cluster.class),
                stores,
                List.of(),
                List.of(),
                List.of());
    }

    private static ObjectNode fitting(RunningCluster running) {
        PostgresClass.Spec ofClass = Specs.of(PostgresClass.Spec.class, "{" + CLASS + "}");
        return new MatchingSettings(running, Sample.yaml(DEFAULTS), ofClass, Json.tree(ofClass)).postgres();
    }

    private AdoptionPlan plan(RunningCluster running, JsonNode postgres) {
        String spec = "environments: [{name: prod, namespace: shop, postgres: " + postgres + "}]";
        return AdoptionPlan.of(
                running,
                new AdoptionPlan.Inputs(
                        Specs.tenant(spec),
                        Specs.database(CLASS, spec),
                        archives,
                        false,
                        new ResourceDiff(TenantConventions.INSTANCE),
                        Instant.parse("2026-03-01T00:00:00Z")));
    }

    private AdoptionPlan plan(String spec) {
        return plan(running(spec), fitting(running(spec)));
    }

    @Test
    void theFittingTenantChangesNothingButTheArchiverAndKeepsTheFolder() {
        AdoptionPlan plan = plan(
                IN_TREE
                        + ", stopDelay: 300, walStorage: {size: 1Gi}, postgresql: {parameters: {max_connections: '300'}, synchronous: {method: any, number: 1}}");

        assertThat(plan.obstacles()).isEmpty();
        assertThat(plan.restarts()).containsExactly("they get the backup sidecar");
        assertThat(plan.changes())
                .filteredOn(change -> change.startsWith("its spec"))
                .containsExactly("its spec.backup.target becomes primary");
        ArchiveSpec archive = plan.archive().getSpec();
        assertThat(StoreLocation.folderOf(archive).orElseThrow().url()).isEqualTo("s3://old/pg");
        assertThat(archive.createdAt())
                .as("so that the earlier backups are in its life")
                .isEqualTo("2025-01-01T00:00:00Z");
        assertThat(archive.recoveryParameters()).containsEntry("max_connections", 300);
        assertThat(archive.clusterOverlay().has("walStorage")).isTrue();
        assertThat(plan.credentials())
                .containsExactly(Map.entry(
                        archive.objectStore().s3Credentials().accessKeyId().name(), "s3"));
    }

    @Test
    void aTenantThatWouldUndoTheClustersSettingsIsRefused() {
        RunningCluster running = running(IN_TREE);

        assertThat(plan(running, MatchingSettings.adoptOnly(running.cluster())).obstacles())
                .anyMatch(obstacle -> obstacle.contains("lacks its database shop with the owner clerk"))
                .anySatisfy(obstacle -> assertThat(obstacle)
                        .contains(
                                "instances becomes 3 (was 2)",
                                "work_mem becomes 1MB (was 4MB)",
                                "another major version",
                                "kubectl tenant adopt shop"));
    }

    @Test
    void whatIsOnlyAddedIsAnnouncedWithItsRestart() {
        RunningCluster running = running("");

        AdoptionPlan plan = plan(running, fitting(running).set("resources", Sample.yaml("limits: {memory: 8Gi}")));

        assertThat(plan.obstacles()).isEmpty();
        assertThat(plan.restarts()).contains("spec.resources.limits.memory changes");
        assertThat(plan.changes()).contains("its backups go to a new folder in s3://backups/acme/prod");
    }

    @Test
    void aSidecarThatWorksIsNotRestartedForItsSizeAndArchivesWithoutIsWalArchiver() {
        stores.add(Specs.of(
                ObjectStore.class,
                "{metadata: {name: theirs}, spec: {configuration: " + STORE
                        + ", instanceSidecarConfiguration: {env: [{name: A, value: b}]}}}"));
        AdoptionPlan plan =
                plan("plugins: [{name: " + Cnpg.PLUGIN + ", parameters: {barmanObjectName: theirs, serverName: v2}}]");

        assertThat(plan.restarts()).isEmpty();
        ArchiveSpec archive = plan.archive().getSpec();
        assertThat(archive.serverName()).isEqualTo("v2");
        Function<String, JsonNode> sidecar = ofClass ->
                Json.tree(ObjectStores.own(Specs.database(CLASS + ofClass, ""), archive.objectStore(), null, archive)
                        .getSpec()
                        .getInstanceSidecarConfiguration()
                        .getResources());
        assertThat(sidecar.apply("")).isEmpty();
        assertThat(sidecar.apply(", sidecarResources: {limits: {cpu: '2'}}")
                        .at("/limits/cpu")
                        .asText())
                .isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bootstrap: {initdb: {database: shop, owner: postgres}}",
                "bootstrap: {initdb: {database: postgres, owner: postgres, secret: {name: theirs}}}",
                "env: [{name: AWS_ACCESS_KEY_ID, valueFrom: {secretKeyRef: {name: s3, key: ID}}}, {name: TZ, value: UTC}]",
                "replica: {primary: pg, source: old}",
                "replica: {self: eu, primary: eu, source: old}",
                "nodeMaintenanceWindow: {inProgress: true}"
            })
    void whatLeavesThePromiseWholeIsAdoptedAsItIs(String spec) {
        AdoptionPlan plan = plan(IN_TREE + ", " + spec);

        assertThat(plan.obstacles()).isEmpty();
        assertThat(plan.restarts()).containsExactly("they get the backup sidecar");
        assertThat(plan.changes()).noneMatch(change -> change.contains("new password"));
        assertThat(BootstrapPlan.ownerSecret(plan.desired()))
                .isEqualTo(BootstrapPlan.ownerSecret(running(spec).cluster()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3://backups/acme/prod", "s3://rivals/rival/default", "s3://rivals"})
    void noFolderIsKeptThatIsOrHoldsAnothers(String destination) {
        archives.add(
                Specs.of(
                        TenantArchive.class,
                        "spec: {tenant: rival, serverName: db-1, objectStore: {destinationPath: 's3://rivals/rival/default'}}"));

        AdoptionPlan plan = plan("backup: {barmanObjectStore: {serverName: rival, destinationPath: '" + destination
                + "', s3Credentials: {inheritFromIAMRole: true}}}");

        assertThat(plan.archive().getSpec())
                .matches(spec -> !spec.keepsAdoptedFolder() && spec.serverName().startsWith("pg-2026"));
        assertThat(plan.credentials()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        replica: {enabled: true}                                    | spec.replica must be removed first
        replica: {primary: other}                                   | spec.replica must be removed first
            env: [{name: AWS_ACCESS_KEY_ID, value: other}]              | spec.env must be removed first
            postgresql: {enableAlterSystem: true}                       | spec.postgresql.enableAlterSystem must be removed first
        serviceAccountName: shared                                  | spec.serviceAccountName must be removed first
        nodeMaintenanceWindow: {inProgress: true, reusePVC: false}                   | spec.nodeMaintenanceWindow must be removed first
        plugins: [{name: pgbackrest, isWALArchiver: true}]          | spec.plugins must be removed first
        inheritedMetadata: {annotations: {tenant.example.com/allow-delete: 'true'}} | rely on tenant.example.com/allow-delete
        backup: {barmanObjectStore: {destinationPath: 's3://old', s3Credentials: {inheritFromIAMRole: true}}} | its store is keyless
        backup: {barmanObjectStore: {destinationPath: 's3://old', s3Credentials: {accessKeyId: {name: a, key: b}}, data: {additionalCommandArgs: [--x]}}} | data.additionalCommandArgs, which no archive can record
        """)
    void whatWouldBreakThePromiseStandsInTheWay(String spec, String cause) {
        assertThat(plan(spec).obstacles()).singleElement().asString().contains(cause);
    }

    @Test
    void noRetentionIsBroughtInThatCouldExpireTheEarlierBackups() {
        RunningCluster running = running(IN_TREE);

        assertThat(plan(running, fitting(running).set("backup", Sample.yaml("retentionPolicy: 1d")))
                        .obstacles())
                .singleElement()
                .asString()
                .contains("could expire its earlier backups, which are kept for 7d");
    }

    @Test
    void aRoleThatWouldGetANewPasswordIsAnnounced() {
        RunningCluster running = running(IN_TREE);

        assertThat(plan(running, fitting(running).setAll(Sample.yaml("roles: [{name: reader, login: true}]")))
                        .changes())
                .filteredOn(change -> change.contains("password"))
                .singleElement()
                .asString()
                .contains("reader");
    }
}
