package com.example.tenant.kube;

import com.example.tenant.model.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.stream.Stream;

/** Cuts an object down to the fields that the operator reads. */
final class Trimmer {
    private static final List<String> METADATA = List.of(
            "name",
            "namespace",
            "uid",
            "generation",
            "labels",
            "annotations",
            "creationTimestamp",
            "deletionTimestamp",
            "ownerReferences",
            "finalizers");

    /** The paths to keep, as a tree whose empty nodes keep everything below. */
    private final ObjectNode shape = Json.object();

    Trimmer(List<String> fields) {
        Stream.concat(METADATA.stream().map(field -> "metadata." + field), fields.stream())
                .forEach(path -> shape.withObject("/" + path.replace('.', '/')));
    }

    /** Without the resource version, so that equal bytes mean that nothing of interest changed. */
    byte[] trim(HasMetadata object) {
        ObjectNode tree = Json.tree(object);
        cut(tree, shape);
        if (tree.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
        return Json.bytes(tree);
    }

    private static void cut(JsonNode node, JsonNode shape) {
        if (shape.isEmpty()) {
            return;
        }
        if (node.isArray()) {
            node.forEach(element -> cut(element, shape));
        }
        node.properties().removeIf(field -> !shape.has(field.getKey()));
        node.properties().forEach(field -> cut(field.getValue(), shape.path(field.getKey())));
    }
}
