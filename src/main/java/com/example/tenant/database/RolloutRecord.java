package com.example.tenant.database;

import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a database stands in its class's roll-out. It is written with the change that it describes.
 *
 * @param revision the {@link ClassRevision} that it was last given
 * @param changedAt set from that change until it has soaked. The restart is asked for with the same text
 * @param backAt since when all its instances have served again
 * @param mends the changedAt of a change that it did not come back from
 */
public record RolloutRecord(
        String className,
        JsonNode revision,
        int wave,
        @Nullable String changedAt,
        @Nullable String backAt,
        @Nullable String mends) {

    public static RolloutRecord upToDate(MaintenanceSettings settings) {
        return new RolloutRecord(settings.className(), settings.revision(), settings.wave(), null, null, null);
    }

    /** A garbled one is as good as none: the database counts as up to date, as those of release 0.1.0 do. */
    public static Optional<RolloutRecord> on(Cluster cluster) {
        try {
            return Optional.ofNullable(MetadataKeys.annotation(cluster, MetadataKeys.ROLLOUT))
                    .map(json -> Json.read(json, RolloutRecord.class))
                    .filter(record -> record.className() != null
                            && record.revision() != null
                            && record.revision().isObject());
        } catch (UncheckedIOException garbled) {
            return Optional.empty();
        }
    }

    public String text() {
        return Json.sorted(this).toString();
    }
}
