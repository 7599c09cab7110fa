package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record BackupConfig(
        @JsonPropertyDescription(
                "plugin (the default): Barman Cloud to the object store. volumeSnapshot: CSI snapshots.")
        @Nullable
        Method method,

        @JsonPropertyDescription(
                "Five-field cron (minute first), six-field cron (second first) or a descriptor such as @daily, in UTC. By default daily, at a time derived from the namespace.")
        @Nullable
        String schedule,

        @JsonPropertyDescription(
                "What owns scheduled Backup objects: none (the default), self (the schedule) or cluster.")
        @OneOf({"none", "self", "cluster"})
        @Nullable
        String backupOwnerReference,

        @JsonPropertyDescription(
                "How far back a live database can be restored, such as 30d. By default backups never expire.")
        @Text(Form.RETENTION)
        @Nullable
        String retentionPolicy,

        @JsonPropertyDescription("Settings of the method volumeSnapshot.") @Nullable
        Snapshots volumeSnapshot,

        @JsonPropertyDescription("Where base backups and WAL go. /<tenant>/<environment> is appended to its path.")
        @Nullable
        StoreConfig objectStore,

        @JsonPropertyDescription(
                "True allows Secret names without {tenant}. Every tenant's admins can then read the shared credentials.")
        @Nullable
        Boolean sharedCredentials,

        @JsonPropertyDescription(InspectionMode.DESCRIPTION) @Nullable
        InspectionMode inspection,

        @JsonPropertyDescription("Environment variables for the backup sidecar, in restores and drills too.")
        @KeyedBy("name")
        @Size(max = 16)
        @Nullable
        List<Variable> sidecarEnv,

        @JsonPropertyDescription(
                "The base backups that stay beyond retentionPolicy, each with the WAL that makes it consistent.")
        @Nullable
        Keep keep,

        @JsonPropertyDescription("A second store, which gets a checked copy of every backup.") @Nullable
        Vault vault) {

    public record Vault(
            @JsonPropertyDescription(
                    "The store. /<tenant>/<environment> is appended to its path. Its keys never enter a tenant's namespace.")
            @Nullable
            StoreConfig objectStore,

            @JsonPropertyDescription("How far back the vault can restore. By default, backup.retentionPolicy.")
            @Text(Form.RETENTION)
            @Nullable
            String retentionPolicy,

            @JsonPropertyDescription("The base backups that stay in the vault beyond that. By default, backup.keep.")
            @Nullable
            Keep keep,

            @JsonPropertyDescription(
                    "The most that one archive may have in the vault. By default the size of the database's volumes, times 50 plus two for each day of history and one for each kept backup.")
            @Nullable
            Quantity maxSize) {}

    public enum Method {
        @JsonProperty("plugin")
        PLUGIN,
        @JsonProperty("volumeSnapshot")
        VOLUME_SNAPSHOT
    }

    @RecordBuilder
    public record Snapshots(
            @JsonPropertyDescription("The VolumeSnapshotClass.") @Text(Form.OBJECT_NAME) @Nullable
            String className,

            @JsonPropertyDescription(
                    "True snapshots a running server, and needs objectStore for the WAL. False stops the server for the snapshot. By default, true if there is an objectStore.")
            @Nullable
            Boolean online,

            @JsonPropertyDescription("What owns the snapshots: none (the default), cluster or backup.")
            @OneOf({"none", "cluster", "backup"})
            @Nullable
            String snapshotOwnerReference,

            @JsonPropertyDescription(
                    "True says that a snapshot survives the deletion of its volume. By default a removal retains the PersistentVolume, since some drivers keep snapshots inside it.")
            @Nullable
            Boolean independent)
            implements BackupConfigSnapshotsBuilder.With {}
}
