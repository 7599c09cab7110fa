package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record Rollout(
        @JsonPropertyDescription(
                "How many databases change at a time: a number, or a share such as 10%, which is the default. At least one does.")
        @ValidationRule(
                value = "type(self) == int ? self > 0 : self.matches('^([1-9][0-9]?|100)%$')",
                message = "write a number above 0, or a share such as 10%")
        @Nullable
        IntOrString maxConcurrent,

        @JsonPropertyDescription("How long a database must serve again before the next takes its place. 1m by default.")
        @Text(Form.DURATION)
        @Nullable
        String soak,

        @JsonPropertyDescription("True lets no further database begin.") @Nullable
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
            @JsonPropertyDescription("Complete, Progressing, Paused, or Halted while a database has not come back.")
            @Required
            Phase phase,

            @JsonPropertyDescription("Why it has halted.") @Text(Form.LONG) @Nullable
            String message,

            @JsonPropertyDescription("How many databases have yet to begin.") @Nullable
            Integer waiting,

            @JsonPropertyDescription("How many are restarting, or soaking.") @Nullable
            Integer changing,

            @JsonPropertyDescription("How many are done.") @Nullable
            Integer updated) {}
}
