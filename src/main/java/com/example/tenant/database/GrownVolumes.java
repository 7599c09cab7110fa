package com.example.tenant.database;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sizes to which autoGrow has expanded a Cluster's volumes, and when it last expanded one.
 *
 * @param sizes by {@link #DATA} or {@link ExtraVolumes#WAL}
 */
public record GrownVolumes(Map<String, Quantity> sizes, String at) {
    public static final String DATA = "storage";

    private static final GrownVolumes NEVER = new GrownVolumes(Map.of(), Instant.EPOCH.toString());

    public static GrownVolumes on(Cluster cluster) {
        return Json.readLenient(MetadataKeys.annotation(cluster, MetadataKeys.GROWN), GrownVolumes.class)
                .filter(grown -> grown.sizes() != null && Times.instant(grown.at()) != null)
                .orElse(NEVER);
    }

    public GrownVolumes with(Map<String, Quantity> larger, Instant now) {
        Map<String, Quantity> all = new TreeMap<>(sizes);
        all.putAll(larger);
        return new GrownVolumes(all, Times.stamp(now));
    }
}
