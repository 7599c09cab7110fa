package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A Cluster's change from one lineage to the next in a major upgrade. This record is stored
 * on the Cluster in the same write as each change. From {@link Step#STOPPING} on, nothing is read from the Tenant.
 *
 * @param target the image, for messages
 * @param staged whether the class has approved it, so that it is scheduled with the class's roll-out
 * @param since when the step began
 * @param failure why it is being rolled back, or was
 * @param updating the extensions that are being updated after an upgrade
 */
@RecordBuilder
public record Changeover(
        String target,
        boolean staged,
        Step step,
        String since,
        @Nullable Plan plan,
        @Nullable String failure,
        @Nullable List<Extension> updating)
        implements ChangeoverBuilder.With {
    public enum Step {
        /** Waits for its rehearsal, its maintenance window and its turn in the roll-out. */
        @JsonProperty("Waiting")
        WAITING,
        @JsonProperty("BackingUp")
        BACKING_UP,
        @JsonProperty("Stopping")
        STOPPING,
        /** The Cluster starts with the new archive, and rejects clients. */
        @JsonProperty("Starting")
        STARTING,
        /** The new archive is getting a base backup. */
        @JsonProperty("Proving")
        PROVING,
        @JsonProperty("Analyzing")
        ANALYZING,
        @JsonProperty("Failed")
        FAILED
    }

    /**
     * The decisions that are fixed when the database stops.
     *
     * @param from the old archive
     * @param to the new archive
     * @param backup the final Backup of the old archive
     * @param image the new image; null where the migration has carried a move over
     * @param undo the merge patch that takes the Cluster back to the old archive
     * @param reopen the merge patch that lets clients back in
     * @param backupSeconds how long the final Backup took. The plugin deletes that Backup once the folder has changed
     */
    @RecordBuilder
    public record Plan(
            String from,
            String to,
            String backup,
            @Nullable String keepBackupsFor,
            @Nullable Image image,
            @Nullable JsonNode undo,
            @Nullable JsonNode reopen,
            @Nullable Long backupSeconds)
            implements ChangeoverPlanBuilder.With {}

    /** An extension that the new version of PostgreSQL has in a later version. */
    public record Extension(String database, String name, String installed, String available) {
        public String text() {
            return name + " " + installed + " in " + database;
        }
    }

    /** Throws a {@link Problem} if the record cannot be parsed, since a changeover may be half done. */
    public static Optional<Changeover> on(Cluster cluster) {
        try {
            return Optional.ofNullable(MetadataKeys.annotation(cluster, MetadataKeys.CHANGEOVER))
                    .map(json -> Json.read(json, Changeover.class));
        } catch (UncheckedIOException garbled) {
            throw new Problem(
                    Reason.UNREADABLE,
                    "the annotation " + MetadataKeys.CHANGEOVER + " of the Cluster "
                            + cluster.getMetadata().getName() + " cannot be parsed");
        }
    }

    /** Whether a changeover is in a step in which nothing else may write the Cluster, its store or its archives. */
    public static boolean blocksOtherWrites(Cluster cluster) {
        try {
            return on(cluster)
                    .filter(record ->
                            Set.of(Step.STOPPING, Step.STARTING, Step.PROVING).contains(record.step()))
                    .isPresent();
        } catch (Problem garbled) {
            return true;
        }
    }

    public Instant began() {
        return requireNonNullElse(Times.instant(since), Instant.EPOCH);
    }

    public Changeover at(Step next, Instant now) {
        return withStep(next).withSince(Times.stamp(now));
    }

    public Changeover updating(List<Extension> extensions, Instant now) {
        return withSince(Times.stamp(now)).withUpdating(extensions);
    }

    public Changeover failing(String cause) {
        return withFailure(Messages.message(cause));
    }

    /** A description for messages, usable as the subject of a sentence. */
    public String title() {
        return "the upgrade to " + target;
    }

    /** Adds this record to a merge patch of its Cluster. */
    public ObjectNode addToPatch(ObjectNode patch) {
        MergePatch.annotations(patch).put(MetadataKeys.CHANGEOVER, Json.write(this));
        return patch;
    }

    /** Names the Backups and the inspection of the current step. */
    public String purpose() {
        return "changeover:" + since;
    }
}
