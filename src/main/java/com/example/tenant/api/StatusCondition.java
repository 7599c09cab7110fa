package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

public record StatusCondition(
        @JsonPropertyDescription("What the condition is about.") @Required
        String type,

        @JsonPropertyDescription("True or False, or Unknown while planned work is under way.")
        @Required
        @OneOf({"True", "False", "Unknown"})
        String status,

        @JsonPropertyDescription("The cause, as one word for programs.") @Required
        String reason,

        @JsonPropertyDescription("The cause and what to do about it, for people.") @Required @Text(Form.LONG)
        String message,

        @JsonPropertyDescription("When the status last changed.") @Required
        String lastTransitionTime,

        @JsonPropertyDescription("The generation that it was computed from.") @Nullable
        Long observedGeneration) {
    public boolean hasStatusTrue() {
        return status.equals("True");
    }

    public boolean hasStatusFalse() {
        return status.equals("False");
    }
}
