package com.example.tenant.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.ErasureBuilder;
import com.example.tenant.api.Operation;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.rig.Specs;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Works on what the releases really stored. {@code UpgradeIT} runs the operator on the same files. */
class MigrationTest {
    private static <T> List<T> stored(String state, Class<T> type) {
        return Unchecked.get(() -> Files.readAllLines(Path.of("src/test/resources/compatibility", state + ".yaml")))
                .stream()
                .filter(line -> line.startsWith("{"))
                .map(line -> Json.read(line, ObjectNode.class))
                .filter(object -> object.path("kind").asText().equals(type.getSimpleName()))
                .map(object -> Json.as(object, type))
                .toList();
    }

    private static Operation migrated(String state) {
        Tenant tenant = stored(state, Tenant.class).get(0);
        var owned = new RemovalPlan.OwnedNamespace(
                stored(state, Namespace.class).get(0),
                EnvironmentSettings.of(tenant).get(0),
                null,
                false,
                false);
        Operation record = OldRemovals.recordOf(
                tenant,
                OldRemovals.in(tenant).get(0),
                owned,
                stored(state, TenantArchive.class),
                stored(state, Cluster.class));
        List<TenantStatus.Progress> before = tenant.getStatus().removals();
        tenant.setStatus(Operations.withRecords(tenant.getStatus(), List.of(record)));
        assertThat(OldRemovals.in(tenant)).as("left to migrate").isEmpty();
        assertThat(tenant.getStatus().removals()).isEqualTo(before);
        return record;
    }

    @Test
    void aRemovalThatCanStillBeCancelledIsNotFrozen() {
        Operation record = migrated("0.1.0/states/removal-05-shut-out");
        assertThat(record.committedAt()).isNull();
        assertThat(record.subject().clusterUIDs()).isNull();
    }

    @Test
    void aCommittedRewindGetsItsClusterAndItsRequest() {
        String state = "0.1.0/states/rewind-committed";
        String uid = stored(state, TenantArchive.class).get(0).getSpec().clusterUID();
        Operation record = migrated(state);
        assertThat(record.kind()).isEqualTo(Operation.Kind.REPLACEMENT);
        assertThat(record.restoreFrom().replaces()).isEqualTo(uid);
        assertThat(record.subject().clusterUIDs()).containsExactly(uid);
    }

    @Test
    void theGatesAnnotationGetsTodaysReasonAndAGeneration() {
        Cluster failed = stored("0.1.0/states/removal-04-failed", Cluster.class).get(0);
        Cluster shutOut =
                stored("0.1.0/states/removal-05-shut-out", Cluster.class).get(0);
        for (Cluster cluster : List.of(failed, shutOut)) {
            cluster.getMetadata()
                    .getAnnotations()
                    .put(MetadataKeys.GATE, OldObjects.gateAnnotation(cluster).orElseThrow());
            assertThat(OldObjects.gateAnnotation(cluster)).isEmpty();
        }
        assertThat(ClusterFacts.of(failed).gate().failure().reason()).isEqualTo("BackupFailed");
        assertThat(ClusterFacts.of(shutOut).gate().shutOut().editedSince(ClusterFacts.of(shutOut)))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"ENVIRONMENT, Environment", "DATABASE, Database", "Database,", "other,", ","})
    void theRetainedAnnotationLosesItsCapitals(String stored, String expected) {
        Namespace namespace = new NamespaceBuilder()
                .withNewMetadata()
                .addToAnnotations(MetadataKeys.RETAINED, stored)
                .endMetadata()
                .build();
        assertThat(OldObjects.retainedAnnotation(namespace).orElse(null)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "upgrade-3-stopping, true",
        "upgrade-6-analyzing, true",
        "move-5-proving, true",
        "rewind-5-restoring, false"
    })
    void onlyTheArchiveOfAnUpgradeOrAMoveIsMarkedAsOne(String state, boolean marked) {
        List<String> running = stored("0.2.0/states/" + state, Cluster.class).stream()
                .map(cluster -> cluster.getMetadata().getUid())
                .toList();
        Map<String, TenantArchive> archives = stored("0.2.0/states/" + state, TenantArchive.class).stream()
                .collect(Collectors.toMap(TenantArchive::name, archive -> archive));
        assertThat(archives.values().stream()
                        .map(TenantArchive::getSpec)
                        .sorted(Comparator.comparing(ArchiveSpec::life))
                        .map(spec -> OldObjects.archive(
                                        spec,
                                        archives::get,
                                        source -> running.contains(source.clusterUID()),
                                        () -> "here")
                                .continuesSource()))
                .containsExactly(false, marked);
    }

    @Test
    void onlyAnErasureThatHasBegunIsClaimedForThisInstallation() {
        ArchiveSpec lost = stored("0.2.0/states/hold", TenantArchive.class)
                .get(0)
                .getSpec()
                .withLostAt("2026-01-01T00:00:00Z");
        ArchiveSpec erasing = lost.withErasure(
                ErasureBuilder.builder().startedAt("2026-02-01T00:00:00Z").build());
        assertThat(Stream.of(lost, erasing, erasing.withInstallation("other"))
                        .map(spec -> OldObjects.archive(spec, name -> null, source -> false, () -> "here")
                                .installation()))
                .containsExactly(null, "here", "other");
    }

    @ParameterizedTest
    @CsvSource({"OverlayRefused, true", "Rehearsing, false"})
    void aRefusedOverlayStillKeepsAClusterFromBeingReplaced(String reason, boolean marked) {
        Tenant tenant = stored("0.2.0/states/rewind-1-rehearsing", Tenant.class).get(0);
        Cluster cluster =
                stored("0.2.0/states/rewind-1-rehearsing", Cluster.class).get(0);
        tenant.setStatus(tenant.getStatus()
                .withCauses(List.of(new TenantStatus.Cause(
                        "DatabaseReady", reason, cluster.getMetadata().getNamespace(), ""))));
        assertThat(OldObjects.hasUnmarkedRefusal(tenant, cluster)).isEqualTo(marked);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{step: Returning}", "{failure: no base backup}"})
    void aMoveThatHadFailedOnItsNewStoreGoesBackToItsOldArchive(String state) {
        Cluster cluster = stored("0.2.0/states/move-5-proving", Cluster.class).get(0);
        ObjectNode record = Json.merge(
                Json.read(MetadataKeys.annotation(cluster, OldUpgrade.ANNOTATION), JsonNode.class),
                Specs.of(JsonNode.class, state));
        assertThat(OldMove.on(cluster).orElseThrow().unseal()).isNull();
        cluster.getMetadata().getAnnotations().put(OldUpgrade.ANNOTATION, Json.write(record));

        OldMove move = OldMove.on(cluster).orElseThrow();

        assertThat(move.unseal()).isEqualTo(record.at("/plan/from").asText()).isNotEmpty();
        assertThat(move.patch().at("/spec/plugins"))
                .isEqualTo(record.at("/plan/undo/spec/plugins"))
                .isNotEmpty();
        assertThat(move.patch()
                        .at("/metadata/annotations")
                        .get(OldUpgrade.ANNOTATION)
                        .isNull())
                .isTrue();
    }
}
