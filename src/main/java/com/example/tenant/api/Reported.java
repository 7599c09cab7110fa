package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What CloudNativePG has reported of a database. It tells a vault the real files from those that were planted. */
public record Reported(
        @JsonPropertyDescription("The newest timeline.") @Required
        long timeline,

        @JsonPropertyDescription("The newest completed backups, oldest first.")
        @Required
        @Size(max = Reported.MAX_BACKUPS)
        List<Backup> backups) {
    public static final int MAX_BACKUPS = 100;

    public record Backup(
            @JsonPropertyDescription("Its ID in the store.") @Required
            String id,

            @JsonPropertyDescription("When it ended.") @Nullable
            String endedAt,

            @JsonPropertyDescription("The WAL position at which it ended.") @Nullable
            String endLSN) {}
}
