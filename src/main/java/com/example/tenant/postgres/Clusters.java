package com.example.tenant.postgres;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.AccountTemplate;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Placement;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Optionals;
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
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Cluster. */
public final class Clusters {
    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";

    private Clusters() {}

    /**
     * Builds a tenant's Cluster.
     *
     * @param archive null in an ephemeral environment
     * @param inlineRoles true where CNPG has no DatabaseRole
     */
    public static Cluster desired(
            DatabaseSettings settings,
            Footing footing,
            Beginning beginning,
            @Nullable TenantArchive archive,
            List<ExternalClusters> publishers,
            boolean inlineRoles) {
        Cluster cluster = server(
                settings.site().metadata(settings.clusterName(), Component.DATABASE),
                footing,
                beginning,
                settings.parameters(),
                settings.account(),
                settings.placement());
        ClusterSpec spec = cluster.getSpec();
        spec.setInstances((long) settings.instances());
        spec.setResources(settings.resources());
        spec.setExternalClusters(
                Optionals.nullIfEmpty(Stream.concat(Stream.ofNullable(beginning.origin()), publishers.stream())
                        .toList()));
        spec.setTopologySpreadConstraints(Optionals.nullIfEmpty(Placements.spread(
                settings.placement(), Map.of(Cnpg.CLUSTER, settings.clusterName(), Cnpg.POD_ROLE, "instance"))));
        if (settings.instances() == 1) {
            // No replica could take over, so the Cluster Autoscaler must leave this pod's node alone.
            spec.setInheritedMetadata(new InheritedMetadata());
            spec.getInheritedMetadata().setAnnotations(Map.of(SAFE_TO_EVICT, "false"));
        }
        if (inlineRoles) {
            spec.setManaged(new Managed());
            spec.getManaged().setRoles(Optionals.nullIfEmpty(DatabaseRoles.inline(settings, footing.first())));
        }
        cluster.getMetadata().getAnnotations().put(Cnpg.HIBERNATION, settings.hibernated() ? "on" : "off");
        if (archive != null) {
            cluster.getMetadata()
                    .getAnnotations()
                    .put(Marks.ARCHIVE, archive.getMetadata().getName());
            configureBackups(spec, settings, archive.getSpec());
        }
        return cluster;
    }

    /** One instance with no archiver: all that a drill needs, and the start of a tenant's Cluster. */
    public static Cluster server(
            ObjectMeta metadata,
            Footing footing,
            Beginning beginning,
            Map<String, String> parameters,
            @Nullable AccountTemplate account,
            Placement placement) {
        var spec = new ClusterSpec();
        spec.setInstances(1L);
        spec.setImageName(footing.image().name());
        if (footing.image().catalog() != null) {
            spec.setImageCatalogRef(Json.as(footing.image().catalog(), ImageCatalogRef.class));
            spec.getImageCatalogRef().setApiGroup(Cnpg.GROUP);
        }
        spec.setStorage(Json.as(new Sizing.Storage(footing.size(), footing.storageClass()), Storage.class));
        spec.setBootstrap(beginning.bootstrap());
        spec.setExternalClusters(beginning.origin() == null ? null : List.of(beginning.origin()));
        spec.setServiceAccountTemplate(account == null ? null : Json.as(account, ServiceAccountTemplate.class));
        if (placement.nodeSelector() != null || placement.tolerations() != null) {
            spec.setAffinity(
                    Json.as(new Placement(placement.nodeSelector(), placement.tolerations(), null), Affinity.class));
        }
        Map<String, String> effective = new TreeMap<>(parameters);
        if (!beginning.minimums().isEmpty()) {
            RecoveryParameters.highest(beginning.minimums(), parameters)
                    .forEach((name, value) -> effective.put(name, value.toString()));
        }
        if (beginning.copy()) {
            // A copy would reconnect its subscriptions and consume changes meant for the original.
            effective.putIfAbsent(Cnpg.LOGICAL_WORKERS, "0");
            metadata.getAnnotations().put(Marks.COPY, "true");
        }
        if (footing.restoredSize() != null) {
            metadata.getAnnotations().put(Marks.RESTORED_SIZE, footing.restoredSize());
        }
        if (beginning.restoredFrom() != null) {
            metadata.getAnnotations().put(Marks.RESTORED_FROM, beginning.restoredFrom());
        }
        spec.setPostgresql(new Postgresql());
        spec.getPostgresql().setParameters(effective);
        var cluster = new Cluster();
        cluster.setMetadata(metadata);
        cluster.setSpec(spec);
        return cluster;
    }

    private static void configureBackups(ClusterSpec spec, DatabaseSettings settings, ArchiveSpec archive) {
        var backup = new io.cnpg.postgresql.v1.clusterspec.Backup();
        backup.setTarget(Cnpg.PRIMARY);
        if (archive.method() == BackupConfig.Method.VOLUME_SNAPSHOT) {
            backup.setVolumeSnapshot(Json.as(
                    Json.tree(requireNonNull(settings.backup()).snapshots()).without("independent"),
                    io.cnpg.postgresql.v1.clusterspec.backup.VolumeSnapshot.class));
            backup.getVolumeSnapshot().setOnline(Backups.online(settings, archive));
        }
        spec.setBackup(backup);
        if (archive.objectStore() != null) {
            var plugin = new Plugins();
            plugin.setName(Cnpg.PLUGIN);
            plugin.setEnabled(true);
            plugin.setIsWALArchiver(true);
            plugin.setParameters(location(settings.clusterName(), archive.serverName()));
            spec.setPlugins(List.of(plugin));
        }
    }

    static Map<String, String> location(String store, String serverName) {
        return new TreeMap<>(Map.of(Cnpg.STORE_PARAMETER, store, Cnpg.SERVER_PARAMETER, serverName));
    }
}
