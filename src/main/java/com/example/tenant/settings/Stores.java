package com.example.tenant.settings;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about an object store's configuration. */
public final class Stores {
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

    /** Whether the pod's own identity is used. A region, an account's name or an authority may still be in a Secret. */
    public static boolean isKeyless(StoreConfig store) {
        return secretKeys(store).isEmpty()
                || (store.s3Credentials() != null
                        && Optionals.isTrue(store.s3Credentials().inheritFromIAMRole()))
                || (store.googleCredentials() != null
                        && Optionals.isTrue(store.googleCredentials().gkeEnvironment()))
                || (store.azureCredentials() != null
                        && (Optionals.isTrue(store.azureCredentials().inheritFromAzureAD())
                                || Optionals.isTrue(store.azureCredentials().useDefaultAzureCredentials())));
    }

    /** Whether the operator would read it as itself, and so show its token at an endpoint that the settings do not trust with it. */
    public static boolean takesIdentityElsewhere(StoreConfig store, @Nullable StoreConfig ofSettings) {
        return isKeyless(store)
                && (ofSettings == null
                        || !isKeyless(ofSettings)
                        || !Objects.equals(ofSettings.endpointURL(), store.endpointURL()));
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

    /** The URL of a Barman folder. */
    public static String folder(StoreConfig store, String serverName) {
        return store.destinationPath().replaceFirst("/+$", "") + "/" + serverName;
    }

    /** Whatever their endpoints, since one store can have several names. */
    public static boolean isSameFolder(ArchiveSpec one, ArchiveSpec other) {
        return one.objectStore() != null
                && other.objectStore() != null
                && folder(one.objectStore(), one.serverName()).equals(folder(other.objectStore(), other.serverName()));
    }

    /** Bucket, path and address: two stores with the same location hold the same files. */
    public static String location(@Nullable StoreConfig store) {
        return store == null ? "no object store" : location(store.destinationPath(), store.endpointURL());
    }

    public static String location(String path, @Nullable String endpoint) {
        return endpoint == null ? path : path + " at " + endpoint;
    }
}
