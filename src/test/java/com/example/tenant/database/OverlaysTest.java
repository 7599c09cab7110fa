package com.example.tenant.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.restore.RestoredSnapshots;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Defaults;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverlaysTest {
    private static final String VOLUMES = "walStorage: {size: 2Gi}, tablespaces: [{name: cold, storage: {size: 3Gi}}]";

    private static DatabaseSettings settings(String postgres) {
        return Specs.database(Specs.STORE, "postgres: {" + postgres + "}");
    }

    private static JsonNode spec(DatabaseSettings settings, ImmutableSettings immutable, BootstrapPlan plan) {
        return Json.tree(Overlays.mergeInto(
                        Clusters.desired(settings, immutable, plan, null, List.of(), null), immutable.overlay())
                .getSpec());
    }

    private static Seal.Snapshot snapshot(String name, long gibibytes, String... labels) {
        return new Seal.Snapshot(
                name,
                name,
                "driver",
                null,
                gibibytes << 30,
                Stream.of(labels)
                        .map(label -> label.split("="))
                        .collect(Collectors.toMap(pair -> "cnpg.io/" + pair[0], pair -> pair[1])),
                Map.of());
    }

    private static JsonNode restored(DatabaseSettings settings, String archived, Seal.Snapshot... snapshots) {
        var source = new RestoreSource(
                Specs.of(
                        TenantArchive.class,
                        "{metadata: {name: a}, spec: {storage: {size: 1Gi}, databases: [{name: app, owner: app}], clusterOverlay: {"
                                + archived + "}}}"),
                null,
                null,
                List.of(snapshots),
                null,
                false,
                null);
        ImmutableSettings immutable = RestoreBootstrap.immutableSettings(settings, source);
        return spec(settings, immutable, RestoreBootstrap.of("n", "db", source, immutable.first(), false));
    }

    @ParameterizedTest
    @CsvSource({"3, 2", "2, 1", "1, 0"})
    void noCommitWaitsForMoreStandbysThanThereAre(int instances, int standbys) {
        DatabaseSettings settings = settings(
                "instances: " + instances + ", clusterOverlay: {postgresql: {synchronous: {method: any, number: 2}}}");

        JsonNode synchronous = spec(
                        settings,
                        ImmutableSettings.forNew(settings),
                        BootstrapPlan.empty("db", settings.databasesAndOwners().get(0)))
                .at("/postgresql/synchronous");

        assertThat(synchronous.path("number").asInt()).isEqualTo(standbys);
        assertThat(synchronous.isMissingNode()).isEqualTo(standbys == 0);
        assertThat(Overlays.fewerStandbys(settings.overlay().accepted(), instances)
                        .isPresent())
                .isEqualTo(standbys < 2);
    }

    @Test
    void everyVolumeCountsAgainstTheQuotaAndTheLimits() {
        DatabaseSettings settings = settings("instances: 2, storage: {size: 1Gi}, clusterOverlay: {" + VOLUMES + "}");

        assertThat(QuotaUsage.of(settings))
                .containsEntry("persistentvolumeclaims", BigDecimal.valueOf(6))
                .containsEntry("requests.storage", BigDecimal.valueOf(12L << 30));
        assertThatThrownBy(() -> QuotaUsage.requireFit(
                        settings("clusterOverlay: {walStorage: {size: 200Gi}}"), Map.of(), Defaults.LIMITS))
                .hasMessageContaining("walStorage has storage 200Gi");
    }

    @Test
    void anArchiveRecordsWhatItsBackupsNeedAndNothingThatStaysBehind() {
        assertThat(RestoreRequirements.recorded(
                        Sample.yaml("{instances: 3, postgresUID: 26, postgresGID: 26, enablePDB: true}")))
                .isNull();
        assertThat(Json.sorted(RestoreRequirements.recorded(Sample.yaml("""
            {postgresUID: 999, walStorage: {pvcTemplate: {volumeName: by-hand, storageClassName: fast, resources: {requests: {storage: 2Gi}}}},
             env: [{name: TZ, value: UTC}, {name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}],
             postgresql: {synchronous: {method: any, number: 1}, extensions: [{name: vector}]}}"""))).toString())
                .isEqualTo(Json.sorted(
                                Sample.yaml(
                                        "{postgresUID: 999, walStorage: {size: 2Gi, storageClass: fast}, env: [{name: TZ, value: UTC}], postgresql: {extensions: [{name: vector}]}}"))
                        .toString());
    }

    @Test
    void aRestoreHasTheArchivesVolumesUserAndLibrariesWhateverTheSettingsSay() {
        JsonNode spec = restored(
                settings(
                        "clusterOverlay: {postgresUID: 5, walStorage: {size: 1Gi}, tablespaces: [{name: new, storage: {size: 1Gi}}], bootstrap: {initdb: {dataChecksums: true}}}"),
                VOLUMES + ", postgresUID: 999, postgresql: {shared_preload_libraries: [timescaledb]}");

        assertThat(spec.at("/walStorage/size").asText()).isEqualTo("2Gi");
        assertThat(spec.path("tablespaces").findValuesAsText("name")).containsExactly("new", "cold");
        assertThat(spec.path("postgresUID").asInt()).isEqualTo(999);
        assertThat(spec.at("/postgresql/shared_preload_libraries/0").asText()).isEqualTo("timescaledb");
        assertThat(spec.path("bootstrap").has("initdb")).isFalse();
    }

    @Test
    void eachVolumeStartsFromItsOwnSnapshotAndOneWithoutComesLater() {
        Seal.Snapshot data = snapshot("b", 1, "pvcRole=PG_DATA");
        Seal.Snapshot wal = snapshot("b-wal", 20, "pvcRole=PG_WAL");
        Seal.Snapshot cold = snapshot("b-tbs-cold", 3, "pvcRole=PG_TABLESPACE", "tablespaceName=cold");

        JsonNode all = restored(settings("storage: {size: 1Gi}"), VOLUMES, wal, data, cold);
        JsonNode older = restored(settings("clusterOverlay: {postgresUID: 5}"), VOLUMES, data);

        assertThat(Stream.of("storage", "walStorage", "tablespaceStorage/cold")
                        .map(volume -> all.at("/bootstrap/recovery/volumeSnapshots/" + volume + "/name")
                                .asText()))
                .containsExactlyElementsOf(Stream.of(data, wal, cold)
                        .map(snapshot -> RestoredSnapshots.name("n", "db", snapshot))
                        .toList());
        assertThat(List.of(
                        all.at("/storage/size").asText(),
                        all.at("/walStorage/size").asText()))
                .containsExactly("1Gi", String.valueOf(20L << 30));
        assertThat(older.has("walStorage") || older.has("tablespaces")).isFalse();
        assertThat(older.path("postgresUID").asInt())
                .as("the owner of the snapshot's files")
                .isEqualTo(26);
    }

    @Test
    void snapshotsWhoseBackupHasGoneCountOnlyIfEachVolumeHasOne() {
        Instant now = Instant.parse("2026-03-01T12:00:00Z");
        List<SnapshotFacts> snapshots = Stream.of("whole:PG_DATA", "whole:PG_WAL", "half:PG_DATA")
                .map(words -> {
                    var ref = new ObjectRef(
                            VolumeSnapshot.class, "n", words, words, "1", now, null, List.of(), List.of());
                    return new SnapshotFacts(
                            ref,
                            null,
                            true,
                            Map.of(Cnpg.BACKUP_NAME, words.split(":")[0], Cnpg.PVC_ROLE, words.split(":")[1]),
                            Map.of(
                                    Cnpg.CLUSTER_MANIFEST,
                                    Sample.yaml("{metadata: {uid: u}, spec: {walStorage: {size: 1Gi}}}")
                                            .toString()),
                            new SnapshotFacts.Content(ref, false, words, "driver", null, null));
                })
                .toList();

        assertThat(new NamespaceInventory(List.of(), List.of(), List.of(), snapshots)
                        .snapshotBackups(new Lineage("f", "u", Instant.MIN, Instant.MAX), now))
                .extracting(BackupFacts::snapshots)
                .containsExactly(List.of("whole:PG_DATA", "whole:PG_WAL"));
    }
}
