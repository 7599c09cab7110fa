package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** The state of the scheduled erasure of an archive that has eraseAfter. */
@RecordBuilder
public record Expiry(
        @JsonPropertyDescription("The spec.eraseAfter that this status describes.") @Required
        String eraseAfter,

        @JsonPropertyDescription("The archive's UID. A recreated archive gets a new warning.") @Required
        String uid,

        @JsonPropertyDescription("When the last warning was given.") @Nullable
        String warnedAt,

        @JsonPropertyDescription(
                "When the erasure begins: at eraseAfter, or at the end of the warning period if that is later.")
        @Nullable
        String erasesAt,

        @JsonPropertyDescription("What the erasure waits for.") @Nullable
        Reason reason,

        @JsonPropertyDescription("The reason in words, and what to do about it.") @Text(Form.LONG) @Nullable
        String message)
        implements ExpiryBuilder.With {

    public enum Reason {
        @JsonProperty("Held")
        HELD,
        @JsonProperty("InvalidDate")
        INVALID_DATE,
        @JsonProperty("DatabaseRemains")
        DATABASE_REMAINS,
        @JsonProperty("InUse")
        IN_USE,
        @JsonProperty("SuccessorUnproven")
        SUCCESSOR_UNPROVEN,
        @JsonProperty("Kept")
        KEPT,
        @JsonProperty("SharedBackups")
        SHARED_BACKUPS,
        @JsonProperty("StillWritten")
        STILL_WRITTEN,
        @JsonProperty("OtherInstallation")
        OTHER_INSTALLATION,
        @JsonProperty("FilesNotFound")
        FILES_NOT_FOUND,
        @JsonProperty("SoftDeleted")
        SOFT_DELETED,
        @JsonProperty("InspectionOff")
        INSPECTION_OFF,
        @JsonProperty("EvidenceUnavailable")
        EVIDENCE_UNAVAILABLE,
        @JsonProperty("StoreRefused")
        STORE_REFUSED,
        @JsonProperty("Erasing")
        ERASING
    }

    public Expiry withReason(Reason why, String words) {
        return withReason(why).withMessage(words);
    }
}
