package com.example.tenant.settings;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The allowed fields of a clusterOverlay or of a Cluster's spec, by their paths as in {@link OverlayFields}. */
public final class ClusterOverlay {
    public static final ClusterOverlay NONE = new ClusterOverlay(Map.of());

    private final Map<String, JsonNode> fields;

    private ClusterOverlay(Map<String, JsonNode> fields) {
        this.fields = new TreeMap<>(fields);
    }

    /** Leaves out the refused fields. */
    public static ClusterOverlay of(@Nullable Object spec) {
        ObjectNode tree = Json.tree(spec);
        ClusterOverlay present = NONE.withFieldsFrom(tree, OverlayFields.ALLOWED);
        return present.without(OverlayFields.refusedIn(present.tree()).keySet());
    }

    static ObjectNode treeWith(String path, JsonNode value) {
        int dot = path.indexOf('.');
        return dot < 0
                ? Json.object().set(path, value.deepCopy())
                : Json.object().set(path.substring(0, dot), treeWith(path.substring(dot + 1), value));
    }

    public Set<String> paths() {
        return Collections.unmodifiableSet(fields.keySet());
    }

    public JsonNode get(String path) {
        return fields.getOrDefault(path, MissingNode.getInstance()).deepCopy();
    }

    /** A fresh copy, in the form of a Cluster's spec. */
    public ObjectNode tree() {
        return Json.merge(fields.entrySet().stream()
                .map(field -> treeWith(field.getKey(), field.getValue()))
                .toArray());
    }

    /** A missing or null value removes the field. */
    public ClusterOverlay with(String path, JsonNode value) {
        var changed = new ClusterOverlay(fields);
        changed.set(path, value);
        return changed;
    }

    public ClusterOverlay only(Collection<String> paths) {
        var changed = new ClusterOverlay(fields);
        changed.fields.keySet().retainAll(paths);
        return changed;
    }

    public ClusterOverlay without(Collection<String> paths) {
        var changed = new ClusterOverlay(fields);
        changed.fields.keySet().removeAll(paths);
        return changed;
    }

    /** Copies these paths from the spec, and removes those that the spec lacks. */
    public ClusterOverlay withFieldsFrom(JsonNode spec, Collection<String> paths) {
        var changed = new ClusterOverlay(fields);
        paths.forEach(path -> changed.set(path, spec.at("/" + path.replace('.', '/'))));
        return changed;
    }

    private void set(String path, JsonNode value) {
        if (value.isMissingNode() || value.isNull()) {
            fields.remove(path);
        } else {
            fields.put(path, value.deepCopy());
        }
    }
}
