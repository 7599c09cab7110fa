package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Computes JSON merge patches from typed models. A field that the model does not know is left unchanged. */
public final class MergePatch {
    /** Compares as JSON text, because a tree distinguishes the Java types of equal numbers. */
    private static final Comparator<JsonNode> AS_JSON = Comparator.comparing(JsonNode::toString);

    private MergePatch() {}

    /** Empty if the two are equal. */
    public static ObjectNode between(Object before, Object after) {
        return before.equals(after) ? Json.object() : ofTrees(Json.tree(before), Json.tree(after));
    }

    /** The patch for what the edit changes. The edit is applied to a copy. */
    public static <T extends HasMetadata> ObjectNode of(T object, Consumer<T> edit) {
        T copy = Json.copy(object);
        edit.accept(copy);
        return between(object, copy);
    }

    /** The inverse patch: it restores each value that the given patch changes, and touches no other. */
    public static JsonNode inverse(JsonNode patch, JsonNode before) {
        if (!patch.isObject()) {
            return before.isMissingNode() ? NullNode.getInstance() : before;
        }
        ObjectNode undo = Json.object();
        patch.properties()
                .forEach(field -> undo.set(field.getKey(), inverse(field.getValue(), before.path(field.getKey()))));
        return undo;
    }

    /** The patch's annotations. A null value removes the annotation. */
    public static ObjectNode annotations(ObjectNode patch) {
        return patch.withObjectProperty("metadata").withObjectProperty("annotations");
    }

    private static ObjectNode ofTrees(JsonNode before, JsonNode after) {
        ObjectNode patch = Json.object();
        before.properties().stream()
                .map(Map.Entry::getKey)
                .filter(key -> !after.has(key))
                .forEach(patch::putNull);
        for (var field : after.properties()) {
            JsonNode earlier = before.path(field.getKey());
            if (!earlier.equals(AS_JSON, field.getValue())) {
                boolean nested = earlier.isObject() && field.getValue().isObject();
                patch.set(field.getKey(), nested ? ofTrees(earlier, field.getValue()) : field.getValue());
            }
        }
        return patch;
    }

    /** A patch that sets one annotation, or removes it if the value is null. */
    public static ObjectNode annotation(String key, @Nullable String value) {
        ObjectNode patch = Json.object();
        annotations(patch).put(key, value);
        return patch;
    }
}
