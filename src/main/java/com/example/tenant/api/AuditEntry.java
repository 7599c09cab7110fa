package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** One thing that was done with an archive's data. */
public record AuditEntry(
        @JsonPropertyDescription("When it was done.") @Required @Text(Form.TIME)
        String at,

        @JsonPropertyDescription("What was done.") @Required Action action,

        @JsonPropertyDescription("The hold, drill, copy, database, volume or date that it is about.") @Required
        String subject,

        @JsonPropertyDescription("The user, verified by the admission policy. Unset if the operator wrote the entry.")
        @Size(max = 1024)
        @Nullable
        String by,

        @JsonPropertyDescription("Why, or with what result.") @Size(max = AuditEntry.MAX_DETAIL) @Nullable
        String detail) {
    public static final int MAX_DETAIL = 512;
    public static final int MAX_ENTRIES = 400;

    public enum Action {
        @JsonProperty("Hold")
        HOLD,
        @JsonProperty("Release")
        RELEASE,
        @JsonProperty("Erase")
        ERASE,
        @JsonProperty("ReleaseVolume")
        RELEASE_VOLUME,
        @JsonProperty("Import")
        IMPORT,
        @JsonProperty("SetDate")
        SET_DATE,
        @JsonProperty("EraseLocation")
        ERASE_LOCATION,
        @JsonProperty("Dump")
        DUMP,
        @JsonProperty("Drill")
        DRILL,
        @JsonProperty("Copy")
        COPY
    }
}
