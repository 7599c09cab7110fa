package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.postgresql.v1.Cluster;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database's progress in its class's roll-out. It is stored in the same write as the change that it describes.
 *
 * @param revision the {@link ClassRevision} that the database was last given
 * @param changedAt set from that change until the soak time ends. The same text is the restart token
 * @param backAt when all instances were ready again
 * @param mends the changedAt of an earlier change from which the database did not recover
 */
@RecordBuilder
public record RolloutRecord(
        String className,
        JsonNode revision,
        int wave,
        @Nullable String changedAt,
        @Nullable String backAt,
        @Nullable String mends)
        implements RolloutRecordBuilder.With {

    public static RolloutRecord upToDate(MaintenanceSettings settings) {
        return RolloutRecordBuilder.builder()
                .className(settings.className())
                .revision(settings.revision())
                .wave(settings.wave())
                .build();
    }

    /** Empty if missing or unparsable. The database is then treated as up to date. */
    public static Optional<RolloutRecord> on(Cluster cluster) {
        return Json.readLenient(MetadataKeys.annotation(cluster, MetadataKeys.ROLLOUT), RolloutRecord.class)
                .filter(record -> record.className() != null
                        && record.revision() != null
                        && record.revision().isObject());
    }

    public String text() {
        return Json.write(Json.sorted(this));
    }

    /** For a database whose instances are all ready again. Its restart is over once they have stayed so for the soak time. */
    public RolloutRecord back(Duration soak, Instant now) {
        RolloutRecord ready =
                withBackAt(requireNonNullElse(backAt, now.toString())).withMends(null);
        Instant soaked = ready.soakedAt(soak);
        return soaked != null && now.isBefore(soaked)
                ? ready
                : ready.withChangedAt(null).withBackAt(null);
    }

    public @Nullable Instant soakedAt(Duration soak) {
        Instant back = Times.instant(backAt);
        return back == null ? null : back.plus(soak);
    }
}
