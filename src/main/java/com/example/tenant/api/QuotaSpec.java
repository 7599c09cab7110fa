package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record QuotaSpec(
        @JsonPropertyDescription("Hard limits, merged key by key over the defaults.")
        @ValidationRule(
                value =
                        "self.all(k, k.contains('/') || k.contains('hugepages-') || k in ['cpu', 'memory', 'ephemeral-storage', 'storage', 'requests.cpu', 'requests.memory', 'requests.storage', 'requests.ephemeral-storage', 'limits.cpu', 'limits.memory', 'limits.ephemeral-storage', 'pods', 'services', 'services.nodeports', 'services.loadbalancers', 'replicationcontrollers', 'resourcequotas', 'secrets', 'configmaps', 'persistentvolumeclaims'])",
                message =
                        "a key is not a resource that a quota can limit: write one such as requests.cpu, pods or count/jobs.batch")
        @Nullable
        Map<String, Quantity> hard) {}
