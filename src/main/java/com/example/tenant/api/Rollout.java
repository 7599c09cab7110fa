package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record Rollout(
        @JsonPropertyDescription(
                "How many databases are updated at a time: a number, or a percentage. 10% by default, and always at least one.")
        @ValidationRule(
                value = "type(self) == int ? self > 0 : self.matches('^([1-9][0-9]?|100)%$')",
                message = "write a number above 0, or a share such as 10%")
        @Nullable
        IntOrString maxConcurrent,

        @JsonPropertyDescription(
                "How long an updated database must be ready before the next one starts. 1m by default.")
        @Text(Form.DURATION)
        @Nullable
        String soak,

        @JsonPropertyDescription("True pauses the rollout: no further database starts its update.") @Nullable
        Boolean paused) {

    public enum Phase {
        @JsonProperty("Complete")
        COMPLETE,
        @JsonProperty("Progressing")
        PROGRESSING,
        @JsonProperty("Paused")
        PAUSED,
        @JsonProperty("Halted")
        HALTED
    }

    public record Progress(
            @JsonPropertyDescription(
                    "Complete, Progressing, Paused, or Halted while a database has not recovered from its update.")
            @Required
            Phase phase,

            @JsonPropertyDescription("Why the rollout has halted.") @Text(Form.LONG) @Nullable
            String message,

            @JsonPropertyDescription("How many databases have not started their update.") @Nullable
            Integer waiting,

            @JsonPropertyDescription("How many databases are restarting, or in their soak time.") @Nullable
            Integer changing,

            @JsonPropertyDescription("How many databases are updated.") @Nullable
            Integer updated) {}
}
