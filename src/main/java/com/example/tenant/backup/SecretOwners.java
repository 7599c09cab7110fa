package com.example.tenant.backup;

import com.example.tenant.api.Form;
import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Caches;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Stores;
import com.example.tenant.settings.VaultSettings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Restricts an unshared Secret to one tenant. Names can contain hyphens, so {tenant} can expand to the same Secret name
 * for two tenants. The Secret belongs to the tenant in its tenant-id label, or else to the tenant that used it first.
 */
@Shell
public final class SecretOwners {
    private final Caches caches;

    /** The tenant that first asked for each Secret. It decides until an archive records the use. */
    private final Map<String, String> claims = new ConcurrentHashMap<>();

    public SecretOwners(Caches caches) {
        this.caches = caches;
    }

    /** Throws a {@link Problem} if the settings name a Secret that is another tenant's, or a vault's. */
    public void requireOwn(DatabaseSettings settings) {
        BackupSettings backup = settings.backup();
        requireNoVaultKeys(settings);
        if (backup != null && backup.sharedCredentials()) {
            return;
        }
        String tenant = settings.id().tenant();
        Optional<RestoreFrom> request = Optional.ofNullable(settings.restoreFrom());
        Stream.concat(
                        Stream.concat(
                                        Stream.ofNullable(backup == null ? null : backup.store()),
                                        request.map(RestoreFrom::folder).map(RestoreFrom.Folder::objectStore).stream())
                                .flatMap(store -> Stores.credentialSecrets(store).stream()),
                        request
                                .map(RestoreFrom::importFrom)
                                .map(source -> source.password().name())
                                .stream())
                .map(settings.id()::fillPlaceholders)
                .filter(name -> !tenant.equals(ownerOf(name, tenant)))
                .findFirst()
                .ifPresent(name -> {
                    throw new Problem(
                            Reason.SHARED_CREDENTIALS,
                            "the Secret " + name + " belongs to another tenant; use a different Secret, or label it "
                                    + MetadataKeys.TENANT + "=" + tenant + " if it is this tenant's");
                });
    }

    /** The keys of the first store and of a restore's folder are copied into the tenant's namespace. */
    private void requireNoVaultKeys(DatabaseSettings settings) {
        Optional<BackupSettings> backup = Optional.ofNullable(settings.backup());
        List<StoreConfig> vaults = Stream.concat(
                        backup.map(BackupSettings::vault).map(VaultSettings::store).stream(),
                        archivesOf(settings.id().tenant()).stream()
                                .filter(archive -> archive.phase() != TenantArchive.Phase.ERASED)
                                .flatMap(archive -> archive.getSpec().location(Location.Role.VAULT).stream())
                                .map(Location::objectStore))
                .toList();
        Stream.concat(
                        backup.map(BackupSettings::store).stream(),
                        Optional.ofNullable(settings.restoreFrom())
                                .map(RestoreFrom::folder)
                                .map(RestoreFrom.Folder::objectStore)
                                .stream())
                .flatMap(lent -> vaults.stream()
                        .flatMap(vault ->
                                Stores.sharedKey(vault, Stores.renameSecrets(lent, settings.id()::fillPlaceholders))
                                        .stream()))
                .findFirst()
                .ifPresent(secret -> {
                    throw new Problem(
                            Reason.SHARED_CREDENTIALS,
                            "the Secret " + secret
                                    + " has a vault's keys, which never enter a tenant's namespace; to restore from a vault, run kubectl tenant archive discover");
                });
    }

    private String ownerOf(String name, String asking) {
        Secret secret = caches.sourceSecret(name);
        if (secret == null) {
            return asking;
        }
        return Optional.ofNullable(MetadataKeys.label(secret, MetadataKeys.TENANT))
                .or(() -> firstUser(name))
                .orElseGet(() -> claims.computeIfAbsent(name, unclaimed -> asking));
    }

    /** Only a tenant whose name is a substring of the Secret's name can have produced it from {tenant}. */
    private Optional<String> firstUser(String name) {
        return IntStream.range(0, name.length())
                .boxed()
                .flatMap(from -> IntStream.rangeClosed(
                                from + 1, Math.min(name.length(), from + Form.DNS_LABEL.maxLength()))
                        .mapToObj(to -> name.substring(from, to)))
                .distinct()
                .flatMap(tenant -> archivesOf(tenant).stream())
                .filter(archive -> archive.phase() != TenantArchive.Phase.ERASED
                        && archive.getSpec().objectStore() != null
                        && Stores.secretKeys(archive.getSpec().objectStore()).containsKey(name))
                .min(Lineage.OLDEST_FIRST)
                .map(archive -> archive.tenant());
    }

    private List<TenantArchive> archivesOf(String tenant) {
        try {
            return caches.of(TenantArchive.class, tenant);
        } catch (Problem unreadable) {
            // An unreadable archive blocks only its own tenant, whose entry in claims still applies.
            return List.of();
        }
    }

    public void forget(String tenant) {
        claims.values().removeIf(tenant::equals);
    }
}
