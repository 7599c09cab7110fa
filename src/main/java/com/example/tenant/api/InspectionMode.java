package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether the operator inspects an archive's store, and when the result is authoritative. */
public enum InspectionMode {
    @JsonProperty("Auto")
    AUTO,
    @JsonProperty("Required")
    REQUIRED,
    @JsonProperty("Off")
    OFF;

    static final String DESCRIPTION =
            "Whether removals, restores and drills depend on what the operator finds in the store. Auto (the default): they do once it has read the store, and from then on an unreadable store blocks them. Required: they always do. \"Off\", in quotes: the store is never read.";
}
