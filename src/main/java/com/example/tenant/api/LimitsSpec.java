package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record LimitsSpec(
        @JsonPropertyDescription("Each entry replaces the default entry of its type.")
        @KeyedBy("type")
        @Size(max = 3)
        @Nullable
        List<Limit> limits) {
    public record Limit(
            @JsonPropertyDescription("What the limit applies to.")
            @Required
            @OneOf({"Container", "Pod", "PersistentVolumeClaim"})
            String type,

            @JsonPropertyDescription("Limits of a container that sets none.") @JsonProperty("default") @Nullable
            Map<String, Quantity> defaultLimit,

            @JsonPropertyDescription("Requests of a container that sets none.") @Nullable
            Map<String, Quantity> defaultRequest,

            @JsonPropertyDescription("The least that may be requested.") @Nullable
            Map<String, Quantity> min,

            @JsonPropertyDescription("The most that may be requested or set as a limit.") @Nullable
            Map<String, Quantity> max,

            @JsonPropertyDescription("The largest ratio of limit to request.") @Nullable
            Map<String, Quantity> maxLimitRequestRatio) {}
}
