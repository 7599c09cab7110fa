package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.ControlPlane;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.standin.Storage;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Starts today's operator on what earlier releases had stored: running databases, and operations caught at each step. */
class UpgradeIT {

    private static final Pattern TIME = Pattern.compile("20[0-9]{2}-[0-9]{2}-[0-9]{2}T[0-9:]{8}");

    /** Each time is moved by as much as has passed since the capture, as if the upgrade took a moment. */
    private static List<ObjectNode> asOfNow(Path file) {
        String text = Unchecked.get(() -> Files.readString(file));
        Function<MatchResult, Instant> time = match -> Instant.parse(match.group() + "Z");
        Duration passed = Duration.between(
                time.apply(TIME.matcher(text).results().findFirst().orElseThrow()), Instant.now());
        return TIME.matcher(text)
                .replaceAll(match -> Times.stamp(time.apply(match).plus(passed)).replace("Z", ""))
                .lines()
                .filter(line -> line.startsWith("{"))
                .map(line -> Json.read(line, ObjectNode.class))
                .map(UpgradeIT::withCnpgVersion)
                .toList();
    }

    /** CNPG marks its pods so. The stand-in that made these did not. */
    private static ObjectNode withCnpgVersion(ObjectNode object) {
        if (object.path("kind").asText().equals("Pod")) {
            object.withObject("/metadata/annotations").put("cnpg.io/operatorVersion", "1.30.0");
        }
        return object;
    }

    /** Returns them by the name of their file. */
    private static Map<String, List<ObjectNode>> store(String release, ControlPlane plane) {
        Map<String, List<ObjectNode>> states = new TreeMap<>();
        Stream.of(Path.of("src/test/resources/compatibility", release, "states")
                        .toFile()
                        .listFiles())
                .forEach(file -> states.put(file.getName().replace(".yaml", ""), asOfNow(file.toPath())));
        states.values().stream().flatMap(List::stream).forEach(plane::store);
        return states;
    }

    private static String tenantOf(List<ObjectNode> state) {
        return state.get(0).at("/metadata/name").asText();
    }

    /** All that CNPG restarts or stops a database for, and more, with the pods that run it. */
    private static Map<String, Object> databases(Rig rig, String tenant, Function<Cluster, ObjectNode> spec) {
        Map<String, Object> all = new TreeMap<>();
        var live = TenantConventions.live(rig.admin());
        for (Namespace namespace : live.of(Namespace.class, tenant)) {
            String name = namespace.getMetadata().getName();
            for (Cluster cluster : live.in(Cluster.class, name)) {
                all.put(
                        name,
                        Arrays.asList(
                                cluster.getMetadata().getUid(),
                                // What 0.1.0 has let go of is not written at all.
                                MetadataKeys.annotation(namespace, MetadataKeys.RETAINED) == null
                                        ? spec.apply(cluster)
                                        : Json.tree(cluster.getSpec()),
                                MetadataKeys.annotation(cluster, Cnpg.HIBERNATION),
                                MetadataKeys.annotation(cluster, Cnpg.RESTARTED_AT),
                                live.in(ObjectStore.class, name).stream()
                                        .map(UpgradeIT::withoutCompression)
                                        .toList(),
                                live.in(Pod.class, name).stream()
                                        .map(pod -> pod.getMetadata().getUid())
                                        .toList(),
                                live.in(Backup.class, name).stream()
                                        .map(backup -> backup.getMetadata().getUid())
                                        .toList(),
                                live.in(Secret.class, name).stream()
                                        .filter(secret ->
                                                !secret.getMetadata().getName().endsWith("-health.queries"))
                                        .map(LoginSecrets::passwordIn)
                                        .toList()));
            }
        }
        return all;
    }

    /** The sidecar reads it anew for each upload. */
    private static ObjectNode withoutCompression(ObjectStore store) {
        ObjectNode spec = Json.tree(store.getSpec());
        spec.findParents("compression").forEach(part -> ((ObjectNode) part).remove("compression"));
        return spec;
    }

    /** CNPG reloads these without a restart. */
    private static ObjectNode withHealthQueries(Cluster cluster) {
        // The API server fills these in from the upstream CRD. The subset in crds/external/ does not have them.
        String defaults =
                System.getenv("UPSTREAM_CRDS") == null ? "" : ", disableDefaultQueries: false, enablePodMonitor: false";
        return Json.merge(
                cluster.getSpec(),
                Sample.yaml("monitoring: {customQueriesSecret: [{key: queries, name: "
                        + cluster.getMetadata().getName()
                        + "-health.queries}]" + defaults + "}"));
    }

    /** The only other fields that change. They say how a later restart or drain goes, and CNPG restarts nothing for them. */
    private static ObjectNode withShortRestarts(Cluster cluster) {
        ObjectNode spec = withHealthQueries(cluster).put("smartShutdownTimeout", 5L);
        if (cluster.getSpec().getInstances() > 1) {
            return spec.put("primaryUpdateMethod", "switchover");
        }
        return spec.has("plugins") || spec.has("backup")
                ? spec
                : Json.merge(
                        spec,
                        Sample.yaml(
                                "{enablePDB: false, inheritedMetadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}}}"));
    }

    @Test
    void everyRemovalOf010EndsAndNoRunningDatabaseIsTouched() {
        var plane = new ControlPlane();
        plane.installExternalCrds(file -> true);
        try (var rig = new Rig(plane, new Storage())) {
            Map<String, List<ObjectNode>> states = store("0.1.0", plane);
            Sample running = Sample.named(rig, tenantOf(states.remove("running")));
            Map<String, Object> before = databases(rig, running.name, UpgradeIT::withShortRestarts);
            assertThat(before).hasSize(6);
            // As a sync from Git may do while the operator is being upgraded.
            String rewinding = tenantOf(states.get("rewind-committed"));
            RestoreFrom asked = Sample.named(rig, rewinding)
                    .tenant()
                    .getSpec()
                    .environments()
                    .get(0)
                    .postgres()
                    .restoreFrom();
            rig.kubectl()
                    .run(
                            "patch",
                            "tenant",
                            rewinding,
                            "--type=json",
                            "-p",
                            "[{op: remove, path: /spec/environments/0/postgres/restoreFrom}]");
            plane.startControllers();
            rig.startCnpg();
            rig.startOperator(Map.of());

            Sample rewound = Sample.named(rig, tenantOf(states.remove("rewind-committed")));
            Eventually.holds(() -> assertThat(rewound.archives())
                    .extracting(archive -> archive.getSpec().phase())
                    .containsExactly(TenantArchive.Phase.SEALED, TenantArchive.Phase.LIVE));
            assertThat(rewound.awaitPhase(TenantStatus.Phase.ACTIVE)
                            .newestArchive()
                            .restoredFrom()
                            .archive())
                    .isEqualTo(rewound.archiveName(0));
            assertThat(rewound.newestArchive().restoredFrom().request()).isEqualTo(asked);
            assertThat(states).hasSize(14).allSatisfy((step, state) -> {
                Sample tenant = Sample.named(rig, tenantOf(state));
                Seal seal = tenant.awaitGone().newestArchive().seal();
                assertThat(seal.basis())
                        .as(step)
                        .isEqualTo(
                                step.endsWith("verifying")
                                        ? Seal.Basis.VERIFIED
                                        : step.endsWith("recent") ? Seal.Basis.RECENT : Seal.Basis.FINAL);
                assertThat(seal.backupID()).as(step).isNotNull();
                assertThat(seal.retainedVolumes() != null).as(step).isEqualTo(step.endsWith("snapshots"));
                assertThat(rig.admin().namespaces().withName(tenant.namespace()).get())
                        .as(step)
                        .isNull();
                if (step.endsWith("recent")) {
                    assertThat(tenant.events())
                            .extracting(Event::getMessage)
                            .anyMatch(message -> message.contains("its last WAL is archived"));
                }
                // A final backup that 0.1.0 had taken is not taken again.
                state.stream()
                        .map(object -> object.at("/metadata/name").asText())
                        .filter(name -> name.startsWith("db-final-"))
                        .forEach(name -> assertThat(seal.backupName()).as(step).isEqualTo(name));
            });

            assertThat(rig.admin().resources(TenantArchive.class).list().getItems())
                    .as("nothing of 0.1.0 expires unless someone asks")
                    .allMatch(archive -> archive.getSpec().eraseAfter() == null
                            && archive.getSpec().expireWAL() == null
                            && archive.getStatus().expiry() == null);
            running.await("ReplicationActive", "AsDesired");
            assertThat(databases(
                            rig,
                            running.awaitPhase(TenantStatus.Phase.ACTIVE).name,
                            cluster -> Json.tree(cluster.getSpec())))
                    .isEqualTo(before);
        }
    }

    @Test
    void everyOperationOf020EndsAndNoRunningDatabaseIsTouched() {
        var plane = new ControlPlane();
        plane.installExternalCrds(file -> true);
        try (var rig = new Rig(plane, new Storage())) {
            Map<String, Sample> tenants = new TreeMap<>();
            store("0.2.0", plane).forEach((step, state) -> tenants.put(step, Sample.named(rig, tenantOf(state))));
            Function<Function<Cluster, ObjectNode>, List<Object>> running = spec -> Stream.of("running", "hold")
                    .<Object>map(step -> databases(rig, tenants.get(step).name, spec))
                    .toList();
            List<Object> before = running.apply(UpgradeIT::withHealthQueries);
            plane.startControllers();
            rig.startCnpg();
            rig.startOperator(Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m", "BACKUP_TIMEOUT", "10m"));

            assertThat(tenants).hasSize(32).allSatisfy((step, tenant) -> {
                if (step.startsWith("removal")) {
                    Seal seal = tenant.awaitGone().newestArchive().seal();
                    assertThat(seal.backupID()).as(step).isNotNull();
                    assertThat(seal.end() == null)
                            .as("%s: its end is read while its Cluster is there", step)
                            .isEqualTo(step.endsWith("-deleted"));
                    assertThat(rig.admin()
                                    .namespaces()
                                    .withName(tenant.namespace())
                                    .get())
                            .as(step)
                            .isNull();
                } else if (step.matches("move-[1-4].*")) {
                    // These had not started on the new store. Their inspection is Off, so today's move cannot begin.
                    assertThat(tenant.await("UpToDate", "ChangeRefused"))
                            .as(step)
                            .contains("inspection is Off");
                    Eventually.holds(() -> {
                        assertThat(tenant.condition("Ready"))
                                .as("%s: %s", step, tenant.status().conditions())
                                .isEqualTo("True");
                        ArchiveSpec first = tenant.archives().get(0).getSpec();
                        assertThat(first.phase()).as(step).isEqualTo(TenantArchive.Phase.LIVE);
                        assertThat(ClusterFacts.of(tenant.cluster()))
                                .matches(facts -> facts.archivesTo(first) && !facts.hibernated());
                        assertThat(tenant.cluster().getSpec().getPostgresql().getPg_hba())
                                .isNullOrEmpty();
                        assertThat(tenant.archives().stream().skip(1))
                                .allMatch(archive -> archive.getSpec().unused());
                    });
                } else if (step.matches("(rewind|upgrade|move).*")) {
                    Eventually.holds(() -> {
                        assertThat(tenant.archives())
                                .as(step)
                                .extracting(archive -> archive.getSpec().phase())
                                .containsExactly(TenantArchive.Phase.SEALED, TenantArchive.Phase.LIVE);
                        assertThat(tenant.newestArchive().clusterUID()).as(step).isEqualTo(tenant.clusterUid());
                        assertThat(tenant.condition("Ready"))
                                .as("%s: %s", step, tenant.status().conditions())
                                .isEqualTo("True");
                    });
                }
            });

            Sample snapshots = tenants.get("removal-10-committed-snapshots");
            assertThat(snapshots.disk(snapshots.awaitVolume(0, "db-1", RetainedVolume.State.RETAINED)))
                    .isNotNull();
            assertThat(tenants.get("hold").newestArchive().onHold()).isTrue();
            assertThat(Json.tree(tenants.get("running")
                                    .child(ObjectStore.class, "db")
                                    .require()
                                    .getSpec())
                            .findValuesAsText("compression"))
                    .containsExactlyInAnyOrder("snappy", "zstd");
            assertThat(running.apply(cluster -> Json.tree(cluster.getSpec()))).isEqualTo(before);
        }
    }

    @Test
    void everyOperationOf030EndsAndItsVolumesAndLocationsStay() {
        var plane = new ControlPlane();
        plane.installExternalCrds(file -> true);
        try (var rig = new Rig(plane, new Storage())) {
            Map<String, Sample> tenants = new TreeMap<>();
            store("0.3.0", plane).forEach((step, state) -> tenants.put(step, Sample.named(rig, tenantOf(state))));
            Sample retained = tenants.remove("retained");
            Sample locations = tenants.remove("locations");
            Sample running = tenants.remove("running");
            Supplier<List<Object>> untouched = () -> List.of(
                    databases(rig, running.name, cluster -> Json.tree(cluster.getSpec())),
                    locations.newestArchive().otherLocations(),
                    retained.newestArchive().retained(),
                    retained.newestArchive().retainedVolumes().stream()
                            .map(volume -> retained.disk(volume).getSpec())
                            .toList());
            List<Object> before = untouched.get();
            assertThat(locations.newestArchive().otherLocations())
                    .extracting(Location::role)
                    .containsExactlyInAnyOrder(Location.Role.values());
            assertThat(retained.newestArchive().retainedVolumes()).hasSize(2);
            assertThat(tenants.values().stream()
                            .map(tenant -> tenant.operations().get(0).phase()))
                    .contains(DatabaseOperation.Phase.values());
            plane.startControllers();
            rig.startCnpg();
            rig.startOperator(Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m", "BACKUP_TIMEOUT", "10m"));

            tenants.forEach((step, tenant) -> {
                DatabaseOperation.Phase end = step.endsWith("failed")
                        ? DatabaseOperation.Phase.FAILED
                        : step.matches(".*(rolling-back|cancelled)")
                                ? DatabaseOperation.Phase.CANCELLED
                                : DatabaseOperation.Phase.SUCCEEDED;
                tenant.awaitOperation(0, end);
                assertThat(tenant.operations()).as("%s is not repeated", step).hasSize(1);
                assertThat(tenant.archives())
                        .as(step)
                        .filteredOn(archive -> archive.seal() == null)
                        .hasSize(1);
            });
            running.awaitAnotherPass();
            assertThat(untouched.get()).isEqualTo(before);
        }
    }
}
