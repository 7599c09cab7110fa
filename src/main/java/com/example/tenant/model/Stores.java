package com.example.tenant.model;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.StoreConfig;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about an object store's configuration. */
public final class Stores {
    private static final Pattern ENDPOINT = Pattern.compile("(https?)://(\\[.*]|[^/:]+)(?::([0-9]{1,5}))?(/.*)?");

    private Stores() {}

    /** The keys that it needs, by Secret name. */
    public static Map<String, Set<String>> secretKeys(StoreConfig store) {
        Map<String, Set<String>> keys = new TreeMap<>();
        references(Json.tree(store))
                .forEach(
                        reference -> keys.computeIfAbsent(reference.path("name").asText(), name -> new TreeSet<>())
                                .add(reference.path("key").asText()));
        return keys;
    }

    public static StoreConfig renameSecrets(StoreConfig store, UnaryOperator<String> rename) {
        ObjectNode tree = Json.tree(store);
        references(tree)
                .forEach(reference -> reference.put(
                        "name", rename.apply(reference.path("name").asText())));
        return Json.as(tree, StoreConfig.class);
    }

    private static Stream<ObjectNode> references(ObjectNode store) {
        return Stream.concat(
                        Stream.of(store.path("endpointCA")),
                        Stream.of("s3Credentials", "azureCredentials", "googleCredentials")
                                .flatMap(provider -> store.path(provider).valueStream()))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast);
    }

    /** Bucket, path and address: two stores with the same location hold the same files. */
    public static String location(@Nullable StoreConfig store) {
        return store == null ? "no object store" : location(store.destinationPath(), store.endpointURL());
    }

    public static String location(String path, @Nullable String endpoint) {
        return endpoint == null ? path : path + " at " + endpoint;
    }

    public static @Nullable String host(StoreConfig store) {
        Matcher url = ENDPOINT.matcher(requireNonNullElse(store.endpointURL(), ""));
        return url.matches() ? url.group(2).toLowerCase(Locale.ROOT).replaceAll("^\\[|]$|\\.$", "") : null;
    }

    public static int port(StoreConfig store) {
        Matcher url = ENDPOINT.matcher(requireNonNullElse(store.endpointURL(), ""));
        if (url.matches() && url.group(3) != null) {
            return Integer.parseInt(url.group(3));
        }
        return url.matches() && url.group(1).equals("http") ? 80 : 443;
    }

    /** The namespace whose Service the address names, as a pod in the given namespace would resolve it. */
    public static @Nullable String servingNamespace(StoreConfig store, String clientNamespace) {
        String host = host(store);
        if (host == null || host.matches("[0-9.]+|.*:.*")) {
            return null;
        }
        List<String> labels = List.of(host.split("\\.", -1));
        int suffix = Math.max(labels.lastIndexOf("svc"), labels.lastIndexOf("pod"));
        if (suffix >= 2) {
            return labels.get(suffix - 1);
        }
        return switch (labels.size()) {
            case 1 -> clientNamespace;
            case 2, 3 -> labels.get(labels.size() - 1);
            default -> null;
        };
    }
}
