package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.TenantConventions;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Specs;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceDiffTest {
    private final ResourceDiff diff = new ResourceDiff(TenantConventions.INSTANCE);

    private <T extends HasMetadata> T applied(Class<T> type, String body) {
        T object = Specs.of(type, "{metadata: {name: x}, " + body + "}");
        diff.annotateAppliedFields(object);
        return object;
    }

    /** The patch, apart from its metadata, once the first was applied, others have made the second of it, and the third is wanted. */
    private String patch(Class<? extends HasMetadata> type, String earlier, String stored, String wanted) {
        HasMetadata now = Specs.of(type, "{" + stored + "}");
        now.setMetadata(applied(type, earlier).getMetadata());
        return diff.preview(applied(type, wanted), now)
                .without("metadata")
                .toString()
                .replace('"', '\'');
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            others' defaults stay   | instances: 1                       | instances: 1, logLevel: info       | instances: 1                       | {}
            drift is mended         | instances: 1                       | instances: 3                       | instances: 1                       | {'spec':{'instances':1}}
            a dropped field goes    | instances: 1, imageName: a         | instances: 1, imageName: a         | instances: 1                       | {'spec':{'imageName':null}}
            an amount is its value  | resources: {limits: {cpu: 1000m}}  | resources: {limits: {cpu: '1'}}    | resources: {limits: {cpu: 1000m}}  | {}
            other text is its text  | imageName: 1000m                   | imageName: '1'                     | imageName: 1000m                   | {'spec':{'imageName':'1000m'}}
            false is left out by Go | plugins: [{name: a, enabled: false}] | plugins: [{name: a}]             | plugins: [{name: a, enabled: false}] | {}
            plugins are appended    | plugins: [{name: a}]               | plugins: [{name: a}, {name: b}]    | plugins: [{name: a}]               | {}
            a field left an element | plugins: [{name: a, enabled: true}] | plugins: [{name: a, enabled: true}] | plugins: [{name: a}]            | {'spec':{'plugins':[{'name':'a'}]}}
            a default conflicts     | imageCatalogRef: {name: c}         | imageCatalogRef: {name: c}, imageName: a | imageCatalogRef: {name: c}   | {'spec':{'imageName':null}}
            """)
    void onlyWhatWasSetIsCompared(String rule, String earlier, String stored, String wanted, String expected) {
        assertThat(patch(Cluster.class, "spec: {" + earlier + "}", "spec: {" + stored + "}", "spec: {" + wanted + "}"))
                .as(rule)
                .isEqualTo(expected);
    }

    @Test
    void whateverIsAddedToAnExclusiveKindIsDrift() {
        String closed = "spec: {podSelector: {}, policyTypes: [Ingress]}";
        assertThat(patch(
                        NetworkPolicy.class,
                        closed,
                        "spec: {podSelector: {}, policyTypes: [Ingress], ingress: [{}]}",
                        closed))
                .isEqualTo("{'spec':{'ingress':null}}");
        assertThat(patch(NetworkPolicy.class, closed, closed, closed)).isEqualTo("{}");
    }

    @Test
    void theListOfAppliedFieldsHasNoValueInItAndMayBeGarbled() {
        Cluster cluster = applied(Cluster.class, "spec: {imageName: hunter2, plugins: [{name: hunter2}]}");
        assertThat(MetadataKeys.annotation(cluster, MetadataKeys.APPLIED))
                .contains("imageName")
                .doesNotContain("hunter2");

        Cluster garbled = Json.as(Json.tree(cluster), Cluster.class);
        garbled.getMetadata().getAnnotations().put(MetadataKeys.APPLIED, "{");
        assertThat(diff.preview(cluster, garbled).properties())
                .extracting(Map.Entry::getKey)
                .containsExactly("metadata");
    }

    @Test
    void aMergePatchOfTwoModelsHasOnlyTheirDifferences() {
        ObjectNode before = Sample.yaml("{same: 1, gone: a, nested: {same: [1], changed: 1}}");
        ObjectNode after = Sample.yaml("{nested: {same: [1], changed: '1'}, added: {a: b}}")
                .put("same", 1L);

        assertThat((Object) MergePatch.between(before, after))
                .isEqualTo(
                        Sample.yaml("{nested: {changed: '1'}, added: {a: b}}").putNull("gone"));
    }
}
