package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

public record Adopt(
        @JsonPropertyDescription("The name of the Cluster to adopt. It keeps this name.")
        @Required
        @Text(Form.CLUSTER_NAME)
        String name,

        @JsonPropertyDescription("The Cluster's UID, so that a later Cluster of the same name is not adopted.")
        @Required
        @Text(Form.UID)
        String uid) {}
