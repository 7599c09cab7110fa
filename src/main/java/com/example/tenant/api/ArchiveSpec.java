package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("Everything that a restore needs. The operator writes all of it but restorableBy.")
@ValidationRule(
        value =
                "self.tenant == oldSelf.tenant && self.environment == oldSelf.environment && self.serverName == oldSelf.serverName",
        message = "tenant, environment and serverName are immutable: they say whose backups these are")
@ValidationRule(
        value = "!has(oldSelf.clusterUID) || (has(self.clusterUID) && self.clusterUID == oldSelf.clusterUID)",
        message = "clusterUID is immutable once set: an archive belongs to one life of a Cluster")
public record ArchiveSpec(
        @JsonPropertyDescription("The Tenant's name.") @Required
        String tenant,

        @JsonPropertyDescription("The environment's name.") @Required
        String environment,

        @JsonPropertyDescription("Counts this environment's databases, from 1.") @Required
        int life,

        @JsonPropertyDescription("When this life began.") @Required @Text(Form.TIME)
        String createdAt,

        @JsonPropertyDescription("The Cluster's namespace.") @Required
        String namespace,

        @JsonPropertyDescription("The Cluster's name.") @Required
        String clusterName,

        @JsonPropertyDescription("The Cluster's UID, once it exists.") @Nullable
        String clusterUID,

        @JsonPropertyDescription("The Tenant's spec, as it last stood while this database was wanted.") @Required
        JsonNode tenantSpec,

        @JsonPropertyDescription("The PostgreSQL image.") @Nullable
        String imageName,

        @JsonPropertyDescription("The size and class of the volumes.") @Required
        Sizing.Storage storage,

        @JsonPropertyDescription(
                "The databases and their owners. The first is the one that the server was created with.")
        @Required
        @Size(min = 1, max = 64)
        List<Held> databases,

        @JsonPropertyDescription("How backups are taken.") @Required
        BackupConfig.Method method,

        @JsonPropertyDescription("The object store. Its Secrets are in the operator's namespace.") @Nullable
        StoreConfig objectStore,

        @JsonPropertyDescription("The folder under destinationPath. No other life uses it.") @Required
        String serverName,

        @JsonPropertyDescription("The service account metadata that gave access to the store.") @Nullable
        AccountTemplate serviceAccountTemplate,

        @JsonPropertyDescription(
                "The highest values that this life gave the parameters which a server must match to replay its WAL, such as max_connections.")
        @Size(max = 16)
        @Nullable
        Map<String, Integer> recoveryParameters,

        @JsonPropertyDescription("What this life started from.") @Nullable
        Origin restoredFrom,

        @JsonPropertyDescription("Other Tenants that may restore this archive.") @Nullable
        List<String> restorableBy,

        @JsonPropertyDescription("What the deletion gate relied on.") @Nullable
        Seal seal,

        @JsonPropertyDescription("When the Cluster was found gone without having passed the gate.") @Nullable
        String lostAt,

        @JsonPropertyDescription("True if its snapshots survive the deletion of their volume.") @Nullable
        Boolean independentSnapshots) {

    public ArchiveSpec(
            String tenant,
            String environment,
            int life,
            String createdAt,
            String namespace,
            String clusterName,
            @Nullable String clusterUID,
            JsonNode tenantSpec,
            @Nullable String imageName,
            Sizing.Storage storage,
            List<Held> databases,
            BackupConfig.Method method,
            @Nullable StoreConfig objectStore,
            String serverName,
            @Nullable AccountTemplate serviceAccountTemplate,
            @Nullable Map<String, Integer> recoveryParameters,
            @Nullable Origin restoredFrom,
            @Nullable List<String> restorableBy,
            @Nullable Seal seal,
            @Nullable String lostAt) {
        this(
                tenant,
                environment,
                life,
                createdAt,
                namespace,
                clusterName,
                clusterUID,
                tenantSpec,
                imageName,
                storage,
                databases,
                method,
                objectStore,
                serverName,
                serviceAccountTemplate,
                recoveryParameters,
                restoredFrom,
                restorableBy,
                seal,
                lostAt,
                null);
    }

    public TenantArchive.Phase phase() {
        if (lostAt != null) {
            return TenantArchive.Phase.LOST;
        }
        return seal == null ? TenantArchive.Phase.LIVE : TenantArchive.Phase.SEALED;
    }

    /** False only where it is known that no data was ever stored. */
    public boolean heldData() {
        return clusterUID != null && (seal == null || seal.basis() != Seal.Basis.NEVER_STARTED);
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

            @JsonPropertyDescription("The restoreFrom that asked for it, which does not count again.") @Nullable
            RestoreFrom request) {}
}
