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

/** Parses responses and watch events more cheaply than the client does: the operator gets both for each write. */
final class OperatorSerialization extends TolerantSerialization {
    /** Shared by all clients, because every new mapper introspects each model class again. */
    static final OperatorSerialization SHARED = new OperatorSerialization();

    private final ObjectMapper mapper;

    /** Managed fields are half of most objects, and an update that omits them leaves them unchanged. */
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

    /** Reads the kind without building a tree, as the client would. Null for an unexpected layout or unknown kind. */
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
