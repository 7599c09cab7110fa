package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record QuotaSpec(
        @JsonPropertyDescription("Hard limits, merged key by key over the defaults.") @Nullable
        Map<String, Quantity> hard) {}
