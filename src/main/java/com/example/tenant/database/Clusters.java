package com.example.tenant.database;

import com.example.tenant.api.AccountTemplate;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Placement;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.Sql;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.Backups;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Image;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Affinity;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.cnpg.postgresql.v1.clusterspec.ImageCatalogRef;
import io.cnpg.postgresql.v1.clusterspec.InheritedMetadata;
import io.cnpg.postgresql.v1.clusterspec.Managed;
import io.cnpg.postgresql.v1.clusterspec.Plugins;
import io.cnpg.postgresql.v1.clusterspec.Postgresql;
import io.cnpg.postgresql.v1.clusterspec.ServiceAccountTemplate;
import io.cnpg.postgresql.v1.clusterspec.Storage;
import io.cnpg.postgresql.v1.clusterspec.managed.Roles;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds CNPG Clusters. */
public final class Clusters {
    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

    public static final long SMART_SHUTDOWN_SECONDS = 5;

    /** PostgreSQL accepts these parameters whether or not pg_cron and TimescaleDB are loaded. */
    public static final Map<String, String> NO_SCHEDULED_JOBS =
            Map.of("cron.launch_active_jobs", "off", "timescaledb.max_background_workers", "0");

    /** These are set when a Cluster is created, and never change. */
    private static final List<String> KEPT_ANNOTATIONS =
            List.of(Cnpg.SKIP_EMPTY_ARCHIVE_CHECK, MetadataKeys.LOCKED_ROLES);

    private Clusters() {}

    /**
     * Builds a tenant's Cluster without its overlay, which {@link Overlays} adds.
     *
     * @param archive null in an ephemeral environment
     * @param inlineRoles null where CNPG has DatabaseRoles
     */
    public static Cluster desired(
            DatabaseSettings settings,
            ImmutableSettings immutable,
            BootstrapPlan bootstrapPlan,
            @Nullable TenantArchive archive,
            List<ExternalClusters> publishers,
            @Nullable List<Roles> inlineRoles) {
        Cluster cluster = server(
                settings.id().metadata(settings.clusterName(), Component.DATABASE),
                immutable,
                bootstrapPlan,
                settings.parameters(),
                settings.account(),
                settings.placement());
        ClusterSpec spec = cluster.getSpec();
        spec.setInstances((long) settings.instances());
        spec.setResources(settings.resources());
        spec.setExternalClusters(
                Optionals.nullIfEmpty(Stream.concat(Stream.ofNullable(bootstrapPlan.origin()), publishers.stream())
                        .toList()));
        spec.setTopologySpreadConstraints(Optionals.nullIfEmpty(Placements.spread(
                settings.placement(), Map.of(Cnpg.CLUSTER, settings.clusterName(), Cnpg.POD_ROLE, "instance"))));
        configureDisruptions(spec, settings.maintenance(), immutable.overlay().paths());
        Map<String, String> annotations = cluster.getMetadata().getAnnotations();
        annotations.put(
                MetadataKeys.ROLLOUT,
                RolloutRecord.upToDate(settings.maintenance()).text());
        if (inlineRoles != null) {
            spec.setManaged(new Managed());
            spec.getManaged().setRoles(Optionals.nullIfEmpty(inlineRoles));
        }
        HealthQueries.addTo(spec, settings.clusterName(), immutable.overlay());
        annotations.put(Cnpg.HIBERNATION, settings.hibernated() ? "on" : "off");
        if (archive != null) {
            annotations.put(MetadataKeys.ARCHIVE, archive.name());
            configureBackups(spec, settings, archive.getSpec());
        }
        return cluster;
    }

    public static Cluster desiredForExisting(
            Cluster running,
            DatabaseSettings settings,
            ImmutableSettings immutable,
            @Nullable TenantArchive archive,
            List<EnvironmentSettings> siblings,
            boolean inlineRoles) {
        ArchiveSpec.Held first = immutable.first();
        Cluster cluster = desired(
                settings,
                immutable,
                BootstrapPlan.forExisting(running, archive == null ? null : archive.getSpec(), settings, first),
                archive,
                Replication.publishers(settings, siblings),
                inlineRoles
                        ? DatabaseRoles.entries(
                                settings,
                                first,
                                LockedRoles.on(running),
                                DatabaseRoles.isInline(running, first.owner()))
                        : null);
        HealthQueries.keepOthers(cluster.getSpec(), running);
        KEPT_ANNOTATIONS.forEach(key -> Stream.ofNullable(MetadataKeys.annotation(running, key))
                .forEach(value -> cluster.getMetadata().getAnnotations().put(key, value)));
        return cluster;
    }

    /** None of these settings restarts a running instance. The overlay overrides the ones that are spec fields. */
    private static void configureDisruptions(ClusterSpec spec, MaintenanceSettings settings, Set<String> overlay) {
        if (spec.getInstances() == 1) {
            // No replica could take over, so unless it is evictable the Cluster Autoscaler must leave its node alone.
            spec.setInheritedMetadata(new InheritedMetadata());
            spec.getInheritedMetadata().setAnnotations(Map.of(SAFE_TO_EVICT, String.valueOf(settings.evictable())));
            if (settings.evictable() && !overlay.contains("enablePDB")) {
                spec.setAdditionalProperty("enablePDB", false);
            }
        } else if (settings.shortRestarts() && !overlay.contains(Cnpg.UPDATE_METHOD)) {
            spec.setAdditionalProperty(Cnpg.UPDATE_METHOD, Cnpg.SWITCHOVER);
        }
        if (settings.shortRestarts() && !overlay.contains("smartShutdownTimeout")) {
            // A smart shutdown refuses new clients while it waits, and a pool's sessions never end by themselves.
            spec.setSmartShutdownTimeout(SMART_SHUTDOWN_SECONDS);
        }
    }

    /** One instance with no WAL archiver: all that a drill needs, and the base of a tenant's Cluster. */
    public static Cluster server(
            ObjectMeta metadata,
            ImmutableSettings immutable,
            BootstrapPlan bootstrapPlan,
            Map<String, String> parameters,
            @Nullable AccountTemplate account,
            Placement placement) {
        var spec = new ClusterSpec();
        spec.setInstances(1L);
        setImage(spec, immutable.image());
        spec.setStorage(Json.as(new Sizing.Storage(immutable.size(), immutable.storageClass(), null), Storage.class));
        spec.setBootstrap(bootstrapPlan.bootstrap());
        spec.setExternalClusters(bootstrapPlan.origin() == null ? null : List.of(bootstrapPlan.origin()));
        spec.setServiceAccountTemplate(account == null ? null : Json.as(account, ServiceAccountTemplate.class));
        if (placement.nodeSelector() != null || placement.tolerations() != null) {
            spec.setAffinity(
                    Json.as(new Placement(placement.nodeSelector(), placement.tolerations(), null), Affinity.class));
        }
        Map<String, String> effective = new TreeMap<>(parameters);
        if (!bootstrapPlan.minimums().isEmpty()) {
            RecoveryParameters.highest(bootstrapPlan.minimums(), parameters)
                    .forEach((name, value) -> effective.put(name, value.toString()));
        }
        if (bootstrapPlan.copy()) {
            // A copy would reconnect its subscriptions and consume changes meant for the original.
            effective.putIfAbsent(Cnpg.LOGICAL_WORKERS, "0");
            metadata.getAnnotations().put(MetadataKeys.COPY, "true");
        }
        if (bootstrapPlan.scheduledJobsOff()) {
            NO_SCHEDULED_JOBS.forEach(effective::putIfAbsent);
        }
        if (bootstrapPlan.restoredFrom() != null
                && immutable.first().owner().equals(Sql.SUPERUSER)
                && Collections.disjoint(
                        immutable.overlay().paths(), List.of("enableSuperuserAccess", "superuserSecret"))) {
            // Without superuser access, CNPG would remove the password of the owner, postgres.
            spec.setAdditionalProperty("enableSuperuserAccess", true);
            Stream.ofNullable(BootstrapPlan.firstDatabase(spec).getSecret())
                    .forEach(secret -> spec.setAdditionalProperty("superuserSecret", Map.of("name", secret.getName())));
        }
        if (immutable.restoredSize() != null) {
            metadata.getAnnotations().put(MetadataKeys.RESTORED_SIZE, immutable.restoredSize());
        }
        if (!immutable.inherited().paths().isEmpty()) {
            String inherited = Json.write(Json.sorted(immutable.inherited().tree()));
            metadata.getAnnotations().put(MetadataKeys.RESTORED_OVERLAY, inherited);
        }
        if (bootstrapPlan.restoredFrom() != null) {
            metadata.getAnnotations().put(MetadataKeys.RESTORED_FROM, bootstrapPlan.restoredFrom());
        }
        spec.setPostgresql(new Postgresql());
        spec.getPostgresql().setParameters(effective);
        var cluster = new Cluster();
        cluster.setMetadata(metadata);
        cluster.setSpec(spec);
        return cluster;
    }

    public static void setImage(ClusterSpec spec, Image image) {
        spec.setImageName(image.name());
        spec.setImageCatalogRef(image.catalog() == null ? null : Json.as(image.catalog(), ImageCatalogRef.class));
        if (image.catalog() != null) {
            spec.getImageCatalogRef().setApiGroup(Cnpg.GROUP);
        }
    }

    private static void configureBackups(ClusterSpec spec, DatabaseSettings settings, ArchiveSpec archive) {
        var backup = new io.cnpg.postgresql.v1.clusterspec.Backup();
        backup.setTarget(Cnpg.PRIMARY);
        if (archive.method() == BackupConfig.Method.VOLUME_SNAPSHOT) {
            backup.setVolumeSnapshot(Json.as(
                    Json.tree(settings.requireBackup().snapshots()).without("independent"),
                    io.cnpg.postgresql.v1.clusterspec.backup.VolumeSnapshot.class));
            backup.getVolumeSnapshot().setOnline(Backups.online(settings, archive));
        }
        spec.setBackup(backup);
        if (archive.objectStore() != null) {
            archiveTo(spec, archive);
        }
    }

    /** Through the ObjectStore that has the Cluster's name. */
    public static void archiveTo(ClusterSpec spec, ArchiveSpec archive) {
        var plugin = new Plugins();
        plugin.setName(Cnpg.PLUGIN);
        plugin.setEnabled(true);
        plugin.setIsWALArchiver(true);
        plugin.setParameters(location(archive.clusterName(), archive.serverName()));
        spec.setPlugins(List.of(plugin));
    }

    public static Map<String, String> location(String store, String serverName) {
        return new TreeMap<>(Map.of(Cnpg.STORE_PARAMETER, store, Cnpg.SERVER_PARAMETER, serverName));
    }
}
