package com.example.tenant.postgres;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.RestoreSource;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.clusterspec.Bootstrap;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.RecoveryTarget;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.VolumeSnapshots;
import io.cnpg.postgresql.v1.clusterspec.externalclusters.Plugin;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.TypedLocalObjectReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a Cluster gets its first data: empty, or from an archive.
 *
 * @param origin the external cluster that a restore under way reads from
 * @param copy whether the restored database's original may still run, or belongs to another environment
 * @param minimums what parameters must at least be while the restore runs
 */
public record Beginning(
        Bootstrap bootstrap,
        @Nullable ExternalClusters origin,
        @Nullable String restoredFrom,
        boolean copy,
        Map<String, Integer> minimums) {
    private static final String ORIGIN = "origin";

    public static Beginning empty(String cluster, ArchiveSpec.Held first) {
        var initdb = new Initdb();
        initdb.setDatabase(first.name());
        initdb.setOwner(first.owner());
        initdb.setSecret(new LocalObjectReference(Names.roleSecret(cluster, first.owner())));
        var bootstrap = new Bootstrap();
        bootstrap.setInitdb(initdb);
        return new Beginning(bootstrap, null, null, false, Map.of());
    }

    public static Beginning restore(
            String namespace, String cluster, RestoreSource source, ArchiveSpec.Held first, boolean copy) {
        Bootstrap bootstrap = recovery(cluster, first);
        Recovery recovery = bootstrap.getRecovery();
        ExternalClusters origin = null;
        if (source.spec().objectStore() != null) {
            var plugin = new Plugin();
            plugin.setName(Cnpg.PLUGIN);
            plugin.setParameters(
                    Clusters.location(Names.origin(cluster), source.spec().serverName()));
            origin = new ExternalClusters();
            origin.setName(ORIGIN);
            origin.setPlugin(plugin);
            recovery.setSource(ORIGIN);
        }
        var target = new RecoveryTarget();
        target.setTargetTime(source.targetTime());
        if (source.snapshots().isEmpty()) {
            target.setBackupID(source.backupId());
        } else {
            var snapshots = new VolumeSnapshots();
            snapshots.setStorage(new TypedLocalObjectReference(
                    "snapshot.storage.k8s.io",
                    "VolumeSnapshot",
                    RestoredSnapshots.name(
                            namespace, cluster, source.snapshots().get(0))));
            recovery.setVolumeSnapshots(snapshots);
        }
        if (target.getTargetTime() != null || target.getBackupID() != null) {
            recovery.setRecoveryTarget(target);
        }
        return new Beginning(
                bootstrap,
                origin,
                source.name(),
                copy,
                Optionals.orEmpty(source.spec().recoveryParameters()));
    }

    /** Once a restore has ended its source is let go of: the plugin stalls a Cluster that names a missing store. */
    public static Beginning of(Cluster running, ArchiveSpec.Held first) {
        String cluster = running.getMetadata().getName();
        String restoredFrom = Marks.annotation(running, Marks.RESTORED_FROM);
        if (restoredFrom == null) {
            return empty(cluster, first);
        }
        boolean copy = Marks.annotation(running, Marks.COPY) != null;
        if (!isRestoring(running)) {
            return new Beginning(recovery(cluster, first), null, restoredFrom, copy, Map.of());
        }
        ExternalClusters origin = Optionals.orEmpty(running.getSpec().getExternalClusters()).stream()
                .filter(external -> ORIGIN.equals(external.getName()))
                .findFirst()
                .orElse(null);
        return new Beginning(
                running.getSpec().getBootstrap(),
                origin,
                restoredFrom,
                copy,
                RecoveryParameters.highest(
                        Map.of(),
                        Optionals.orEmpty(
                                running.getSpec().getPostgresql() == null
                                        ? null
                                        : running.getSpec().getPostgresql().getParameters())));
    }

    /** True from creation until the restored Cluster is first healthy. */
    public static boolean isRestoring(Cluster cluster) {
        return namesSource(cluster) && ClusterFacts.of(cluster).phase() != ClusterPhase.HEALTHY;
    }

    public static boolean namesSource(Cluster cluster) {
        Bootstrap bootstrap = cluster.getSpec().getBootstrap();
        Recovery recovery = bootstrap == null ? null : bootstrap.getRecovery();
        return recovery != null && (recovery.getSource() != null || recovery.getVolumeSnapshots() != null);
    }

    private static Bootstrap recovery(String cluster, ArchiveSpec.Held first) {
        var bootstrap = new Bootstrap();
        bootstrap.setRecovery(Json.as(empty(cluster, first).bootstrap().getInitdb(), Recovery.class));
        return bootstrap;
    }
}
