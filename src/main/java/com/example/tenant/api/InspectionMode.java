package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether the operator reads an archive's store, and when what it finds there binds. */
public enum InspectionMode {
    @JsonProperty("Auto")
    AUTO,
    @JsonProperty("Required")
    REQUIRED,
    @JsonProperty("Off")
    OFF;

    static final String DESCRIPTION =
            "Auto (the default): once the operator has read the store, what it finds there binds, and not being able to read it blocks. Required: it always binds. \"Off\", in quotes: the store is never read.";
}
