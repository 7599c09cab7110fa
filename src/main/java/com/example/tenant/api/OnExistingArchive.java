package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum OnExistingArchive {
    @JsonProperty("Hold")
    HOLD,
    @JsonProperty("Restore")
    RESTORE,
    @JsonProperty("StartEmpty")
    START_EMPTY;

    static final String DESCRIPTION =
            "What to do when an environment has no database but had one that held data: Hold (the default) waits, Restore brings back the newest, StartEmpty starts afresh.";
}
