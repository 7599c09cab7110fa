package com.example.tenant.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.LimitsSpec;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Poolers;
import com.example.tenant.naming.Names;
import com.example.tenant.rig.Specs;
import com.example.tenant.util.Quantities;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void environmentBeatsTenantBeatsClassAndOnlyMapsMerge() {
        DatabaseSettings settings = Specs.database(
                Specs.STORE
                        + ", instances: 2, imageName: 'pg:17', storage: {size: 5Gi, storageClass: fast}, parameters: {a: class, b: class, c: class}",
                "postgres: {instances: 3, parameters: {b: tenant, c: tenant}, databases: [{name: one}], imageCatalogRef: {kind: ImageCatalog, name: pg, major: 17}}, environments: [{name: prod, postgres: {storage: {size: 6Gi}, parameters: {c: own}, databases: [{name: two}]}}]");

        assertThat(settings.parameters()).isEqualTo(Map.of("a", "class", "b", "tenant", "c", "own"));
        assertThat(List.of(settings.instances(), settings.size().toString(), settings.storageClass()))
                .containsExactly(3, "6Gi", "fast");
        assertThat(settings.databasesAndOwners()).containsExactly(new ArchiveSpec.Held("two", "two"));
        assertThat(settings.image().name()).isNull();
        assertThat(settings.backup().store().destinationPath()).isEqualTo("s3://backups/acme/prod");
    }

    @Test
    void limitsAreOverriddenTypeByType() {
        List<LimitsSpec.Limit> limits = Specs.environment(
                        "limitRange: {limits: [{type: Container, max: {cpu: 8}}]}, environments: [{name: a, limitRange: {limits: [{type: Pod, max: {cpu: 9}}]}}]")
                .limits();
        assertThat(limits)
                .extracting(limit -> limit.type() + limit.max())
                .containsExactly("Container{cpu=8}", "PersistentVolumeClaim{storage=100Gi}", "Pod{cpu=9}");
    }

    @Test
    void aDefaultLimitNeverUndercutsAGivenRequest() {
        ResourceRequirements resources = Specs.database(
                        Specs.STORE + ", resources: {requests: {memory: 4Gi}, limits: {cpu: 50m}}", "")
                .resources();
        assertThat(resources.getLimits()).isEqualTo(Quantities.of("cpu", "50m", "memory", "4Gi"));
        assertThat(resources.getRequests()).isEqualTo(Quantities.of("cpu", "50m", "memory", "4Gi"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"Acme Corp|Acme-Corp", "环球|''", "  Café (ЕU) & Co.  |Cafe-U-Co", "-_.|''"})
    void anyDisplayNameGivesALegalLabel(String text, String label) {
        assertThat(Names.labelValue(text)).isEqualTo(label);
    }

    @Test
    void differentSqlNamesGiveDifferentLegalObjectNames() {
        assertThat(Stream.of("a_b", "a-b", "A_b", "_", "$", "ca", "role-x", "x".repeat(63) + "_")
                        .map(name -> Names.child("db", name)))
                .doesNotHaveDuplicates()
                .doesNotContain("db-ca", Names.roleSecret("db", "x"))
                .allMatch(name -> name.matches(Form.OBJECT_NAME.pattern()));
    }

    @Test
    void namesAndPasswordsStayDataInUris() {
        DatabaseSettings settings =
                Specs.database(Specs.STORE, "postgres: {databases: [{name: 'a@b$', owner: 'me@x'}]}");
        var uri = URI.create(new String(
                Base64.getDecoder()
                        .decode(LoginSecrets.connection(
                                        settings, settings.databases().get(0), "p&w:/ ?#")
                                .getData()
                                .get("uri")),
                StandardCharsets.UTF_8));
        assertThat(List.of(uri.getUserInfo(), uri.getHost(), uri.getPath()))
                .containsExactly("me@x:p&w:/ ?#", "db-rw.acme-default.svc", "/a@b$");
    }

    @ParameterizedTest
    @CsvSource({"pg:17, 17", "localhost:5000/pg:16.4-bookworm@sha256:ab, 16", "localhost:5000/pg,", "pg:latest,"})
    void theMajorVersionComesFromTheTag(String image, Integer major) {
        assertThat(new Image(image, null).major()).isEqualTo(major);
    }

    @Test
    void placementReachesInstancesAndPoolersAndALoneInstanceIsNotEvicted() {
        Function<Integer, DatabaseSettings> with = instances -> Specs.database(
                Specs.STORE + ", instances: " + instances
                        + ", pooler: {}, placement: {nodeSelector: {pool: pg}, tolerations: [{key: pool, value: pg}], spreadOverZones: true}",
                "");
        Function<DatabaseSettings, ClusterSpec> spec = settings -> Clusters.desired(
                        settings,
                        ImmutableSettings.forNew(settings),
                        BootstrapPlan.empty("db", settings.databasesAndOwners().get(0)),
                        null,
                        List.of(),
                        null)
                .getSpec();
        ClusterSpec lone = spec.apply(with.apply(1));
        PodSpec pooler =
                Poolers.desired(with.apply(1)).get(0).getSpec().getTemplate().getSpec();

        assertThat(List.of(lone.getAffinity().getNodeSelector(), pooler.getNodeSelector()))
                .containsOnly(Map.of("pool", "pg"));
        assertThat(List.of(
                        lone.getAffinity().getTolerations(),
                        pooler.getTolerations(),
                        lone.getTopologySpreadConstraints(),
                        pooler.getTopologySpreadConstraints()))
                .allMatch(list -> list.size() == 1);
        assertThat(pooler.getInitContainers().get(0).getResources().getLimits()).containsKeys("cpu", "memory");
        assertThat(lone.getInheritedMetadata().getAnnotations())
                .containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "false");
        assertThat(spec.apply(with.apply(2)).getInheritedMetadata()).isNull();
    }
}
