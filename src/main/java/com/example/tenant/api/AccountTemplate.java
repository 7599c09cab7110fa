package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record AccountTemplate(
        @JsonPropertyDescription("The service account's metadata.") @Required
        Marks metadata) {
    public record Marks(
            @JsonPropertyDescription("Its labels.") @Nullable
            Map<String, String> labels,

            @JsonPropertyDescription("Its annotations.") @Text(Form.LONG) @Nullable
            Map<String, String> annotations) {}
}
