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
            "What to do when an environment has no database, but an archive of an earlier one with data. Hold (the default) waits for you to choose, Restore restores the newest archive, StartEmpty creates an empty database.";
}
