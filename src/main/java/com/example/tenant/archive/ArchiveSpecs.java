package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.ArchiveSpecBuilder;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Location;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.Seal;
import com.example.tenant.api.SealBuilder;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.RecoveryParameters;
import com.example.tenant.database.RestoreRequirements;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.settings.VaultSettings;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the spec of a database's archive before its Cluster is created, and updates it while the Cluster runs. */
public final class ArchiveSpecs {

    private static final DateTimeFormatter COMPACT =
            DateTimeFormatter.ofPattern("uuuuMMdd't'HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int MAX_DATABASES = 64;

    private ArchiveSpecs() {}

    /** Whether the named archive is {@code archive}, or an ancestor of it by restores within the same environment. */
    public static boolean isSelfOrAncestor(TenantArchive archive, @Nullable String name, List<TenantArchive> archives) {
        if (archive.name().equals(name)) {
            return true;
        }
        ArchiveSpec.Origin origin = archive.getSpec().restoredFrom();
        String environment = archive.environment();
        return origin != null
                && archives.stream()
                        .filter(earlier -> earlier.name().equals(origin.archive())
                                && earlier.environment().equals(environment)
                                && Lineage.OLDEST_FIRST.compare(earlier, archive) < 0)
                        .anyMatch(earlier -> isSelfOrAncestor(earlier, name, archives));
    }

    /** The newest unsealed archive of this database whose Cluster has not been created yet. */
    public static Optional<TenantArchive> withoutCluster(List<TenantArchive> archives, DatabaseSettings settings) {
        return archives.stream()
                .filter(archive -> EnvironmentId.of(archive.getSpec()).equals(settings.id())
                        && archive.getSpec().clusterName().equals(settings.clusterName())
                        && archive.getSpec().clusterUID() == null
                        && archive.seal() == null)
                .max(Lineage.OLDEST_FIRST);
    }

    /** The archive for a new Cluster. Reuses an archive that an earlier attempt left without a Cluster. */
    public static TenantArchive next(
            Tenant tenant,
            DatabaseSettings settings,
            ImmutableSettings immutable,
            ArchiveSpec.Origin origin,
            List<TenantArchive> archives,
            Instant now) {
        EnvironmentId id = settings.id();
        TenantArchive withoutCluster = withoutCluster(archives, settings).orElse(null);
        ArchiveSpec reused = withoutCluster == null ? null : withoutCluster.getSpec();
        int number = reused != null ? reused.life() : nextNumber(id, archives);
        // The Tenant's UID keeps names apart when archives are imported from another cluster.
        String hash = Hashes.of(tenant.uid(), id.environment(), Integer.toString(number));
        ObjectMeta metadata = withoutCluster != null ? withoutCluster.getMetadata() : metadata(id, number, hash);
        String newFolder = settings.clusterName() + "-" + COMPACT.format(now) + "-" + hash;
        boolean expiresWal = immutable.method() == BackupConfig.Method.VOLUME_SNAPSHOT && immutable.store() != null;
        var backup = settings.requireBackup();
        TenantArchive next = Archives.of(
                metadata,
                specOf(tenant, id, number)
                        .createdAt(reused != null ? reused.createdAt() : Times.stamp(now))
                        .clusterName(settings.clusterName())
                        .imageName(immutable.image().name())
                        .storage(new Sizing.Storage(immutable.size(), immutable.storageClass(), null))
                        .databases(databases(immutable.first(), settings))
                        .method(requireNonNull(immutable.method()))
                        .objectStore(immutable.store())
                        .serverName(reused != null ? reused.serverName() : newFolder)
                        .serviceAccountTemplate(settings.account())
                        .restoredFrom(origin.archive() == null && origin.request() == null ? null : origin)
                        .independentSnapshots(backup.snapshots().independent())
                        .inspection(backup.inspection())
                        .holds(Optionals.nullIfEmpty(Holds.inheritedIn(id.environment(), archives)))
                        .expireWAL(expiresWal ? Boolean.TRUE : null)
                        .clusterOverlay(
                                RestoreRequirements.recorded(immutable.overlay().tree()))
                        .sidecarEnv(Optionals.nullIfEmpty(backup.sidecarEnv()))
                        .build());
        return withRetentionAndVault(next, backup, now);
    }

    private static ArchiveSpecBuilder specOf(Tenant tenant, EnvironmentId id, int number) {
        return ArchiveSpecBuilder.builder()
                .tenant(id.tenant())
                .environment(id.environment())
                .life(number)
                .namespace(id.namespace())
                .tenantSpec(Json.tree(tenant.getSpec()))
                .tenantLabels(labelsOf(tenant));
    }

    private static @Nullable Map<String, String> labelsOf(Tenant tenant) {
        Map<String, String> labels = new TreeMap<>();
        new TreeMap<>(tenant.getMetadata().getLabels())
                .entrySet().stream()
                        .limit(ArchiveSpec.MAX_LABELS)
                        .forEach(label -> labels.put(label.getKey(), label.getValue()));
        return labels.isEmpty() ? null : labels;
    }

    private static int nextNumber(EnvironmentId id, List<TenantArchive> archives) {
        return 1
                + archives.stream()
                        .filter(archive -> archive.environment().equals(id.environment()))
                        .mapToInt(archive -> archive.getSpec().life())
                        .max()
                        .orElse(0);
    }

    private static ObjectMeta metadata(EnvironmentId id, int number, String hash) {
        return new ObjectMetaBuilder()
                .withName(id.tenant() + "-" + id.environment() + "-" + number + "-" + hash)
                .withLabels(MetadataKeys.of(id.tenant()))
                .build();
    }

    /** The archive of an environment that is removed without a database, but has volumes or Secrets to keep. */
    public static TenantArchive withoutDatabase(
            Tenant tenant,
            EnvironmentId id,
            String clusterName,
            @Nullable String keepBackupsFor,
            List<TenantArchive> archives,
            Instant now) {
        int number = nextNumber(id, archives);
        TenantArchive open = Archives.of(
                metadata(id, number, Hashes.of(tenant.uid(), id.environment(), Integer.toString(number))),
                specOf(tenant, id, number)
                        .createdAt(Times.stamp(now))
                        .clusterName(clusterName)
                        .storage(new Sizing.Storage(null, null, null))
                        .databases(List.of())
                        .method(BackupConfig.Method.PLUGIN)
                        .serverName("none")
                        .build());
        return Archives.sealed(
                Archives.withHolds(open, Holds.inheritedIn(id.environment(), archives)),
                SealBuilder.builder()
                        .basis(Seal.Basis.NO_DATABASE)
                        .sealedAt(Times.stamp(now))
                        .clearedUIDs(List.of())
                        .build()
                        .forErasure(keepBackupsFor, null),
                null);
    }

    /** The archive, updated to match the running Cluster. */
    public static TenantArchive current(
            TenantArchive archive,
            Tenant tenant,
            DatabaseSettings settings,
            ImmutableSettings immutable,
            Cluster cluster,
            Instant now) {
        var status = cluster.getStatus();
        String running = status == null ? null : status.getImage();
        ArchiveSpec was = archive.getSpec();
        var backup = settings.requireBackup();
        // Not the image of the settings, which may still be waiting for its rollout.
        String image = Stream.of(cluster.getSpec().getImageName(), running, was.imageName())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        Map<String, Integer> highest =
                RecoveryParameters.highest(Optionals.orEmpty(was.recoveryParameters()), settings.parameters());
        // If a change of store was refused, the new service account may have no access to the current store.
        boolean sameStore = was.keepsAdoptedFolder() || Objects.equals(immutable.store(), backup.store());
        // The operator writes the spec itself here, so the archive loses its "discovered" annotation.
        TenantArchive current = Archives.withSpec(
                Archives.withoutAnnotation(archive, MetadataKeys.DISCOVERED),
                was.withClusterUID(cluster.getMetadata().getUid())
                        .withTenantSpec(Json.tree(tenant.getSpec()))
                        .withTenantLabels(labelsOf(tenant))
                        .withImageName(image)
                        .withStorage(new Sizing.Storage(immutable.size(), immutable.storageClass(), null))
                        .withDatabases(databases(immutable.first(), settings))
                        .withObjectStore(immutable.store())
                        .withServiceAccountTemplate(sameStore ? settings.account() : was.serviceAccountTemplate())
                        .withRecoveryParameters(highest.isEmpty() ? null : highest)
                        .withIndependentSnapshots(backup.snapshots().independent())
                        .withSystemID(was.systemID() != null || status == null ? was.systemID() : status.getSystemID())
                        .withInspection(backup.inspection())
                        // Taken from the Cluster, since CNPG may have refused the overlay in the settings.
                        .withClusterOverlay(RestoreRequirements.recorded(cluster.getSpec()))
                        .withSidecarEnv(Optionals.nullIfEmpty(backup.sidecarEnv())));
        return withRetentionAndVault(current, backup, now);
    }

    /** The first store's rule stays once it has been applied, so that dropping keep gives its warning too. */
    private static TenantArchive withRetentionAndVault(TenantArchive archive, BackupSettings backup, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        boolean marks = spec.method() == BackupConfig.Method.PLUGIN
                && (backup.keep() != null
                        || (spec.inspects() && Archives.state(archive).retention() != null));
        // The class's retention policy was not meant for the backups that an adopted folder already has.
        String policy = spec.keepsAdoptedFolder() ? backup.ownRetentionPolicy() : backup.retentionPolicy();
        return withVault(
                Archives.withSpec(archive, spec.withRetention(marks ? new RetentionRule(policy, backup.keep()) : null)),
                backup.vault(),
                now);
    }

    /** A vault that the settings no longer name becomes a former location, and keeps its files until the erasure. */
    private static TenantArchive withVault(TenantArchive archive, @Nullable VaultSettings wanted, Instant now) {
        if (wanted != null && vaultRefusal(archive.getSpec(), wanted).isPresent()) {
            return archive;
        }
        StoreConfig store = wanted == null ? null : wanted.store();
        Location vault = archive.getSpec().location(Location.Role.VAULT).orElse(null);
        if (vault != null && !StoreLocation.same(store, vault.objectStore())) {
            return withVault(
                    Locations.with(archive, Locations.location(Location.Role.FORMER, vault.objectStore(), now)),
                    wanted,
                    now);
        }
        if (wanted == null || store == null) {
            return archive;
        }
        Location base =
                vault != null ? vault.withObjectStore(store) : Locations.location(Location.Role.VAULT, store, now);
        return Locations.with(archive, base.withRetention(wanted.retention()).withMaxSize(wanted.maxSize()));
    }

    public static Optional<String> vaultRefusal(ArchiveSpec archive, VaultSettings vault) {
        if (vault.store() != null && archive.method() != BackupConfig.Method.PLUGIN) {
            return Optional.of("this database's backups are snapshots, which cannot be copied to it");
        }
        return vault.store() == null
                ? Optional.ofNullable(vault.refusal())
                : Locations.obstacle(archive, vault.store(), Location.Role.VAULT)
                        .or(() -> VaultSettings.sharedKeys(
                                requireNonNull(vault.store()), requireNonNull(archive.objectStore())));
    }

    private static List<ArchiveSpec.Held> databases(ArchiveSpec.Held first, DatabaseSettings settings) {
        Map<String, ArchiveSpec.Held> byName = new LinkedHashMap<>();
        Stream.concat(Stream.of(first), settings.databasesAndOwners().stream())
                .forEach(database -> byName.put(database.name(), database));
        return byName.values().stream().limit(MAX_DATABASES).toList();
    }
}
