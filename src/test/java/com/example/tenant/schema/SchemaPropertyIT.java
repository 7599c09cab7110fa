package com.example.tenant.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.StatusCondition;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cli.Plugin;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever the CRDs let in, the operator can read, and its watches go on. */
class SchemaPropertyIT {
    private static final List<Class<? extends HasMetadata>> KINDS =
            List.of(Tenant.class, PostgresClass.class, TenantArchive.class, RestoreDrill.class);
    private static final int STORED_OF_EACH_KIND = 15;

    /** Several for each field of the kind. Some break a rule between fields, and are never stored. */
    private static List<ObjectNode> objects(Class<? extends HasMetadata> kind) {
        JsonNode schema = Sample.yaml(Unchecked.get(
                        () -> Files.readString(Path.of("crds", HasMetadata.getFullResourceName(kind) + "-v1.yml"))))
                .at("/spec/versions/0/schema/openAPIV3Schema");
        var random = new Random(13);
        var values = new SchemaValues(random);
        List<ObjectNode> objects = new ArrayList<>();
        SchemaValues.leaves(schema, List.of())
                .forEach(path -> IntStream.range(0, 6).forEach(again -> {
                    ObjectNode object = (ObjectNode) values.of(schema, path);
                    object.putIfAbsent("spec", values.of(schema.at("/properties/spec"), List.of()));
                    object.put("apiVersion", HasMetadata.getApiVersion(kind))
                            .put("kind", HasMetadata.getKind(kind))
                            .putObject("metadata")
                            .put("name", "random-" + objects.size());
                    objects.add(object);
                }));
        Collections.shuffle(objects, random);
        return objects;
    }

    @Test
    void everyFieldIsReadAtItsBounds() {
        KINDS.forEach(kind -> assertThat(objects(kind))
                .hasSizeGreaterThan(STORED_OF_EACH_KIND)
                .allSatisfy(object -> assertThat(
                                Json.read(object.toString(), kind).getMetadata().getName())
                        .startsWith("random-")));
    }

    @Test
    void noneStopsAWatchOrAnotherTenant() {
        try (var rig = Rig.withoutOperator()) {
            rig.startOperator(Map.of());
            for (Class<? extends HasMetadata> kind : KINDS) {
                assertThat(objects(kind).stream()
                                .filter(object -> accepted(rig, object))
                                .limit(STORED_OF_EACH_KIND))
                        .hasSize(STORED_OF_EACH_KIND);
                assertThat(rig.admin().resources(kind).list().getItems())
                        .allMatch(object -> Unreadable.problem(object).isEmpty());
            }
            Sample tenant = Sample.on(rig).active();
            Eventually.holds(() -> assertThat(
                            rig.admin().resources(Tenant.class).list().getItems())
                    .allSatisfy(random -> assertThat(TenantStatus.of(random).conditions())
                            .as("%s", Json.write(random.getSpec()))
                            .isNotEmpty()
                            .extracting(StatusCondition::reason)
                            .doesNotContain("InternalError")));
            assertThat(rig.get("/readyz")).isEqualTo("ok\n");
            assertThat(rig.get("/metrics")).contains(tenant.name);
            Plugin.on(rig.kubectl(), "", "archive", "list").succeeded();
            rig.stopOperator();
            rig.startOperator(Map.of());
            Plugin.on(
                            rig.kubectl(),
                            "",
                            "drill",
                            tenant.withClass("instances: 2").active().name)
                    .succeeded();
        }
    }

    private static boolean accepted(Rig rig, ObjectNode object) {
        try {
            return rig.admin()
                            .resource(Json.as(object, GenericKubernetesResource.class))
                            .create()
                    != null;
        } catch (KubernetesClientException refusal) {
            assertThat(refusal.getCode()).isEqualTo(422);
            return false;
        }
    }
}
