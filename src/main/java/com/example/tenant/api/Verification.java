package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Whether a restore has shown that the sealed archive brings the database back.")
public record Verification(
        @JsonPropertyDescription("Pending, Passed or Failed. One that has failed is tried again.") @Required
        Phase phase,

        @JsonPropertyDescription("The archive's UID and the time of its seal. It says nothing of any other.") @Required
        String subject,

        @JsonPropertyDescription("When it passed or last failed, or since when it has been pending.") @Required
        String at,

        @JsonPropertyDescription("The WAL position that the restore reached.") @Nullable
        String reached,

        @JsonPropertyDescription("Why it failed.") @Text(Form.LONG) @Nullable
        String cause,

        @JsonPropertyDescription("How many tries have failed.") @Required
        int failures) {

    public enum Phase {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Passed")
        PASSED,
        @JsonProperty("Failed")
        FAILED
    }

    /** The same as the condition Verified. */
    public StatusCondition condition() {
        return switch (phase) {
            case PENDING ->
                new StatusCondition(
                        "Verified",
                        "Unknown",
                        "VerificationPending",
                        "its restore has yet to end; the database's volumes stay meanwhile",
                        at,
                        null);
            case PASSED ->
                new StatusCondition(
                        "Verified",
                        "True",
                        "Restored",
                        "it was restored" + (reached == null ? "" : " to " + reached),
                        at,
                        null);
            case FAILED ->
                new StatusCondition("Verified", "False", "VerificationFailed", String.valueOf(cause), at, null);
        };
    }
}
