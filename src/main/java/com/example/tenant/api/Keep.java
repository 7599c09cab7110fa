package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

/** How many base backups stay beyond the retentionPolicy. Periods are in UTC, and one without a backup is not counted. */
public record Keep(
        @JsonPropertyDescription("For so many days, the first base backup of each.") @Min(0) @Max(366) @Nullable
        Integer daily,

        @JsonPropertyDescription("For so many weeks from Monday, the first base backup of each.")
        @Min(0)
        @Max(260)
        @Nullable
        Integer weekly,

        @JsonPropertyDescription("For so many months, the first base backup of each.") @Min(0) @Max(240) @Nullable
        Integer monthly,

        @JsonPropertyDescription("For so many years, the first base backup of each.") @Min(0) @Max(100) @Nullable
        Integer yearly) {
    public static final int MAX_TOTAL = 1000;
}
