package com.example.tenant.util;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.model.jackson.UnmatchedFieldTypeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Conversions between typed values and JSON trees. */
public final class Json {
    /** A newer release may have stored fields that this one does not know, and they must not stop it. */
    public static final ObjectMapper MAPPER = new ObjectMapper()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            // A module of the same name keeps out the client's own, which wraps every property for OpenShift templates.
            .registerModule(new SimpleModule(UnmatchedFieldTypeModule.class.getName()))
            .registerModule(LazyModels.module());

    public static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization(MAPPER, false);

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** The value as a fresh tree; null gives an empty one. */
    public static ObjectNode tree(@Nullable Object value) {
        return value == null ? object() : MAPPER.valueToTree(value);
    }

    /** The value as a tree with sorted keys. The order of Java's maps differs from run to run. */
    public static JsonNode sorted(@Nullable Object value) {
        try {
            return MAPPER.readTree(MAPPER.writer()
                    .with(com.fasterxml.jackson.databind.cfg.JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                    .writeValueAsBytes(MAPPER.valueToTree(value)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Converts between types whose fields have the same names. */
    public static <T> T as(Object value, Class<T> type) {
        return MAPPER.convertValue(value, type);
    }

    public static <T> List<T> each(@Nullable List<?> values, Class<T> type) {
        return Stream.ofNullable(values)
                .flatMap(List::stream)
                .map(value -> as(value, type))
                .toList();
    }

    public static <T> T read(byte[] json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        return read(json.getBytes(StandardCharsets.UTF_8), type);
    }

    public static byte[] bytes(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String write(Object value) {
        return SERIALIZATION.asJson(value);
    }

    /** The API server treats a null as an omitted field. */
    public static void dropNulls(JsonNode value) {
        if (value instanceof ObjectNode object) {
            object.removeNulls();
        }
        value.forEach(Json::dropNulls);
    }

    /** Later layers win. Objects merge by key; everything else, lists too, is replaced. */
    public static ObjectNode merge(@Nullable Object... layers) {
        ObjectNode merged = object();
        for (Object layer : layers) {
            overlay(merged, tree(layer));
        }
        return merged;
    }

    private static void overlay(ObjectNode base, JsonNode top) {
        for (var field : top.properties()) {
            if (base.get(field.getKey()) instanceof ObjectNode nested
                    && field.getValue().isObject()) {
                overlay(nested, field.getValue());
            } else {
                base.set(field.getKey(), field.getValue());
            }
        }
    }

    /** A deep copy. */
    @SuppressWarnings("unchecked")
    public static <T> T copy(T value) {
        return (T) as(tree(value), value.getClass());
    }

    /** An enum constant as resources spell it. */
    public static String word(Enum<?> value) {
        return as(value, String.class);
    }

    /** For text that anyone may have edited, such as an annotation. Empty if it is missing or cannot be parsed. */
    public static <T> Optional<T> readLenient(@Nullable String json, Class<T> type) {
        try {
            return Optional.ofNullable(json).map(text -> read(text, type));
        } catch (UncheckedIOException garbled) {
            return Optional.empty();
        }
    }
}
