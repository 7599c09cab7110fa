package com.example.tenant.model;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.StoreConfig;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one database is backed up.
 *
 * @param store with this environment's path and Secret names; null only for cold snapshots
 */
public record BackupSettings(
        BackupConfig.Method method,
        Schedule schedule,
        String ownerReference,
        @Nullable String retentionPolicy,
        BackupConfig.Snapshots snapshots,
        @Nullable StoreConfig store) {

    static BackupSettings resolve(Site site, @Nullable BackupConfig config) {
        if (config == null
                || (config.objectStore() == null && config.method() != BackupConfig.Method.VOLUME_SNAPSHOT)) {
            throw new Problem(
                    "BackupNotConfigured",
                    "the class has no backup.objectStore; only an ephemeral environment can go without backups");
        }
        BackupConfig.Snapshots given =
                requireNonNullElse(config.volumeSnapshot(), new BackupConfig.Snapshots(null, null, null));
        StoreConfig store = config.objectStore();
        if (store == null && Optionals.isTrue(given.online())) {
            throw new Problem(
                    "BackupNotConfigured",
                    "an online snapshot cannot be restored without its WAL; add backup.objectStore, or set volumeSnapshot.online to false");
        }
        return new BackupSettings(
                requireNonNullElse(config.method(), BackupConfig.Method.PLUGIN),
                config.schedule() == null ? Schedule.dailyFor(site.namespace()) : Schedule.parse(config.schedule()),
                requireNonNullElse(config.backupOwnerReference(), "none"),
                config.retentionPolicy(),
                new BackupConfig.Snapshots(
                        given.className(),
                        requireNonNullElse(given.online(), store != null),
                        requireNonNullElse(given.snapshotOwnerReference(), "none"),
                        given.independent()),
                store == null ? null : storeFor(site, store, Optionals.isTrue(config.sharedCredentials())));
    }

    private static StoreConfig storeFor(Site site, StoreConfig store, boolean shared) {
        for (String name : Stores.secretKeys(store).keySet()) {
            // A certificate authority is public.
            boolean authority = store.endpointCA() != null
                    && Objects.equals(
                            Stores.secretKeys(store).get(name),
                            Set.of(store.endpointCA().key()))
                    && store.endpointCA().name().equals(name);
            if (!shared && !authority && !name.contains("{tenant}")) {
                throw new Problem(
                        "SharedCredentials",
                        "every tenant's admins could read the Secret " + name
                                + "; put {tenant} in its name, or set backup.sharedCredentials to true");
            }
        }
        ObjectNode own = Json.tree(Stores.renameSecrets(store, site::fill));
        own.put(
                "destinationPath",
                store.destinationPath().replaceAll("/+$", "") + "/" + site.tenant() + "/" + site.environment());
        return Json.as(own, StoreConfig.class);
    }
}
