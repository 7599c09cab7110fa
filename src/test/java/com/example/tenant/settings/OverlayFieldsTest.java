package com.example.tenant.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverlayFieldsTest {
    private static final List<String> DECIDED = Stream.concat(
                    OverlayFields.ALLOWED.stream(), OverlayFields.REFUSED.keySet().stream())
            .toList();

    private static Stream<String> fieldsOf(String parent, JsonNode schema) {
        return schema.path("properties").propertyStream().flatMap(field -> {
            String path = parent + field.getKey();
            return DECIDED.contains(path) || !field.getValue().has("properties")
                    ? Stream.of(path)
                    : fieldsOf(path + ".", field.getValue());
        });
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "UPSTREAM_CRDS", matches = ".+")
    void eachFieldOfTheUpstreamCrdIsDecidedOnceAndNoOther() throws IOException {
        JsonNode spec = Sample.documents(
                        Files.readString(Path.of(System.getenv("UPSTREAM_CRDS"), "postgresql.cnpg.io_clusters.yaml")))
                .findFirst()
                .orElseThrow()
                .at("/spec/versions/0/schema/openAPIV3Schema/properties/spec");

        assertThat(DECIDED)
                .containsExactlyInAnyOrderElementsOf(fieldsOf("", spec).toList());
    }

    @Test
    void theManualNamesEachFieldThatIsRefused() throws IOException {
        assertThat(Files.readString(Path.of("docs/reference/cluster-overlay.md")))
                .contains(OverlayFields.REFUSED.keySet().stream()
                        .map(path -> path.replaceFirst(".*\\.", "") + "`")
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        instances: 3                                                    | instances is refused: write postgres.instances
        postgresql: {parameters: {work_mem: 1MB}}                       | postgresql.parameters is refused: write postgres.parameters
        bootstrap: {initdb: {owner: postgres}}                          | write postgres.databases[].owner
        plugins: []                                                     | must know where WAL goes
        backup: {target: prefer-standby}                                | primary's last WAL
        backup: {volumeSnapshot: {onlineConfiguration: {waitForArchive: false}}} | primary's last WAL
        postgresql: {enableAlterSystem: true}                           | undo a shut-out
        replica: {enabled: true}                                        | no primary of its own
        nodeMaintenanceWindow: {inProgress: true, reusePVC: false}      | give up volumes
        inheritedMetadata: {annotations: {tenant.example.com/allow-delete: 'true'}} | rely on tenant.example.com/allow-delete
        inheritedMetadata: {labels: {cnpg.io/instanceRole: replica}}    | rely on cnpg.io/instanceRole
        inheritedMetadata: {annotations: {kubectl.kubernetes.io/restartedAt: x}} | rely on kubectl.kubernetes.io/restartedAt
        backup: {volumeSnapshot: {annotations: {cnpg.io/clusterManifest: '{}'}}} | rely on cnpg.io/clusterManifest
        env: [{name: AWS_ENDPOINT_URL_S3, value: 'http://elsewhere'}]   | AWS_ENDPOINT_URL_S3 would change where backups go
        externalClusters: [{name: origin}]                              | the name origin is reserved for the operator
        walStorage: {size: 1Gi, pvcTemplate: {volumeName: anothers}}    | could contain other data
        tablespaces: [{name: a, storage: {size: lots}}]                 | give each volume a size
        ephemeralVolumeSource: {volumeClaimTemplate: {spec: {dataSource: {name: anothers}}}} | could contain other data
        smartShutdownTimeout: soon                                      | wrong type
        postgresql: yes please                                          | postgresql is refused: write an object
        walstorage: {size: 1Gi}                                         | walstorage is refused: this release knows no such field
        postgresql.synchronous: {method: any, number: 1}                | write it as nested fields
        affinity: {nodeSelector: {pool: mine}}                          | the class sets placement.nodeSelector
        """)
    void whatIsRefusedIsNamedAndLeftOut(String field, String reason) {
        OverlaySettings overlay = Specs.database(
                        Specs.STORE + ", placement: {nodeSelector: {pool: db}}",
                        "postgres: {clusterOverlay: {description: stays, " + field + "}}")
                .overlay();

        assertThat(overlay.refused())
                .singleElement()
                .asString()
                .startsWith("clusterOverlay.")
                .contains(reason);
        assertThat(overlay.accepted().paths()).containsExactly("description");
    }

    @Test
    void levelsMergeByKeyAndPlacementAndIdentityReachPoolersAndDrills() {
        DatabaseSettings settings = Specs.database(
                Specs.STORE + ", clusterOverlay: {enablePDB: false, walStorage: {size: 1Gi, storageClass: fast}}",
                "postgres: {clusterOverlay: {walStorage: {size: 2Gi}, affinity: {nodeSelector: {pool: mine}}}}, environments: [{name: prod, postgres: {clusterOverlay: {serviceAccountTemplate: {metadata: {annotations: {role: '{tenant}'}}}}}}]");

        assertThat(settings.overlay().accepted().get("walStorage").toString())
                .isEqualTo("{\"size\":\"2Gi\",\"storageClass\":\"fast\"}");
        assertThat(settings.overlay().accepted().paths()).contains("enablePDB");
        assertThat(settings.placement().nodeSelector()).containsEntry("pool", "mine");
        assertThat(settings.account().metadata().annotations()).containsEntry("role", "acme");
    }
}
