package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

public record Maintenance(
        @JsonPropertyDescription(
                "When the window opens, in the format of backup.schedule. Without it, a restart may begin at any time.")
        @Nullable
        String window,

        @JsonPropertyDescription("How long the window stays open for restarts to begin. 1h by default.")
        @Text(Form.DURATION)
        @ValidationRule(value = DeletionSpec.POSITIVE, message = DeletionSpec.POSITIVE_ADVICE)
        @Nullable
        String duration,

        @JsonPropertyDescription("The window's time zone, such as Europe/Berlin. UTC by default.") @Nullable
        String timeZone,

        @JsonPropertyDescription("A change of the class is rolled out to lower waves first. 0 by default.")
        @Min(-1000)
        @Max(1000)
        @Nullable
        Integer wave) {

    static final String DESCRIPTION = "When a change may restart a database.";
    static final String EVICTABLE =
            "True lets a node drain evict a database's only instance. By default, true only in an ephemeral environment.";
}
