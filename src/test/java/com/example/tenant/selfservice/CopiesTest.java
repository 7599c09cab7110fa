package com.example.tenant.selfservice;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.removal.gate.ScratchClearances;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiesTest {
    private static final String WITH_KEYS =
            "{destinationPath: 's3://b', s3Credentials: {accessKeyId: {name: k, key: a}, secretAccessKey: {name: k, key: b}}}";
    private static final CopyObjects COPY =
            new CopyObjects(Specs.of(DatabaseCopy.class, "metadata: {name: old, namespace: acme-default, uid: c1}"));

    private static Cluster copyOf(String store, String postgres) {
        TenantArchive archive = Specs.of(
                TenantArchive.class,
                "{metadata: {name: a}, spec: {clusterName: db, serverName: db-1, storage: {size: 5Gi}, databases: [{name: app, owner: app}], objectStore: %s}}"
                        .formatted(store));
        return COPY.cluster(
                Specs.database(Specs.STORE, "postgres: " + postgres),
                new RestoreSource(archive, null, "b1", List.of(), null, false, null));
    }

    @Test
    void aCopyReadsTheOriginalsStoreAndKeepsItsRulesButNeitherArchivesNorReplicates() {
        JsonNode spec = Json.tree(copyOf(
                        WITH_KEYS,
                        "{instances: 3, parameters: {max_logical_replication_workers: '8', work_mem: 8MB}, clusterOverlay: {postgresql: {pg_hba: [hostnossl all all all reject]}, enablePDB: true, inheritedMetadata: {labels: {team: a}}}}")
                .getSpec());

        assertThat(spec.at("/externalClusters/0/plugin/parameters"))
                .isEqualTo(Sample.yaml("{barmanObjectName: db, serverName: db-1}"));
        assertThat(spec.at("/postgresql"))
                .isEqualTo(
                        Sample.yaml(
                                "{parameters: {cron.launch_active_jobs: 'off', timescaledb.max_background_workers: '0', max_logical_replication_workers: '0',  work_mem: 8MB}, pg_hba: [hostnossl all all all reject]}"));
        assertThat(spec.at("/inheritedMetadata/labels"))
                .isEqualTo(Sample.yaml("{team: a, tenant.example.com/copy-uid: c1}"));
        assertThat(spec.path("instances").asInt()).isOne();
        assertThat(spec.path("enablePDB").asBoolean(true)).isFalse();
        assertThat(List.of("plugins", "backup", "serviceAccountName")).noneMatch(spec::has);
    }

    @Test
    void underACloudIdentityItRunsAsTheOriginal() {
        assertThat(copyOf("{destinationPath: 's3://b', s3Credentials: {inheritFromIAMRole: true}}", "{}")
                        .getSpec()
                        .getAdditionalProperties())
                .containsEntry("serviceAccountName", "db");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                               | true
            {name: db}                                       | false
            {labels: {tenant.example.com/component: database}} | false
            {labels: {tenant.example.com/copy-uid: other}}   | false
            {annotations: {tenant.example.com/archive: a}}   | false
            """)
    void onlyAClusterWithAllTheSignsOfACopyGoesWithoutTheGate(String metadata, boolean cleared) {
        Cluster cluster = Json.as(
                Json.merge(
                        copyOf(WITH_KEYS, "{}"),
                        Sample.yaml("metadata: {uid: x, creationTimestamp: '2026-03-01T00:00:00Z'}"),
                        Sample.yaml("metadata: " + metadata)),
                Cluster.class);

        assertThat(ScratchClearances.copy(cluster).isPresent()).isEqualTo(cleared);
        assertThat(CopyClusters.withoutCopies(List.of(cluster))).hasSize(cleared ? 0 : 1);
    }

    @Test
    void aLabelDoesNotHideTheOriginalsVolumeFromTheGate() {
        assertThat(CopyClusters.isOfCopy(Specs.of(
                        PersistentVolumeClaim.class,
                        "metadata: {labels: {cnpg.io/cluster: db, tenant.example.com/copy-uid: c1}}")))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        // An instance with its sidecar requests 150m.
        "300m, 150m, 1, 0, false, false",
        "299m, 150m, 1, 0, true, false",
        "299m, 0, 0, 0, true, false",
        "300m, 150m, 1, 1, true, false",
        "300m, 200m, 0, 0, true, true"
    })
    void theShareOfAnInstanceThatIsAwayIsKeptFree(
            String hard, String used, int pods, int starting, boolean copyLacks, boolean originalLacks) {
        DatabaseSettings original = Specs.database(Specs.STORE, "");
        var room = new CopyQuota(
                List.of(Specs.of(
                        ResourceQuota.class,
                        "{spec: {hard: {requests.cpu: %s}}, status: {used: {requests.cpu: %s}}}"
                                .formatted(hard, used))),
                Collections.nCopies(
                        pods,
                        Specs.of(
                                Pod.class,
                                "{metadata: {labels: {cnpg.io/cluster: db, cnpg.io/podRole: instance}}, status: {phase: Running}}")),
                List.of(),
                original);

        assertThat(room.shortageForCopy(original, Collections.nCopies(starting, "copy-1"))
                        .isPresent())
                .isEqualTo(copyLacks);
        assertThat(room.shortageForOriginal().isPresent()).isEqualTo(originalLacks);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {storage: {size: 5Gi}}                        |
        {storage: {size: 8Gi}}                        | requests.storage 3Gi
        {storage: {size: 5Gi}, pooler: {instances: 1}} | pods 1
        """)
    void anOriginalThatServesMayStillLackRoomToGrowOrForItsPooler(String postgres, String lack) {
        var room = new CopyQuota(
                List.of(
                        Specs.of(
                                ResourceQuota.class,
                                "{spec: {hard: {pods: 2, requests.storage: 11Gi}}, status: {used: {pods: 2, requests.storage: 10Gi}}}")),
                List.of(
                        Specs.of(
                                Pod.class,
                                "{metadata: {labels: {cnpg.io/cluster: db, cnpg.io/podRole: instance}}, status: {phase: Running}}")),
                List.of(Specs.of(PersistentVolumeClaim.class, "spec: {resources: {requests: {storage: 5Gi}}}")),
                Specs.database(Specs.STORE, "postgres: " + postgres));
        assertThat(room.shortageForOriginal().map(text -> text.split(",")[0])).isEqualTo(Optional.ofNullable(lack));
    }
}
