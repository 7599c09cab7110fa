package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record Selector(
        @JsonPropertyDescription("Labels that must all match.") @Text(Form.LABEL_VALUE) @Nullable
        Map<String, String> matchLabels,

        @JsonPropertyDescription("Requirements that must all be met.") @Size(max = 16) @Nullable
        List<Requirement> matchExpressions) {
    public record Requirement(
            @JsonPropertyDescription("The label's key.") @Required
            String key,

            @JsonPropertyDescription("How the label relates to the values.")
            @Required
            @OneOf({"In", "NotIn", "Exists", "DoesNotExist"})
            String operator,

            @JsonPropertyDescription("The values, for In and NotIn.") @Text(Form.LABEL_VALUE) @Nullable
            List<String> values) {}
}
