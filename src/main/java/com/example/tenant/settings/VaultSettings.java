package com.example.tenant.settings;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.naming.EnvironmentId;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One database's vault. One that is refused holds up nothing else, so the refusal is a value.
 *
 * @param store with this environment's path and Secret names; null if it is refused
 */
public record VaultSettings(
        @Nullable StoreConfig store,
        RetentionRule retention,
        @Nullable Quantity maxSize,
        @Nullable String refusal) {

    static @Nullable VaultSettings resolve(EnvironmentId id, BackupConfig backup) {
        BackupConfig.Vault vault = backup.vault();
        if (vault == null) {
            return null;
        }
        var rule = new RetentionRule(
                vault.retentionPolicy() != null ? vault.retentionPolicy() : backup.retentionPolicy(),
                vault.keep() != null ? vault.keep() : backup.keep());
        String refusal = refusal(id, backup, vault.objectStore());
        StoreConfig store = refusal != null
                ? null
                : BackupSettings.withOwnPath(
                        id, Stores.renameSecrets(requireNonNull(vault.objectStore()), id::fillPlaceholders));
        return new VaultSettings(store, rule, vault.maxSize(), refusal);
    }

    private static @Nullable String refusal(EnvironmentId id, BackupConfig backup, @Nullable StoreConfig vault) {
        StoreConfig first = backup.objectStore();
        if (first == null || backup.method() == BackupConfig.Method.VOLUME_SNAPSHOT) {
            return "snapshots cannot be copied to it; it needs backup.method plugin";
        }
        if (backup.inspection() == InspectionMode.OFF) {
            return "no store is read while backup.inspection is Off";
        }
        if (vault == null) {
            return "it has no objectStore";
        }
        String missing = BackupSettings.missingField("backup.vault.objectStore", vault);
        if (missing != null) {
            return missing;
        }
        if (StoreLocation.of(vault).overlaps(StoreLocation.of(first))) {
            return vault.destinationPath() + " is, contains or lies inside the first store " + first.destinationPath()
                    + "; a server can have several addresses, so the vault needs another bucket name or path";
        }
        return sharedKeys(
                        Stores.renameSecrets(vault, id::fillPlaceholders),
                        Stores.renameSecrets(first, id::fillPlaceholders))
                .orElse(null);
    }

    /** The refusal of a vault that has the first store's keys. */
    public static Optional<String> sharedKeys(StoreConfig vault, StoreConfig first) {
        return Stores.sharedKey(vault, first)
                .map(secret -> "it has the first store's keys, from the Secret " + secret
                        + ", which the tenant's admins can read; give it keys of its own");
    }
}
