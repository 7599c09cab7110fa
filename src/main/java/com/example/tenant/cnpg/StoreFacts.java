package com.example.tenant.cnpg;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Times;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Facts read from an ObjectStore.
 *
 * @param unchangedSince the last time that it may have pointed elsewhere; {@link Instant#MAX} until that is recorded
 */
public record StoreFacts(StoreLocation location, Instant unchangedSince) {
    public static StoreFacts of(ObjectStore store) {
        var configuration = store.getSpec().getConfiguration();
        LocationRecord record = LocationRecord.on(store);
        var location = StoreLocation.of(configuration.getDestinationPath(), configuration.getEndpointURL());
        Instant since = record.since() == null ? Instant.MIN : Times.instant(record.since());
        return new StoreFacts(location, record.covers(store) && since != null ? since : Instant.MAX);
    }

    public boolean isAt(@Nullable StoreConfig store) {
        return store != null && location.equals(StoreLocation.of(store));
    }
}
