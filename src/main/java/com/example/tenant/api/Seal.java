package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record Seal(
        @JsonPropertyDescription("Why the gate let go.") @Required
        Basis basis,

        @JsonPropertyDescription("When it did.") @Required String sealedAt,

        @JsonPropertyDescription("The Backup that counted.") @Nullable
        String backupName,

        @JsonPropertyDescription("Its ID in the object store.") @Nullable
        String backupID,

        @JsonPropertyDescription("When it ended.") @Nullable String backupTime,

        @JsonPropertyDescription("Its snapshots, for the method volumeSnapshot.") @Nullable
        List<Snapshot> snapshots,

        @JsonPropertyDescription("The Cluster and volumes cleared for deletion.") @Required @Size(max = 256)
        List<String> clearedUIDs,

        @JsonPropertyDescription("Those given up by the annotation tenant.example.com/waive-backup.")
        @Size(max = 256)
        @Nullable
        List<String> waivedUIDs,

        @JsonPropertyDescription(
                "The PersistentVolumes that were retained, because the snapshots may live inside them.")
        @Nullable
        List<String> retainedVolumes,

        @JsonPropertyDescription(
                "True if the gate saw the backup and its WAL in the store; false if it went by CloudNativePG's word.")
        @Nullable
        Boolean storeInspected,

        @JsonPropertyDescription("For snapshots of a running server, the position up to which they need WAL to start.")
        @Nullable
        String backupEndLSN,

        @JsonPropertyDescription("The deletion rule that gave the archive its date.") @Nullable
        String keepBackupsFor,

        @JsonPropertyDescription(
                "The storage system's IDs of this life's other snapshots. Those that still exist are erased with it.")
        @Size(max = 4000)
        @Text(Form.LONG)
        @Nullable
        List<String> otherSnapshots,

        @JsonPropertyDescription(
                "The last WAL record that the database wrote before it stopped, read from its volume. Every restore must reach it.")
        @Nullable
        WalPosition end,

        @JsonPropertyDescription("True if it had unlogged tables, whose rows are on its volume and in no backup.")
        @Nullable
        Boolean unloggedTables) {

    public Seal(
            Basis basis,
            String sealedAt,
            @Nullable String backupName,
            @Nullable String backupID,
            @Nullable String backupTime,
            @Nullable List<Snapshot> snapshots,
            List<String> clearedUIDs,
            @Nullable List<String> waivedUIDs) {
        this(basis, sealedAt, backupName, backupID, backupTime, snapshots, clearedUIDs, waivedUIDs, null);
    }

    public Seal(
            Basis basis,
            String sealedAt,
            @Nullable String backupName,
            @Nullable String backupID,
            @Nullable String backupTime,
            @Nullable List<Snapshot> snapshots,
            List<String> clearedUIDs,
            @Nullable List<String> waivedUIDs,
            @Nullable List<String> retainedVolumes) {
        this(
                basis,
                sealedAt,
                backupName,
                backupID,
                backupTime,
                snapshots,
                clearedUIDs,
                waivedUIDs,
                retainedVolumes,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    public Seal withStoreInspected(boolean inspected) {
        return with(inspected, keepBackupsFor, otherSnapshots);
    }

    /** With what was read from the stopped database. */
    public Seal withDatabaseEnd(@Nullable WalPosition position, boolean unlogged) {
        return new Seal(
                basis,
                sealedAt,
                backupName,
                backupID,
                backupTime,
                snapshots,
                clearedUIDs,
                waivedUIDs,
                retainedVolumes,
                storeInspected,
                backupEndLSN,
                keepBackupsFor,
                otherSnapshots,
                position,
                unlogged ? Boolean.TRUE : null);
    }

    /** With what its erasure will go by. */
    public Seal forErasure(@Nullable String keepFor, @Nullable List<String> others) {
        return with(storeInspected, keepFor, others);
    }

    private Seal with(@Nullable Boolean inspected, @Nullable String keepFor, @Nullable List<String> others) {
        return new Seal(
                basis,
                sealedAt,
                backupName,
                backupID,
                backupTime,
                snapshots,
                clearedUIDs,
                waivedUIDs,
                retainedVolumes,
                inspected,
                backupEndLSN,
                keepFor,
                others,
                end,
                unloggedTables);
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
        /** The Cluster was lost; its last snapshots were saved before their namespace went. */
        @JsonProperty("Salvaged")
        SALVAGED,
        /** The environment had no database; the archive only records its volumes and Secrets. */
        @JsonProperty("NoDatabase")
        NO_DATABASE,
        /** An upgrade or a move failed, so the database never went on in this archive. */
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

            @JsonPropertyDescription("The least size of a volume that it is restored to, in bytes.") @Nullable
            Long restoreSize,

            @JsonPropertyDescription("CloudNativePG's labels on it.") @Required
            Map<String, String> labels,

            @JsonPropertyDescription("CloudNativePG's annotations on it, which a restore reads.")
            @Required
            @Text(Form.ANNOTATION)
            Map<String, String> annotations) {}
}
