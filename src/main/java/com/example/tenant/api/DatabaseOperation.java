package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("databaseoperations")
@JsonClassDescription(
        "One rewind, replacement, major upgrade or change of storage. The operator writes it when a Tenant asks for one, and keeps it as the database's history.")
@ValidationRule(
        value = "has(self.spec) && has(self.status)",
        message = "the operator writes these: ask for the change in the Tenant")
@AdditionalPrinterColumn(name = "Tenant", jsonPath = ".spec.tenant")
@AdditionalPrinterColumn(name = "Environment", jsonPath = ".spec.environment")
@AdditionalPrinterColumn(name = "Type", jsonPath = ".spec.type")
@AdditionalPrinterColumn(name = "Target", jsonPath = ".spec.target")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class DatabaseOperation extends CustomResource<DatabaseOperation.Spec, DatabaseOperation.State>
        implements Named {
    public enum Type {
        /** To the database's own earlier data. It undoes mistakes, so neither protection nor a grace period delays it. */
        @JsonProperty("Rewind")
        REWIND,
        @JsonProperty("Replacement")
        REPLACEMENT,
        @JsonProperty("Upgrade")
        UPGRADE,
        @JsonProperty("Storage")
        STORAGE,
        /** A move to another bucket that release 0.2.0 began. It ends as an upgrade does. */
        @JsonProperty("Move")
        MOVE;

        /** Whether a restoreFrom asks for it. */
        public boolean restores() {
            return this == REWIND || this == REPLACEMENT;
        }

        /** Whether prepared volumes take the place of the database's own. */
        public boolean switchesVolumes() {
            return restores() || this == STORAGE;
        }
    }

    public enum Phase {
        @JsonProperty("Preparing")
        PREPARING,
        @JsonProperty("Stopping")
        STOPPING,
        @JsonProperty("Switching")
        SWITCHING,
        @JsonProperty("Starting")
        STARTING,
        @JsonProperty("Finishing")
        FINISHING,
        @JsonProperty("RollingBack")
        ROLLING_BACK,
        @JsonProperty("Succeeded")
        SUCCEEDED,
        @JsonProperty("Failed")
        FAILED,
        @JsonProperty("Cancelled")
        CANCELLED;

        public boolean ended() {
            return this == SUCCEEDED || this == FAILED || this == CANCELLED;
        }
    }

    /** How far the preparation has come. */
    public enum Step {
        @JsonProperty("Waiting")
        WAITING,
        @JsonProperty("Provisioning")
        PROVISIONING,
        @JsonProperty("Restoring")
        RESTORING,
        @JsonProperty("Checking")
        CHECKING,
        @JsonProperty("BackingUp")
        BACKING_UP,
        @JsonProperty("Prepared")
        PREPARED,
        @JsonProperty("CatchingUp")
        CATCHING_UP
    }

    @JsonClassDescription("What was asked for. Immutable.")
    @RecordBuilder
    public record Spec(
            @JsonPropertyDescription("Rewind, Replacement, Upgrade or Storage.") @Required
            Type type,

            @JsonPropertyDescription("The Tenant's name.") @Required
            String tenant,

            @JsonPropertyDescription("The environment's name.") @Required
            String environment,

            @JsonPropertyDescription("The Cluster's namespace.") @Required
            String namespace,

            @JsonPropertyDescription("The Cluster's name.") @Required
            String clusterName,

            @JsonPropertyDescription("The Cluster's UID.") @Required
            String clusterUID,

            @JsonPropertyDescription("The archive that the database had before.") @Required
            String from,

            @JsonPropertyDescription("What the database goes on with, in words.") @Required @Text(Form.LONG)
            String target,

            @JsonPropertyDescription(
                    "The archive that the new data comes from. Unset for an empty database and an upgrade.")
            @Nullable
            String source,

            @JsonPropertyDescription("The request of a rewind or a replacement.") @Nullable
            RestoreFrom restoreFrom,

            @JsonPropertyDescription("The major version of an upgrade.") @Nullable
            Integer major,

            @JsonPropertyDescription("The size and class of the new volumes, in a change of storage.")
            Sizing.@Nullable Storage storage,

            @JsonPropertyDescription(
                    "True if the class approved it, so that it waits for its turn in the class's roll-out.")
            boolean staged,

            @JsonPropertyDescription(
                    "True if the prepared copy is a standby, which must reach the database's last commit.")
            boolean standby,

            @JsonPropertyDescription("True for a replacement that an earlier release began by deleting the Cluster.")
            boolean recreates)
            implements DatabaseOperationSpecBuilder.With {
        /** For messages, as the subject of a sentence. */
        public String title() {
            return switch (type) {
                        case REWIND -> "the rewind to ";
                        case REPLACEMENT -> "the replacement by ";
                        case UPGRADE -> "the upgrade to ";
                        case STORAGE -> "the change of storage to ";
                        case MOVE -> "the move to ";
                    }
                    + target;
        }
    }

    @JsonClassDescription("Its progress and result.")
    @RecordBuilder
    public record State(
            @JsonPropertyDescription(
                    "Preparing, Stopping, Switching, Starting, Finishing and Succeeded; or RollingBack, and then Failed or Cancelled.")
            @Required
            Phase phase,

            @JsonPropertyDescription("How far the preparation has come.") @Required
            Step step,

            @JsonPropertyDescription("When the phase, or the preparation's step, began.") @Required @Text(Form.TIME)
            String since,

            @JsonPropertyDescription("What it is doing or waiting for, or how it ended.") @Text(Form.LONG) @Nullable
            String message,

            @JsonPropertyDescription("Why it failed.") @Text(Form.LONG) @Nullable
            String failure,

            @JsonPropertyDescription("The archive that the database goes on with.") @Nullable
            String to,

            @JsonPropertyDescription("The namespace in which the copy is prepared.") @Nullable
            String scratchNamespace,

            @JsonPropertyDescription(
                    "True if the source's retained volumes are used, and false if they were tried and could not be.")
            @Nullable
            Boolean fromVolumes,

            @JsonPropertyDescription(
                    "What was decided before the database stopped. From then on, the Tenant's settings are ignored.")
            @Nullable
            Plan plan,

            @JsonPropertyDescription("When the database was told to stop.") @Nullable
            String stoppedAt,

            @JsonPropertyDescription("When the switch began.") @Nullable
            String switchedAt,

            @JsonPropertyDescription("When the database served again, with its new data files.") @Nullable
            String servingAt,

            @JsonPropertyDescription("What was read from the old volumes after the stop.") @Nullable
            End end,

            @JsonPropertyDescription("True once the standby has reached that end.")
            boolean caughtUp,

            @JsonPropertyDescription("True once the data directory has been repaired after a failed pg_upgrade.")
            boolean repaired,

            @JsonPropertyDescription("The extensions that are being updated after an upgrade.")
            @Size(max = 1024)
            @Nullable
            List<Extension> updating,

            @JsonPropertyDescription("True once ANALYZE has run and the extensions are updated.")
            boolean analyzed,

            @JsonPropertyDescription(
                    "True once the request has left the Tenant, after the operation ended. Until then it is not repeated.")
            boolean withdrawn)
            implements DatabaseOperationStateBuilder.With {
        public static State first(Phase phase, Instant now) {
            return DatabaseOperationStateBuilder.builder()
                    .phase(phase)
                    .step(Step.WAITING)
                    .since(now.toString())
                    .build();
        }

        public State enter(Phase next, Instant now) {
            return withPhase(next).withSince(now.toString());
        }

        public State enter(Step next, Instant now) {
            return withStep(next).withSince(now.toString());
        }

        public Instant began() {
            return OffsetDateTime.parse(since).toInstant();
        }
    }

    @RecordBuilder
    public record Plan(
            @JsonPropertyDescription("The merge patch that switches the Cluster.") @Required @Text(Form.ANNOTATION)
            String change,

            @JsonPropertyDescription("The merge patch that takes it back.") @Required @Text(Form.ANNOTATION)
            String undo,

            @JsonPropertyDescription("The merge patch that lets clients in after an upgrade.")
            @Text(Form.ANNOTATION)
            @Nullable
            String reopen,

            @JsonPropertyDescription("The Cluster's smartShutdownTimeout, which is 0 during the stop.") @Nullable
            Long smartShutdownTimeout,

            @JsonPropertyDescription("How long the old archive is kept; forever if unset.") @Nullable
            String keepBackupsFor,

            @JsonPropertyDescription("The minimum time that the old volumes are kept.") @Nullable
            String keepVolumesFor,

            @JsonPropertyDescription("The final Backup before an upgrade.") @Nullable
            String backup,

            @JsonPropertyDescription("How long that Backup took.") @Nullable
            Long backupSeconds,

            @JsonPropertyDescription("True if clients return before the upgraded database has a base backup.")
            boolean writesBeforeBackup)
            implements DatabaseOperationPlanBuilder.With {}

    public record End(
            @JsonPropertyDescription("The last WAL record. Unset unless the database stopped cleanly.") @Nullable
            WalPosition position,

            @JsonPropertyDescription("The oldest WAL segment that PostgreSQL had not archived.") @Nullable
            String unarchived,

            @JsonPropertyDescription("True if the database had unlogged tables.")
            boolean unloggedTables,

            @JsonPropertyDescription("Why the volumes could not be read.") @Text(Form.LONG) @Nullable
            String problem) {}

    public record Extension(
            @JsonPropertyDescription("The database.") @Required
            String database,

            @JsonPropertyDescription("The extension.") @Required
            String name,

            @JsonPropertyDescription("The version that is installed.") @Required
            String installed,

            @JsonPropertyDescription("The version that the new image has.") @Required
            String available) {
        public String text() {
            return name + " " + installed + " in " + database;
        }
    }

    public Phase phase() {
        return getStatus().phase();
    }

    public Type type() {
        return getSpec().type();
    }

    /** Whether nothing else may write the Cluster, its store or its archives. */
    public boolean locksCluster() {
        return !phase().ended() && phase() != Phase.FINISHING && getStatus().stoppedAt() != null;
    }

    /** Whether it reads or changes that archive, or the volumes that are retained with it. */
    public boolean uses(String archive) {
        return !phase().ended()
                && (archive.equals(getSpec().from())
                        || archive.equals(getSpec().source())
                        || archive.equals(getStatus().to()));
    }

    public DatabaseOperation with(State state) {
        var changed = new DatabaseOperation();
        changed.setMetadata(getMetadata());
        changed.setSpec(getSpec());
        changed.setStatus(state);
        return changed;
    }
}
