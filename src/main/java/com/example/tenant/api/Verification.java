package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Whether a test restore has shown that the sealed archive can be restored.")
public record Verification(
        @JsonPropertyDescription("Pending, Passed or Failed. A failed verification is retried.") @Required
        Phase phase,

        @JsonPropertyDescription("The archive's UID and the time of its seal. The result is valid only for these.")
        @Required
        String subject,

        @JsonPropertyDescription("When it passed or last failed, or since when it has been pending.") @Required
        String at,

        @JsonPropertyDescription("The WAL position that the restore reached.") @Nullable
        String reached,

        @JsonPropertyDescription("Why it failed.") @Text(Form.LONG) @Nullable
        String cause,

        @JsonPropertyDescription("How many attempts have failed.") @Required
        int failures) {

    public enum Phase {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Passed")
        PASSED,
        @JsonProperty("Failed")
        FAILED
    }

    /** This verification as the condition Verified. */
    public StatusCondition condition() {
        return switch (phase) {
            case PENDING ->
                new StatusCondition(
                        "Verified",
                        "Unknown",
                        "VerificationPending",
                        "the test restore has not finished; the database's volumes are kept until it passes",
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
