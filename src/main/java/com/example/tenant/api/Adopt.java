package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

public record Adopt(
        @JsonPropertyDescription("The Cluster's name, which this environment's database keeps.")
        @Required
        @Text(Form.CLUSTER_NAME)
        String name,

        @JsonPropertyDescription("Its UID, so that no later Cluster of that name is taken over.")
        @Required
        @Text(Form.UID)
        String uid) {}
