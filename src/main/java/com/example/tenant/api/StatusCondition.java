package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

public record StatusCondition(
        @JsonPropertyDescription("What the condition is about.")
        @Required
        @JsonDeserialize(converter = StatusCondition.Interned.class)
        String type,

        @JsonPropertyDescription("True or False, or Unknown while planned work is under way.")
        @Required
        @OneOf({"True", "False", "Unknown"})
        @JsonDeserialize(converter = StatusCondition.Interned.class)
        String status,

        @JsonPropertyDescription("The cause, as one word for programs.")
        @Required
        @JsonDeserialize(converter = StatusCondition.Interned.class)
        String reason,

        @JsonPropertyDescription("The cause and what to do about it, for people.") @Required @Text(Form.LONG)
        String message,

        @JsonPropertyDescription("When the status last changed.")
        @Required
        @JsonDeserialize(converter = StatusCondition.Interned.class)
        String lastTransitionTime,

        @JsonPropertyDescription("The generation that it was computed from.") @Nullable
        Long observedGeneration) {
    public boolean hasStatusTrue() {
        return status.equals("True");
    }

    public boolean hasStatusFalse() {
        return status.equals("False");
    }

    /** The SDK keeps every Tenant in memory, and the same few values repeat in all their conditions. */
    static final class Interned extends StdConverter<String, String> {
        @Override
        public String convert(String value) {
            return value.intern();
        }
    }
}
