package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record Placement(
        @JsonPropertyDescription("Labels that the nodes must have.") @Text(Form.LABEL_VALUE) @Nullable
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("Taints that the pods tolerate.") @Size(max = 16) @Nullable
        List<Tolerated> tolerations,

        @JsonPropertyDescription("True spreads a database's instances, and its poolers, evenly over zones.") @Nullable
        Boolean spreadOverZones) {
    public record Tolerated(
            @JsonPropertyDescription("The taint's key.") @Nullable
            String key,

            @JsonPropertyDescription("Equal by default.") @OneOf({"Equal", "Exists"}) @Nullable
            String operator,

            @JsonPropertyDescription("The taint's value, for Equal.") @Text(Form.LABEL_VALUE) @Nullable
            String value,

            @JsonPropertyDescription("The taint's effect. By default, any.")
            @OneOf({"NoSchedule", "PreferNoSchedule", "NoExecute"})
            @Nullable
            String effect,

            @JsonPropertyDescription("How long a NoExecute taint is tolerated.") @Nullable
            Long tolerationSeconds) {}
}
