package com.example.tenant.database;

import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.RestartingFields;
import com.example.tenant.util.Messages;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One field that a merge patch changes. {@code from} is missing if the field is new. */
public record SpecChange(List<String> keys, JsonNode from, JsonNode to) {
    private static final int MAX_VALUE_LENGTH = 80;

    public static List<SpecChange> in(JsonNode patch, JsonNode before) {
        return in(List.of(), patch, before).toList();
    }

    private static Stream<SpecChange> in(List<String> parents, JsonNode patch, JsonNode before) {
        return patch.propertyStream().sorted(Map.Entry.comparingByKey()).flatMap(field -> {
            List<String> keys =
                    Stream.concat(parents.stream(), Stream.of(field.getKey())).toList();
            return field.getValue().isObject()
                    ? in(keys, field.getValue(), before.path(field.getKey()))
                    : Stream.of(new SpecChange(keys, before.path(field.getKey()), field.getValue()));
        });
    }

    public String path() {
        return String.join(".", keys);
    }

    public boolean isUnder(List<String> fields) {
        return fields.stream().anyMatch(field -> (path() + ".").startsWith(field + "."));
    }

    /** {@code spec} is the spec before the change. An existing volume grows without a restart. */
    public boolean restarts(JsonNode spec) {
        if (keys.size() == 3 && isUnder(List.of("postgresql.parameters"))) {
            return RestartingFields.isParameter(keys.get(2));
        }
        return switch (keys.get(0)) {
            case ExtraVolumes.WAL -> !spec.has(ExtraVolumes.WAL);
            case ExtraVolumes.TABLESPACES -> to.size() > from.size();
            default -> RestartingFields.isField(path());
        };
    }

    /** Gives the field its earlier value in a spec that has the new one. */
    public void revertIn(ObjectNode spec) {
        revert(spec, 0);
    }

    private void revert(ObjectNode parent, int depth) {
        String key = keys.get(depth);
        if (depth < keys.size() - 1) {
            revert(parent.withObjectProperty(key), depth + 1);
            if (parent.path(key).isEmpty() && from.isMissingNode() && !key.equals("parameters")) {
                parent.remove(key);
            }
        } else if (from.isMissingNode()) {
            parent.remove(key);
        } else {
            parent.set(key, from);
        }
    }

    /** Describes the change. Lists are not printed, since they may contain secrets. */
    public String text() {
        if (to.isNull()) {
            return path() + " is removed";
        }
        if (!to.isValueNode()) {
            return path() + (from.isMissingNode() ? " is added" : " is replaced");
        }
        return path() + " becomes " + shown(to) + (from.isValueNode() ? " (was " + shown(from) + ")" : "");
    }

    private static String shown(JsonNode value) {
        return Messages.shortened(value.asText(), MAX_VALUE_LENGTH);
    }
}
