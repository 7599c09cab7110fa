package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.app.CachedKinds;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.TablespaceRecord;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProjectionTest {
    @Test
    void keepsTheNamedFieldsThroughListsAndTheObjectsOnTheirWay() {
        var projection =
                new Projection(List.of("spec", "status: phase, empty.gone", "status.conditions: type, status"));
        JsonNode object = Sample.yaml(
                "{kind: X, spec: {a: {}, b: []}, status: {phase: Up, other: 1, empty: {x: 1}, conditions: [{type: A, message: m}, {message: n}]}}");
        assertThat((Object) Json.read(projection.write(object), JsonNode.class))
                .isEqualTo(Sample.yaml(
                        "{spec: {a: {}, b: []}, status: {phase: Up, empty: {}, conditions: [{type: A}, {}]}}"));
    }

    /** A misspelt path would silently leave its field out of the cache. */
    @Test
    void everyCachedPathIsAFieldOfItsModel() {
        Set<String> unmodelled = Set.of(TablespaceRecord.STATUS, InstanceStatus.DATA_IMAGE, InstanceStatus.REPORTED);
        Stream.concat(CachedKinds.REQUIRED.stream(), CachedKinds.OPTIONAL.stream())
                .forEach(kind -> assertThat(Projection.paths(kind.fields()))
                        .as(kind.type().getSimpleName())
                        .allMatch(path -> unmodelled.contains(path.get(path.size() - 1))
                                || has(Json.MAPPER.constructType(kind.type()), path)));
    }

    private static boolean has(JavaType type, List<String> path) {
        if (path.isEmpty() || type.isMapLikeType()) {
            return true;
        }
        if (type.isCollectionLikeType()) {
            return has(type.getContentType(), path);
        }
        return Json.MAPPER.getSerializationConfig().introspect(type).findProperties().stream()
                .anyMatch(field -> field.getName().equals(path.get(0))
                        && has(field.getPrimaryType(), path.subList(1, path.size())));
    }
}
