package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@JsonClassDescription(
        "Everything that a restore needs. You may edit restorableBy, holds, eraseAfter and expireWAL, and inspection once the environment has been removed. The operator writes the rest.")
@ValidationRule(
        value = "!has(self.eraseAfter) || has(self.seal) || has(self.lostAt)",
        message = "a Live archive cannot have eraseAfter: set deletion.keepBackupsFor in the Tenant or its class")
@ValidationRule(
        value =
                "self.tenant == oldSelf.tenant && self.environment == oldSelf.environment && self.serverName == oldSelf.serverName",
        message = "tenant, environment and serverName are immutable: they identify the backups")
@ValidationRule(
        value = "!has(oldSelf.clusterUID) || (has(self.clusterUID) && self.clusterUID == oldSelf.clusterUID)",
        message = "clusterUID is immutable once set: an archive belongs to one Cluster")
@ValidationRule(
        value = "!has(self.clusterUID) || size(self.databases) > 0",
        message = "an archive of a Cluster names at least one database")
@RecordBuilder
public record ArchiveSpec(
        @JsonPropertyDescription("The Tenant's name.") @Required
        String tenant,

        @JsonPropertyDescription("The environment's name.") @Required
        String environment,

        @JsonPropertyDescription("The archive's sequence number in its environment, from 1.") @Required
        int life,

        @JsonPropertyDescription("When the archive was created.") @Required @Text(Form.TIME)
        String createdAt,

        @JsonPropertyDescription("The Cluster's namespace.") @Required
        String namespace,

        @JsonPropertyDescription("The Cluster's name.") @Required
        String clusterName,

        @JsonPropertyDescription("The Cluster's UID, once it exists.") @Nullable
        String clusterUID,

        @JsonPropertyDescription("The last spec of the Tenant that still included this database.") @Required
        JsonNode tenantSpec,

        @JsonPropertyDescription(
                "The Tenant's labels at that time. kubectl tenant restore selects by them, and puts them back.")
        @Text(Form.LABEL_VALUE)
        @Size(max = ArchiveSpec.MAX_LABELS)
        @Nullable
        Map<String, String> tenantLabels,

        @JsonPropertyDescription("The PostgreSQL image.") @Nullable
        String imageName,

        @JsonPropertyDescription("The size and class of the volumes.") @Required
        Sizing.Storage storage,

        @JsonPropertyDescription(
                "The databases and their owners. The first is the one that initdb created. Empty if the environment had no database.")
        @Required
        @Size(max = 64)
        List<Held> databases,

        @JsonPropertyDescription("How backups are taken.") @Required
        BackupConfig.Method method,

        @JsonPropertyDescription("The object store. Its Secrets are in the operator's namespace.") @Nullable
        StoreConfig objectStore,

        @JsonPropertyDescription("The folder under destinationPath. No other archive uses it.") @Required
        String serverName,

        @JsonPropertyDescription("The service account metadata that gave access to the store.") @Nullable
        AccountTemplate serviceAccountTemplate,

        @JsonPropertyDescription(
                "The highest values that the database had for parameters that limit WAL replay, such as max_connections. A restore needs at least these.")
        @Size(max = 16)
        @Nullable
        Map<String, Integer> recoveryParameters,

        @JsonPropertyDescription("Where the database's initial data came from.") @Nullable
        Origin restoredFrom,

        @JsonPropertyDescription("Other Tenants that may restore this archive.") @Nullable
        List<String> restorableBy,

        @JsonPropertyDescription(
                "Set when the operator closes the archive: the backup that it relied on, and what it cleared for deletion.")
        @Nullable
        Seal seal,

        @JsonPropertyDescription("When the operator found that the Cluster had vanished without a removal.") @Nullable
        String lostAt,

        @JsonPropertyDescription("True if its snapshots survive the deletion of their volume.") @Nullable
        Boolean independentSnapshots,

        @JsonPropertyDescription("PostgreSQL's system identifier, which each base backup must have.") @Nullable
        String systemID,

        @JsonPropertyDescription(InspectionMode.DESCRIPTION) @Nullable
        InspectionMode inspection,

        @JsonPropertyDescription(
                "When the backups and snapshots are erased. Sealing sets it from deletion.keepBackupsFor.")
        @Text(Form.TIME)
        @Nullable
        String eraseAfter,

        @JsonPropertyDescription(
                "Legal holds. While there is one, nothing is erased or expires. The next archive inherits them.")
        @KeyedBy("name")
        @Size(max = 32)
        @Nullable
        List<Hold> holds,

        @JsonPropertyDescription("What was erased, when, and why.") @Nullable
        Erasure erasure,

        @JsonPropertyDescription(
                "With the method volumeSnapshot, true deletes WAL older than the oldest snapshot. True in new archives; unset in those of release 0.1.0.")
        @Nullable
        Boolean expireWAL,

        @JsonPropertyDescription(
                "The parts of clusterOverlay that a restore needs: extra volumes, user, libraries and images.")
        @Nullable
        JsonNode clusterOverlay,

        @JsonPropertyDescription("The backup sidecar's environment variables.")
        @KeyedBy("name")
        @Size(max = 16)
        @Nullable
        List<Variable> sidecarEnv,

        @JsonPropertyDescription("Set if the operator adopted a Cluster that was already running.") @Nullable
        Adoption adoption,

        @JsonPropertyDescription("The volumes and Secrets that were retained when the database was removed.") @Nullable
        RetainedData retained,

        @JsonPropertyDescription(
                "The Kubernetes cluster that the database ran on, as the UID of its namespace kube-system.")
        @Nullable
        String installation,

        @JsonPropertyDescription("The first store's retention, where backup.keep is or was set.") @Nullable
        RetentionRule retention,

        @JsonPropertyDescription("The other places where the folder is: a vault, and the two ends of a move.")
        @Size(max = Location.MAX_PER_ARCHIVE)
        @Nullable
        List<Location> locations,

        @JsonPropertyDescription("A move to another bucket that is under way or has failed.") @Nullable
        Move move)
        implements ArchiveSpecBuilder.With {

    public static final int MAX_LABELS = 64;

    public List<Location> otherLocations() {
        return locations == null ? List.of() : locations;
    }

    /** There is at most one Vault and one Next. */
    public Optional<Location> location(Location.Role role) {
        return otherLocations().stream()
                .filter(location -> location.role() == role)
                .findFirst();
    }

    /** The stores of all its locations, beginning with the first. */
    public Stream<StoreConfig> stores() {
        return Stream.concat(
                Stream.ofNullable(objectStore), otherLocations().stream().map(Location::objectStore));
    }

    public List<RetainedVolume> retainedVolumes() {
        return retained == null ? List.of() : retained.volumes();
    }

    /** The PersistentVolumes that were retained because the snapshots may live inside them. */
    public List<String> snapshotVolumes() {
        return seal == null || seal.retainedVolumes() == null ? List.of() : seal.retainedVolumes();
    }

    /** The {@link #snapshotVolumes} that are not among the {@link #retainedVolumes}. */
    public Stream<String> unlistedSnapshotVolumes() {
        return snapshotVolumes().stream()
                .filter(name ->
                        retainedVolumes().stream().map(RetainedVolume::name).noneMatch(name::equals));
    }

    @RecordBuilder
    public record Adoption(
            @JsonPropertyDescription("When the Cluster was adopted.") @Required @Text(Form.TIME)
            String at,

            @JsonPropertyDescription(
                    "True if backups continue in the Cluster's original folder, whatever the class says.")
            @Required
            boolean keptFolder,

            @JsonPropertyDescription("True if adoption recreates the pods. The first backup waits for that.") @Nullable
            Boolean restarts,

            @JsonPropertyDescription("The backup sidecar's resources at adoption. They are kept to avoid a restart.")
            Sizing.@Nullable Resources sidecarResources,

            @JsonPropertyDescription(
                    "A digest of the class's sidecarResources at adoption. Once they change, they are applied.")
            @Nullable
            String classSidecar)
            implements ArchiveSpecAdoptionBuilder.With {}

    public boolean keepsAdoptedFolder() {
        return adoption != null && adoption.keptFolder();
    }

    public TenantArchive.Phase phase() {
        if (erasure != null && erasure.erasedAt() != null) {
            return TenantArchive.Phase.ERASED;
        }
        if (lostAt != null) {
            return TenantArchive.Phase.LOST;
        }
        return seal == null ? TenantArchive.Phase.LIVE : TenantArchive.Phase.SEALED;
    }

    /** Whether the archive has an object store that the operator should inspect. */
    public boolean inspects() {
        return objectStore != null && inspection != InspectionMode.OFF && !erasingOrErased();
    }

    /** Whether an erasure is under way or done, so that nothing can be restored from it. */
    public boolean erasingOrErased() {
        return erasure != null && (erasure.stoppedAt() == null || erasure.erasedAt() != null);
    }

    /** Whether it was created for an upgrade or a change of storage, which keep every row. */
    public boolean continuesSource() {
        return restoredFrom != null && Objects.equals(restoredFrom.sameCluster(), true);
    }

    public boolean onHold() {
        return holds != null && !holds.isEmpty();
    }

    /** False only if the database is known never to have stored data. */
    public boolean mayHaveData() {
        return clusterUID != null && (seal == null || seal.basis() != Seal.Basis.NEVER_STARTED) && !unused();
    }

    /** Whether the archive was created for an operation that did not succeed. Its folder may still contain files. */
    public boolean unused() {
        return seal != null && seal.basis() == Seal.Basis.UNUSED;
    }

    public record Held(
            @JsonPropertyDescription("The database's name.") @Required
            String name,

            @JsonPropertyDescription("Its owner.") @Required String owner) {}

    public record Origin(
            @JsonPropertyDescription("The archive that was restored; none for an empty start.") @Nullable
            String archive,

            @JsonPropertyDescription("The point in time that it was restored to.") @Nullable
            String targetTime,

            @JsonPropertyDescription("The restoreFrom that requested the restore. It is not applied again.") @Nullable
            RestoreFrom request,

            @JsonPropertyDescription(
                    "True if nothing was restored: that archive's Cluster went on with this one, as after an upgrade.")
            @Nullable
            Boolean sameCluster) {
        public static final Origin EMPTY_START = new Origin(null, null, null, null);

        public Location.@Nullable Choice location() {
            return request == null ? null : request.location();
        }

        public @Nullable Long targetXid() {
            return request == null ? null : request.targetXID();
        }
    }
}
