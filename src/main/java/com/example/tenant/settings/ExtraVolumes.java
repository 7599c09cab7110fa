package com.example.tenant.settings;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Sizing;
import com.example.tenant.util.Json;
import com.example.tenant.util.Quantities;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An instance's volumes besides the data volume: one for WAL, and one for each tablespace. */
public final class ExtraVolumes {
    public static final String WAL = "walStorage";
    public static final String TABLESPACES = "tablespaces";

    private static final Pattern SIZE = Pattern.compile("[0-9]{1,19}([.][0-9]{1,9})?([KMGTPE]i|[kMGTPE])?");

    private ExtraVolumes() {}

    public static String tablespace(String name) {
        return "tablespace " + name;
    }

    /** CNPG takes size and class from the claim's template where they are not given. */
    public static Optional<Quantity> sizeOf(JsonNode storage) {
        JsonNode requested = storage.at("/pvcTemplate/resources/requests/storage");
        String size = storage.path("size").asText(requested.asText());
        return SIZE.matcher(size).matches() ? Optional.of(new Quantity(size)) : Optional.empty();
    }

    public static @Nullable String classOf(JsonNode storage) {
        String pointer = storage.has("storageClass") ? "/storageClass" : "/pvcTemplate/storageClassName";
        return storage.at(pointer).textValue();
    }

    /** The keys are {@link #WAL} and the results of {@link #tablespace}. */
    public static Map<String, Quantity> sizes(ClusterOverlay overlay) {
        Map<String, Quantity> sizes = new TreeMap<>();
        storages(overlay.tree())
                .forEach((volume, storage) -> sizeOf(storage).ifPresent(size -> sizes.put(volume, size)));
        return sizes;
    }

    /** Grows each volume named in {@code least} to at least that size. */
    public static ClusterOverlay atLeast(ClusterOverlay overlay, Map<String, Quantity> least) {
        return edited(
                overlay,
                (volume, storage) -> sizeOf(storage)
                        .filter(size -> Quantities.exceeds(least.getOrDefault(volume, size), size))
                        .ifPresent(size -> storage.put(
                                "size", requireNonNull(least.get(volume)).toString())));
    }

    /** Keeps only each volume's size and class, since nothing else is portable to another Kubernetes cluster. */
    public static ClusterOverlay sizeAndClassOnly(ClusterOverlay overlay) {
        return edited(overlay, (volume, storage) -> {
            var plain = new Sizing.Storage(sizeOf(storage).orElse(null), classOf(storage), null);
            storage.removeAll().setAll(Json.tree(plain));
        });
    }

    /** Adds the other overlay's volumes. A volume that is in both gets the larger size. */
    public static ClusterOverlay including(ClusterOverlay overlay, ClusterOverlay other) {
        Set<String> own = sizes(overlay).keySet();
        List<JsonNode> tablespaces = Stream.concat(
                        overlay.get(TABLESPACES).valueStream(),
                        other.get(TABLESPACES).valueStream().filter(entry -> !own.contains(nameOf(entry))))
                .toList();
        return atLeast(
                withTablespaces(overlay.with(WAL, (own.contains(WAL) ? overlay : other).get(WAL)), tablespaces),
                sizes(other));
    }

    public static ClusterOverlay only(ClusterOverlay overlay, Set<String> volumes) {
        return withTablespaces(
                volumes.contains(WAL) ? overlay : overlay.without(List.of(WAL)),
                overlay.get(TABLESPACES)
                        .valueStream()
                        .filter(entry -> volumes.contains(nameOf(entry)))
                        .toList());
    }

    private static ClusterOverlay withTablespaces(ClusterOverlay overlay, List<JsonNode> tablespaces) {
        return tablespaces.isEmpty()
                ? overlay.without(List.of(TABLESPACES))
                : overlay.with(TABLESPACES, Json.MAPPER.createArrayNode().addAll(tablespaces));
    }

    private static ClusterOverlay edited(ClusterOverlay overlay, BiConsumer<String, ObjectNode> edit) {
        ObjectNode spec = overlay.tree();
        storages(spec).forEach(edit);
        return overlay.withFieldsFrom(spec, List.of(WAL, TABLESPACES));
    }

    private static Map<String, ObjectNode> storages(JsonNode spec) {
        Map<String, ObjectNode> storages = new TreeMap<>();
        if (spec.path(WAL) instanceof ObjectNode storage) {
            storages.put(WAL, storage);
        }
        for (JsonNode entry : spec.path(TABLESPACES)) {
            if (entry.path("storage") instanceof ObjectNode storage) {
                storages.put(nameOf(entry), storage);
            }
        }
        return storages;
    }

    private static String nameOf(JsonNode tablespace) {
        return tablespace(tablespace.path("name").asText());
    }
}
