package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.Keep;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one database is backed up.
 *
 * @param store with this environment's path and Secret names; null only for cold snapshots
 * @param ownRetentionPolicy the one set in the Tenant, ignoring the class
 */
public record BackupSettings(
        BackupConfig.Method method,
        Schedule schedule,
        String ownerReference,
        @Nullable String retentionPolicy,
        BackupConfig.Snapshots snapshots,
        @Nullable StoreConfig store,
        @Nullable InspectionMode inspection,
        List<Variable> sidecarEnv,
        @Nullable String ownRetentionPolicy,
        boolean sharedCredentials,
        @Nullable Keep keep,
        @Nullable VaultSettings vault) {

    static BackupSettings resolve(EnvironmentId id, @Nullable BackupConfig config, @Nullable BackupConfig own) {
        if (config == null
                || (config.objectStore() == null && config.method() != BackupConfig.Method.VOLUME_SNAPSHOT)) {
            throw new Problem(
                    Reason.BACKUP_NOT_CONFIGURED,
                    "the class has no backup.objectStore; only an ephemeral environment can go without backups");
        }
        BackupConfig.Snapshots given =
                requireNonNullElse(config.volumeSnapshot(), new BackupConfig.Snapshots(null, null, null, null));
        StoreConfig store = config.objectStore();
        String missing = store == null ? null : missingField("backup.objectStore", store);
        if (missing != null) {
            throw new Problem(Reason.BACKUP_NOT_CONFIGURED, missing);
        }
        if (store == null && Optionals.isTrue(given.online())) {
            throw new Problem(
                    Reason.BACKUP_NOT_CONFIGURED,
                    "an online snapshot cannot be restored without its WAL; add backup.objectStore, or set volumeSnapshot.online to false");
        }
        return new BackupSettings(
                requireNonNullElse(config.method(), BackupConfig.Method.PLUGIN),
                config.schedule() == null ? Schedule.dailyFor(id.namespace()) : Schedule.parse(config.schedule()),
                requireNonNullElse(config.backupOwnerReference(), "none"),
                config.retentionPolicy(),
                given.withOnline(requireNonNullElse(given.online(), store != null))
                        .withSnapshotOwnerReference(requireNonNullElse(given.snapshotOwnerReference(), "none")),
                store == null
                        ? null
                        : withOwnPath(id, withOwnSecrets(id, store, Optionals.isTrue(config.sharedCredentials()))),
                config.inspection(),
                Optionals.orEmpty(config.sidecarEnv()),
                own == null ? null : own.retentionPolicy(),
                Optionals.isTrue(config.sharedCredentials()),
                config.keep(),
                VaultSettings.resolve(id, config));
    }

    /** The schema cannot require these fields: a Tenant may set part of the store and inherit the rest. */
    static @Nullable String missingField(String path, StoreConfig store) {
        if (!Json.tree(store).has("destinationPath")) {
            return path + " has no destinationPath; write one in the class or the Tenant";
        }
        return Stores.secretKeys(store).entrySet().stream()
                        .anyMatch(secret ->
                                secret.getKey().isEmpty() || secret.getValue().contains(""))
                ? "each Secret under " + path + " needs a name and a key; write both in the class or the Tenant"
                : null;
    }

    /** Fills in the Secret names. Throws a {@link Problem} if one lacks {tenant} and sharing is not allowed. */
    public static StoreConfig withOwnSecrets(EnvironmentId id, StoreConfig store, boolean shared) {
        Stores.credentialSecrets(store).forEach(name -> requireOwnSecret(name, shared));
        return Stores.renameSecrets(store, id::fillPlaceholders);
    }

    public static void requireOwnSecret(String name, boolean shared) {
        if (!shared && !name.contains("{tenant}")) {
            throw new Problem(
                    Reason.SHARED_CREDENTIALS,
                    "every tenant's admins could read the Secret " + name
                            + "; put {tenant} in its name, or set backup.sharedCredentials to true");
        }
    }

    static StoreConfig withOwnPath(EnvironmentId id, StoreConfig store) {
        return Json.as(Json.tree(store).put("destinationPath", pathOf(id, store.destinationPath())), StoreConfig.class);
    }

    static String pathOf(EnvironmentId id, String destinationPath) {
        return StoreLocation.withoutTrailingSlashes(destinationPath) + "/" + id.tenant() + "/" + id.environment();
    }
}
