package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

public record Maintenance(
        @JsonPropertyDescription(
                "When a window opens, in the forms of backup.schedule. Without it, a restart may come at any time.")
        @Nullable
        String window,

        @JsonPropertyDescription("For how long a restart may begin after that. 1h by default.")
        @Text(Form.DURATION)
        @ValidationRule(value = DeletionSpec.POSITIVE, message = DeletionSpec.POSITIVE_ADVICE)
        @Nullable
        String duration,

        @JsonPropertyDescription("The window's time zone, such as Europe/Berlin. UTC by default.") @Nullable
        String timeZone,

        @JsonPropertyDescription("A class's change reaches the lower waves first. 0 by default.")
        @Min(-1000)
        @Max(1000)
        @Nullable
        Integer wave) {

    static final String DESCRIPTION = "When a change may restart a database.";
    static final String EVICTABLE =
            "True lets a drain evict a lone instance. By default, true only in an ephemeral environment.";
}
