package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Since when an ObjectStore has pointed at its archive's location. A Backup does not record where it went, and a
 * reverted edit shows only in the generation, so the operator records each generation that it has verified.
 *
 * @param since null for a store that no one else has edited
 * @param inherited whether the edits were made before any record was kept, and so are most likely the operator's own
 */
public record LocationRecord(long generation, @Nullable String since, boolean inherited) {
    public static final LocationRecord NEW = new LocationRecord(1, null, false);
    /** Matches no generation, so a new record begins once the ObjectStore points at the right location. */
    public static final LocationRecord UNVERIFIED = new LocationRecord(0, null, false);

    /** The backup sidecar caches an ObjectStore for ten seconds. */
    private static final Duration SIDECAR_CACHE = Duration.ofSeconds(11);

    public static LocationRecord on(ObjectStore store) {
        String json = MetadataKeys.annotation(store, MetadataKeys.LOCATION);
        return json == null
                ? new LocationRecord(1, null, true)
                : Json.readLenient(json, LocationRecord.class).orElse(UNVERIFIED);
    }

    public boolean covers(ObjectStore store) {
        return generation == requireNonNullElse(store.getMetadata().getGeneration(), 1L);
    }

    /** After edits that the operator has not verified, no earlier backup is valid. */
    public static LocationRecord restarted(ObjectStore store, Instant now) {
        return new LocationRecord(
                store.getMetadata().getGeneration(),
                Times.stamp(now.plus(SIDECAR_CACHE)),
                MetadataKeys.annotation(store, MetadataKeys.LOCATION) == null);
    }

    public LocationRecord afterOwnEdit() {
        return new LocationRecord(generation + 1, since, inherited);
    }
}
