package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("A PersistentVolume that was kept when its claim was removed.")
@RecordBuilder
public record RetainedVolume(
        @JsonPropertyDescription("The PersistentVolume's name.") @Required
        String name,

        @JsonPropertyDescription("Its UID.") @Required String uid,

        @JsonPropertyDescription("Database for the primary's, Standby for another instance's, or Application.")
        @Required
        Use use,

        @JsonPropertyDescription("The volume's original reclaim policy, which it gets back when it is released.")
        @Required
        String reclaimPolicy,

        @JsonPropertyDescription("Its capacity.") @Nullable Quantity size,

        @JsonPropertyDescription("The claim that it was bound to.") @Required
        Claim claim,

        @JsonPropertyDescription("True if its backup was waived, so that its release does not wait for a verification.")
        @Nullable
        Boolean waived,

        @JsonPropertyDescription("Retained; Releasing and then Released; Restored once it is in use again; or Lost.")
        @Required
        State state,

        @JsonPropertyDescription("When it left the state Retained.") @Nullable
        String endedAt,

        @JsonPropertyDescription("Why it was released.") @Nullable
        Ground ground,

        @JsonPropertyDescription("How it was lost.") @Text(Form.LONG) @Nullable
        String problem)
        implements RetainedVolumeBuilder.With {
    public static final String RETAIN = "Retain";

    public enum Use {
        @JsonProperty("Database")
        DATABASE,
        @JsonProperty("Standby")
        STANDBY,
        @JsonProperty("Application")
        APPLICATION
    }

    public enum State {
        @JsonProperty("Retained")
        RETAINED,
        @JsonProperty("Releasing")
        RELEASING,
        @JsonProperty("Released")
        RELEASED,
        @JsonProperty("Restored")
        RESTORED,
        @JsonProperty("Lost")
        LOST
    }

    public enum Ground {
        /** Its archive was verified, and keepVolumesFor has passed. */
        @JsonProperty("Verified")
        VERIFIED,
        /** Its archive was verified, and a person released it before keepVolumesFor had passed. */
        @JsonProperty("ReleasedEarly")
        RELEASED_EARLY,
        /** Its backup was waived, and keepVolumesFor has passed. */
        @JsonProperty("Waived")
        WAIVED,
        /** It belonged to a standby, whose data is also on the primary's volumes. */
        @JsonProperty("Standby")
        STANDBY,
        /** A person with the RBAC verb erase chose to destroy it. */
        @JsonProperty("GivenUp")
        GIVEN_UP,
        @JsonProperty("Erasure")
        ERASURE
    }

    public record Claim(
            @JsonPropertyDescription("Its name.") @Required String name,

            @JsonPropertyDescription("Its UID.") @Required String uid,

            @JsonPropertyDescription("Its labels.") @Nullable
            Map<String, String> labels,

            @JsonPropertyDescription("Its annotations, except those of volume binding.") @Nullable
            Map<String, String> annotations,

            @JsonPropertyDescription("Its access modes.") @Nullable
            List<String> accessModes,

            @JsonPropertyDescription("Its storage class.") @Nullable
            String storageClassName,

            @JsonPropertyDescription("Its volume mode.") @Nullable
            String volumeMode,

            @JsonPropertyDescription("The size that it requested.") @Nullable
            Quantity size) {}

    public boolean retainedOrReleasing() {
        return state == State.RETAINED || state == State.RELEASING;
    }

    /** Whether the data survives a release, because the volume's original reclaim policy was Retain. */
    public boolean outlivesRelease() {
        return reclaimPolicy.equals(RETAIN);
    }

    public RetainedVolume withUse(Use what, boolean givenUp) {
        return withUse(what).withWaived(givenUp ? Boolean.TRUE : null);
    }

    public RetainedVolume withState(State next, @Nullable String since, @Nullable Ground why, @Nullable String cause) {
        return withState(next).withEndedAt(since).withGround(why).withProblem(cause);
    }
}
