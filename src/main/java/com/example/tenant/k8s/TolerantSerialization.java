package com.example.tenant.k8s;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Marks an object that cannot be parsed as {@link Unreadable}, so that it cannot fail a list or end a watch. */
final class TolerantSerialization extends KubernetesSerialization {
    private final ObjectMapper mapper;

    TolerantSerialization(ObjectMapper mapper) {
        super(mapper, false);
        this.mapper = mapper;
        // Without the Status kind, a watch never learns that it has expired.
        registerKubernetesResource(Status.class);
    }

    @Override
    public <T> T unmarshal(InputStream in, TypeReference<T> type) {
        try {
            byte[] bytes = in.readAllBytes();
            try {
                return super.unmarshal(new ByteArrayInputStream(bytes), type);
            } catch (KubernetesClientException e) {
                if (!(e.getCause() instanceof JsonMappingException)) {
                    throw e;
                }
                return salvage(mapper.readTree(bytes), type);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A watch calls this with the object of an event that it could not parse. */
    @Override
    public <T> T convertValue(Object value, Class<T> type) {
        return value instanceof JsonNode tree
                ? salvage(tree, new TypeReference<T>() {
                    @Override
                    public java.lang.reflect.Type getType() {
                        return type;
                    }
                })
                : super.convertValue(value, type);
    }

    private <T> T salvage(JsonNode tree, TypeReference<T> type) {
        while (true) {
            try {
                return mapper.readerFor(type).readValue(tree);
            } catch (IOException e) {
                if (!(e instanceof JsonMappingException failure) || !markUnreadable(tree, failure.getPath())) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    /** Clamps the bad number or drops the bad section. Returns false if the error is outside the spec and status. */
    private static boolean markUnreadable(JsonNode root, List<JsonMappingException.Reference> path) {
        if (path.size() > 2 && "items".equals(path.get(0).getFieldName())) {
            return markUnreadable(root.path("items").path(path.get(1).getIndex()), path.subList(2, path.size()));
        }
        String section = path.isEmpty() ? null : path.get(0).getFieldName();
        if (!(root instanceof ObjectNode object)
                || section == null
                || !section.matches("spec|status")
                || !object.has(section)) {
            return false;
        }
        JsonNode parent = object;
        JsonNode value = object;
        var field = new StringBuilder();
        String name = null;
        for (JsonMappingException.Reference step : path) {
            parent = value;
            name = step.getFieldName();
            value = name == null ? parent.path(step.getIndex()) : parent.path(name);
            field.append(name == null ? "[" + step.getIndex() + "]" : "." + name);
        }
        ObjectNode marks = object.withObject("/metadata/annotations");
        if (value.isNumber() && !value.canConvertToInt() && parent instanceof ObjectNode fields) {
            int nearest = value.asDouble() > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
            fields.put(name, nearest);
            marks.put(
                    Unreadable.NUMBER.key(),
                    field.substring(1) + " is " + value + "; write a number no further from zero than " + nearest);
        } else {
            object.remove(section);
            marks.put(
                    (section.equals("spec") ? Unreadable.SPEC : Unreadable.STATUS).key(),
                    field.substring(1)
                            + " has a value that this release does not know; correct it, or run the release that wrote it");
        }
        return true;
    }
}
