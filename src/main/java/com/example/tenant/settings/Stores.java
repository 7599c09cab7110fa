package com.example.tenant.settings;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about an object store's configuration. */
public final class Stores {
    private Stores() {}

    /** The Secret keys that the store needs, by Secret name. */
    public static Map<String, Set<String>> secretKeys(StoreConfig store) {
        Map<String, Set<String>> keys = new TreeMap<>();
        references(Json.tree(store))
                .forEach(
                        reference -> keys.computeIfAbsent(reference.path("name").asText(), name -> new TreeSet<>())
                                .add(reference.path("key").asText()));
        return keys;
    }

    /** Whether the pod's own identity is used. A region, an account name or a CA may still be in a Secret. */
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

    /** Whether reading the store would send the operator's own token to an endpoint that the settings do not trust. */
    public static boolean wouldExposeOperatorToken(StoreConfig store, @Nullable StoreConfig ofSettings) {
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

    /** Whether the two may name one Barman folder. */
    public static boolean isSameFolder(ArchiveSpec one, ArchiveSpec other) {
        return one.stores()
                .anyMatch(store -> other.stores()
                        .anyMatch(another -> StoreLocation.of(store)
                                .child(one.serverName())
                                .mayBeSameAs(StoreLocation.of(another).child(other.serverName()))));
    }

    /** Google's S3 interface does not list the files that soft delete keeps. */
    public static boolean hidesSoftDeletes(StoreConfig store) {
        return store.s3Credentials() != null
                && String.valueOf(new StoreAddress(store.endpointURL(), "").host())
                        .endsWith(".googleapis.com");
    }

    /** The names of the store's Secrets, except one that supplies only the CA certificate, which is public. */
    public static List<String> credentialSecrets(StoreConfig store) {
        StoreConfig.SecretKey authority = store.endpointCA();
        return secretKeys(store).entrySet().stream()
                .filter(secret -> authority == null
                        || !authority.name().equals(secret.getKey())
                        || !secret.getValue().equals(Set.of(authority.key())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The references to what grants access, as opposed to a region, an account name or a CA. */
    private static Set<StoreConfig.SecretKey> secretValues(StoreConfig store) {
        ObjectNode tree = Json.tree(store);
        return Stream.of(
                        "secretAccessKey",
                        "connectionString",
                        "storageKey",
                        "storageSasToken",
                        "applicationCredentials")
                .flatMap(field -> tree.findValues(field).stream())
                .map(reference -> Json.as(reference, StoreConfig.SecretKey.class))
                .collect(Collectors.toSet());
    }

    /** The name of a Secret from which both stores take the same key. */
    public static Optional<String> sharedKey(StoreConfig one, StoreConfig other) {
        return secretValues(one).stream()
                .filter(secretValues(other)::contains)
                .map(StoreConfig.SecretKey::name)
                .sorted()
                .findFirst();
    }
}
