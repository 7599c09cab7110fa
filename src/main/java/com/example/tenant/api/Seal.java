package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@RecordBuilder
public record Seal(
        @JsonPropertyDescription("Why the removal was allowed.") @Required
        Basis basis,

        @JsonPropertyDescription("When the archive was sealed.") @Required
        String sealedAt,

        @JsonPropertyDescription("The Backup that the removal relied on.") @Nullable
        String backupName,

        @JsonPropertyDescription("Its ID in the object store.") @Nullable
        String backupID,

        @JsonPropertyDescription("When that backup ended.") @Nullable
        String backupTime,

        @JsonPropertyDescription("Its snapshots, for the method volumeSnapshot.") @Nullable
        List<Snapshot> snapshots,

        @JsonPropertyDescription("The Cluster and volumes cleared for deletion, by UID.") @Required @Size(max = 256)
        List<String> clearedUIDs,

        @JsonPropertyDescription("The UIDs whose backup was waived by the annotation tenant.example.com/waive-backup.")
        @Size(max = 256)
        @Nullable
        List<String> waivedUIDs,

        @JsonPropertyDescription(
                "The PersistentVolumes that were retained, because the snapshots may live inside them.")
        @Nullable
        List<String> retainedVolumes,

        @JsonPropertyDescription(
                "True if the operator found the backup and its WAL in the store; false if it relied on CloudNativePG's status.")
        @Nullable
        Boolean storeInspected,

        @JsonPropertyDescription(
                "For online snapshots, the WAL position that a restore must replay to before it can start.")
        @Nullable
        String backupEndLSN,

        @JsonPropertyDescription("The deletion.keepBackupsFor from which eraseAfter was computed.") @Nullable
        String keepBackupsFor,

        @JsonPropertyDescription(
                "The storage system's IDs of the database's other snapshots. Those that still exist are erased with the archive.")
        @Size(max = 4000)
        @Text(Form.LONG)
        @Nullable
        List<String> otherSnapshots,

        @JsonPropertyDescription(
                "The last WAL record that the database wrote before it stopped, read from its volume. Every restore must reach it.")
        @Nullable
        WalPosition end,

        @JsonPropertyDescription(
                "True if the database had unlogged tables, whose rows are on its volume and in no backup.")
        @Nullable
        Boolean unloggedTables)
        implements SealBuilder.With {

    /** Adds what was read from the stopped database's volume. */
    public Seal withDatabaseEnd(@Nullable WalPosition position, boolean unlogged) {
        return withEnd(position).withUnloggedTables(unlogged ? Boolean.TRUE : null);
    }

    /** Adds what the erasure needs: the retention period and the other snapshots. */
    public Seal forErasure(@Nullable String keepFor, @Nullable List<String> others) {
        return withKeepBackupsFor(keepFor).withOtherSnapshots(others);
    }

    public enum Basis {
        @JsonProperty("Final")
        FINAL,
        @JsonProperty("Recent")
        RECENT,
        @JsonProperty("Verified")
        VERIFIED,
        @JsonProperty("Waived")
        WAIVED,
        @JsonProperty("NeverStarted")
        NEVER_STARTED,
        /** The Cluster was lost; its last snapshots were saved before their namespace was deleted. */
        @JsonProperty("Salvaged")
        SALVAGED,
        /** The environment had no database; the archive only records its volumes and Secrets. */
        @JsonProperty("NoDatabase")
        NO_DATABASE,
        /** The Cluster went on with other volumes, and these were retained. */
        @JsonProperty("Switched")
        SWITCHED,
        /** An operation failed or was called off, so the database never used this archive. */
        @JsonProperty("Unused")
        UNUSED
    }

    public record Snapshot(
            @JsonPropertyDescription("The VolumeSnapshot's name.") @Required
            String name,

            @JsonPropertyDescription("The storage system's ID of the snapshot.") @Required @Text(Form.LONG)
            String handle,

            @JsonPropertyDescription("The CSI driver.") @Required
            String driver,

            @JsonPropertyDescription("The VolumeSnapshotClass.") @Nullable
            String className,

            @JsonPropertyDescription("The minimum size of a volume to restore it to, in bytes.") @Nullable
            Long restoreSize,

            @JsonPropertyDescription("CloudNativePG's labels on it.") @Required
            Map<String, String> labels,

            @JsonPropertyDescription("CloudNativePG's annotations on it, which a restore reads.")
            @Required
            @Text(Form.ANNOTATION)
            Map<String, String> annotations) {}
}
