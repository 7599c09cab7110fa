package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.WatchEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads answers and watch events with less work than the client would, since the operator gets two for each write. */
final class OperatorSerialization extends TolerantSerialization {
    /** One for all clients, since a mapper examines each model anew. */
    static final OperatorSerialization SHARED = new OperatorSerialization();

    private final ObjectMapper mapper;

    /** They are half of most objects, and an update that leaves them out keeps them. */
    @JsonIgnoreProperties("managedFields")
    private interface WithoutManagedFields {}

    OperatorSerialization() {
        this(Json.newMapper().addMixIn(ObjectMeta.class, WithoutManagedFields.class));
    }

    private OperatorSerialization(ObjectMapper mapper) {
        super(mapper);
        this.mapper = mapper;
    }

    @Override
    public <T> T unmarshal(String text, Class<T> type) {
        try {
            WatchEvent event = type == WatchEvent.class ? event(text) : null;
            return event == null ? super.unmarshal(text, type) : type.cast(event);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The client builds a tree to learn the object's kind; this peeks. Null for any other layout, or an unknown kind. */
    private @Nullable WatchEvent event(String text) throws IOException {
        String action;
        Map<String, String> head = new HashMap<>();
        try (JsonParser peek = mapper.createParser(text)) {
            action = enterObject(peek);
            while (action != null
                    && !(head.containsKey("apiVersion") && head.containsKey("kind"))
                    && peek.nextToken() == JsonToken.FIELD_NAME) {
                head.put(peek.currentName(), peek.nextTextValue());
                peek.skipChildren();
            }
        }
        String version = head.get("apiVersion");
        String kind = head.get("kind");
        Class<? extends KubernetesResource> known =
                version == null || kind == null ? null : getRegisteredKubernetesResource(version, kind);
        if (known == null) {
            return null;
        }
        try (JsonParser parser = mapper.createParser(text)) {
            enterObject(parser);
            return new WatchEvent(mapper.readValue(parser, known), action);
        }
    }

    /** Moves to the start of the event's object, and returns the event's type. */
    private static @Nullable String enterObject(JsonParser parser) throws IOException {
        String action = parser.nextToken() == JsonToken.START_OBJECT && "type".equals(parser.nextFieldName())
                ? parser.nextTextValue()
                : null;
        return action != null && "object".equals(parser.nextFieldName()) && parser.nextToken() == JsonToken.START_OBJECT
                ? action
                : null;
    }
}
