package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

@RecordBuilder
public record Approval(
        @JsonPropertyDescription("The major version that a running database may be upgraded to.") @Min(16) @Nullable
        Integer major,

        @JsonPropertyDescription(
                "The backup.objectStore.destinationPath that a running database's backups may move to.")
        @Text(Form.DESTINATION)
        @Nullable
        String destinationPath,

        @JsonPropertyDescription("The storage.storageClass that a running database may move to.")
        @Text(Form.OBJECT_NAME)
        @Nullable
        String storageClass,

        @JsonPropertyDescription("The smaller storage.size that a running database may move to.") @Nullable
        Quantity size,

        @JsonPropertyDescription(
                "True lets clients in as soon as an upgraded database serves. What they commit cannot be restored until its first base backup has ended.")
        @Nullable
        Boolean writesBeforeBackup) {
    static final String DESCRIPTION =
            "Approves a major upgrade, a change of storage or a move to another bucket. The first two stop the database and begin a new archive; a move does neither.";
}
