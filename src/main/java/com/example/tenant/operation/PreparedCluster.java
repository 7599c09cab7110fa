package com.example.tenant.operation;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.backup.StoreCredentials;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.Overlays;
import com.example.tenant.database.RestoreRequirements;
import com.example.tenant.drill.Scratch;
import com.example.tenant.naming.Names;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Image;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the Cluster in which an operation prepares its volumes. It has the database's settings, archives to the next archive, and reaches no client or publisher. */
record PreparedCluster(Scratch scratch, DatabaseSettings settings, ImmutableSettings after, ArchiveSpec next) {
    /** The overlay's fields that shape the volumes or place them, and the label by which Azure gives a pod its identity. */
    private static final Pattern SHAPING = Pattern.compile(
            "(storage|bootstrap)\\..*|walStorage|tablespaces|probes|affinity\\.nodeAffinity|inheritedMetadata\\.labels");

    String ownerSecret() {
        return Names.roleSecret(settings.clusterName(), after.first().owner());
    }

    /** {@code source} is null for an empty database. A standby goes on replaying the source's WAL. */
    Cluster cluster(@Nullable RestoreSource source, boolean standby) {
        String name = settings.clusterName();
        BootstrapPlan bootstrap = source == null
                ? BootstrapPlan.empty(name, after.first())
                : RestoreBootstrap.of(
                        scratch.namespace(), name, standby ? source.withEnd(null) : source, after.first(), true);
        Map<String, String> parameters = new TreeMap<>(settings.parameters());
        parameters.put(Cnpg.LOGICAL_WORKERS, "0");
        parameters.putAll(Clusters.NO_SCHEDULED_JOBS);
        if (standby) {
            parameters.put("wal_retrieve_retry_interval", "500ms");
        }
        Cluster cluster = Clusters.server(
                scratch.metadata(name),
                after.withImage(image()),
                bootstrap,
                parameters,
                next.serviceAccountTemplate(),
                settings.placement());
        ClusterSpec spec = cluster.getSpec();
        spec.setResources(settings.resources());
        spec.setSmartShutdownTimeout(0L);
        if (standby) {
            spec.setAdditionalProperty("replica", Map.of("enabled", true, "source", BootstrapPlan.ORIGIN));
        }
        if (next.objectStore() != null) {
            Clusters.archiveTo(spec, next);
            // The folder's name is new, and the check needs permission to list the whole bucket.
            cluster.getMetadata().getAnnotations().put(Cnpg.SKIP_EMPTY_ARCHIVE_CHECK, "enabled");
        }
        ObjectNode overlay = after.overlay().tree();
        return Overlays.mergeInto(
                cluster,
                RestoreRequirements.of(overlay)
                        .withFieldsFrom(
                                overlay,
                                after.overlay().paths().stream()
                                        .filter(SHAPING.asMatchPredicate())
                                        .toList()));
    }

    /** An ImageCatalog is in the database's own namespace, so its image is named instead. */
    private Image image() {
        Sizing.Catalog catalog = after.image().catalog();
        return catalog != null && catalog.kind().equals("ImageCatalog")
                ? new Image(next.imageName(), null)
                : after.image();
    }

    /** The next archive's ObjectStore, and its credentials. */
    List<HasMetadata> store(Function<String, @Nullable Secret> originals) {
        StoreConfig config = next.objectStore();
        if (config == null) {
            return List.of();
        }
        ObjectStore store = ObjectStores.own(settings, config, null, null);
        store.getSpec().setRetentionPolicy(null);
        store.setMetadata(scratch.metadata(settings.clusterName()));
        return Stream.<HasMetadata>concat(
                        StoreCredentials.copies(config, originals, scratch::metadata).stream(), Stream.of(store))
                .toList();
    }
}
