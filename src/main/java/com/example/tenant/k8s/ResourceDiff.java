package com.example.tenant.k8s;

import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Computes the merge patch from a stored object to a desired one. Others fill in defaults, so only the fields that the
 * operator sets are compared. An annotation lists those fields, so that a field is removed once it is not desired.
 */
public record ResourceDiff(Conventions conventions) {
    /** Fields that only the operator may set, by kind. Anything extra in them is drift too. */
    private static final Map<Class<?>, List<String>> EXCLUSIVE = Map.ofEntries(
            Map.entry(RoleBinding.class, List.of("subjects")),
            Map.entry(NetworkPolicy.class, List.of("spec")),
            Map.entry(ResourceQuota.class, List.of("spec")),
            Map.entry(LimitRange.class, List.of("spec")),
            Map.entry(Secret.class, List.of("data")));

    private static final Set<String> QUANTITIES = Set.of(
            "requests",
            "limits",
            "hard",
            "min",
            "max",
            "default",
            "defaultRequest",
            "maxLimitRequestRatio",
            "minAllowed",
            "maxAllowed",
            "size",
            "value",
            "averageValue",
            "tolerance");

    /** What applying the desired object would send. Empty when nothing differs. */
    public ObjectNode preview(HasMetadata desired, HasMetadata stored) {
        return patch(desired, annotateAppliedFields(desired), stored);
    }

    /** The keys that were last applied to the map at that JSON pointer. */
    public static Set<String> appliedKeys(HasMetadata stored, String annotation, String pointer) {
        return earlierOutline(stored, annotation)
                .at(pointer)
                .propertyStream()
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** Adds the annotation that lists the fields which the desired object sets. Returns the object's body with it. */
    ObjectNode annotateAppliedFields(HasMetadata desired) {
        String key = conventions.appliedAnnotation();
        desired.getMetadata().getAnnotations().remove(key);
        ObjectNode body = body(desired);
        ObjectNode fields = body.deepCopy().without(EXCLUSIVE.getOrDefault(desired.getClass(), List.of()));
        fields.remove(List.of("roleRef", "type"));
        ObjectNode metadata = fields.withObjectProperty("metadata").retain("labels", "annotations");
        metadata.withObjectProperty("labels").remove(conventions.permanentLabels());
        String applied = outline(fields).toString();
        desired.getMetadata().getAnnotations().put(key, applied);
        MergePatch.annotations(body).put(key, applied);
        return body;
    }

    private ObjectNode patch(HasMetadata desired, ObjectNode wanted, HasMetadata stored) {
        ObjectNode actual = body(stored);
        ObjectNode earlier = Json.merge(
                earlierOutline(stored, conventions.appliedAnnotation()), conventions.conflictingDefaults(desired));
        ObjectNode patch = Json.object();
        for (String field : EXCLUSIVE.getOrDefault(desired.getClass(), List.of())) {
            ObjectNode wantedPart = Json.object().set(field, wanted.remove(field));
            ObjectNode actualPart = Json.object().set(field, actual.get(field));
            patch.setAll(difference(wantedPart, actualPart, actualPart, true, false));
        }
        return patch.setAll(difference(wanted, actual, earlier, false, false));
    }

    private static ObjectNode earlierOutline(HasMetadata stored, String annotation) {
        return Json.readLenient(
                        Optionals.orEmpty(stored.getMetadata().getAnnotations()).get(annotation), ObjectNode.class)
                .orElseGet(Json::object);
    }

    private static ObjectNode body(HasMetadata object) {
        return Json.tree(object).without(List.of("apiVersion", "kind", "status"));
    }

    /** Keys only, so no value ends up in an annotation. A list is hashed, to detect a field removed from an element. */
    private static JsonNode outline(JsonNode value) {
        if (!value.isObject()) {
            return value.isArray() ? TextNode.valueOf(Hashes.of(sorted(value))) : IntNode.valueOf(0);
        }
        ObjectNode outline = Json.object();
        value.propertyStream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(field -> outline.set(field.getKey(), outline(field.getValue())));
        return outline;
    }

    /** The same text whatever the order of a map's keys. Its hash is stored, so the format must not change. */
    private static String sorted(JsonNode value) {
        if (!value.isContainerNode()) {
            return Json.write(value);
        }
        Stream<String> parts = value.isObject()
                ? value.propertyStream()
                        .map(field -> field.getKey() + ":" + sorted(field.getValue()))
                        .sorted()
                : value.valueStream().map(ResourceDiff::sorted);
        return parts.collect(Collectors.joining(", ", "[", "]"));
    }

    private ObjectNode difference(
            JsonNode wanted, JsonNode actual, JsonNode earlier, boolean exact, boolean quantities) {
        ObjectNode patch = Json.object();
        for (var field : wanted.properties()) {
            String key = field.getKey();
            JsonNode value = field.getValue();
            boolean quantity = quantities || QUANTITIES.contains(key);
            if (value.isObject() && actual.path(key).isObject()) {
                ObjectNode nested = difference(value, actual.path(key), earlier.path(key), exact, quantity);
                if (!nested.isEmpty()) {
                    patch.set(key, nested);
                }
            } else if (!matches(key, value, actual.path(key), exact, quantity)
                    || (!exact
                            && value.isArray()
                            && earlier.has(key)
                            && !earlier.path(key).equals(outline(value)))) {
                patch.set(key, value);
            }
        }
        for (var field : earlier.properties()) {
            if (!wanted.has(field.getKey()) && actual.has(field.getKey())) {
                patch.putNull(field.getKey());
            }
        }
        return patch;
    }

    private boolean matches(String key, JsonNode wanted, JsonNode actual, boolean exact, boolean quantity) {
        if (actual.isMissingNode() || actual.isNull()) {
            // Go omits false and empty values when it stores an object. But an empty selector differs from none.
            return wanted.isNull()
                    || (!exact && (wanted.equals(BooleanNode.FALSE) || (wanted.isContainerNode() && wanted.isEmpty())));
        }
        if (wanted.isObject()) {
            return actual.isObject()
                    && difference(wanted, actual, exact ? actual : MissingNode.getInstance(), exact, quantity)
                            .isEmpty();
        }
        if (wanted.isArray() && conventions.allowsExtraElements(key)) {
            return wanted.valueStream()
                    .allMatch(one -> actual.valueStream().anyMatch(other -> matches("", one, other, exact, false)));
        }
        if (wanted.isArray()) {
            return actual.size() == wanted.size()
                    && IntStream.range(0, wanted.size())
                            .allMatch(i -> matches("", wanted.path(i), actual.path(i), exact, false));
        }
        return !wanted.isNull()
                && (wanted.asText().equals(actual.asText())
                        || (quantity && sameAmount(wanted.asText(), actual.asText())));
    }

    private static boolean sameAmount(String one, String other) {
        try {
            return new Quantity(one).compareTo(new Quantity(other)) == 0;
        } catch (IllegalArgumentException | ArithmeticException notQuantities) {
            return false;
        }
    }
}
