package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record DrillConfig(
        @JsonPropertyDescription(
                "When to run a restore drill, in the format of backup.schedule. Without it there are no scheduled drills.")
        @Nullable
        String schedule,

        @JsonPropertyDescription("The schedule's time zone, such as Europe/Berlin. UTC by default.") @Nullable
        String timeZone,

        @JsonPropertyDescription(RestoreDrill.Spec.DATABASE) @Text(Form.SQL_NAME) @Nullable
        String database,

        @JsonPropertyDescription(RestoreDrill.Spec.QUERY) @Text(Form.LONG) @Nullable
        String query,

        @JsonPropertyDescription(RestoreDrill.Spec.TIMEOUT) @Text(Form.DURATION) @Nullable
        String timeout) {}
