package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** A move of a live archive to another first store. */
@RecordBuilder
public record Move(
        @JsonPropertyDescription("The store that the archive leaves.") @Required @Text(Form.LONG)
        String from,

        @JsonPropertyDescription("The store that it moves to.") @Required @Text(Form.LONG)
        String to,

        @JsonPropertyDescription(
                "Copying; Pausing while the last WAL is copied; Proving that the database can write there; or Failed.")
        @Required
        Step step,

        @JsonPropertyDescription("When the step began.") @Required @Text(Form.TIME)
        String since,

        @JsonPropertyDescription("When this step's change of the ObjectStore has reached the archiver.")
        @Text(Form.TIME)
        @Nullable
        String effectiveAt,

        @JsonPropertyDescription("The deletion.keepBackupsFor that dates the location that is left.") @Nullable
        String keepBackupsFor,

        @JsonPropertyDescription("True if the archive leaves the folder that it was adopted with.") @Nullable
        Boolean leavesAdoptedFolder,

        @JsonPropertyDescription("Why the move failed.") @Text(Form.LONG) @Nullable
        String failure)
        implements MoveBuilder.With {
    public enum Step {
        @JsonProperty("Copying")
        COPYING,
        @JsonProperty("Pausing")
        PAUSING,
        @JsonProperty("Proving")
        PROVING,
        @JsonProperty("Failed")
        FAILED
    }

    /** Whether archiving is, or just was, paused for the switch. */
    public boolean switching() {
        return step == Step.PAUSING || step == Step.PROVING;
    }

    /** A description for messages, usable as the subject of a sentence. */
    public String title() {
        return "the move to " + to;
    }
}
