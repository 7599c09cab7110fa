package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import org.jspecify.annotations.Nullable;

public record Approval(
        @JsonPropertyDescription("The major version that a running database may be upgraded to.") @Min(16) @Nullable
        Integer major,

        @JsonPropertyDescription(
                "The backup.objectStore.destinationPath that a running database's backups may move to.")
        @Text(Form.DESTINATION)
        @Nullable
        String destinationPath) {

    static final String DESCRIPTION =
            "Approves a major upgrade or a move to another bucket. An upgrade stops the database and begins a new archive; a move does neither.";
}
