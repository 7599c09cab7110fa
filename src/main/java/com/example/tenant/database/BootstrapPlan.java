package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Bootstrap;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a Cluster gets its first data: empty, from an archive, or from outside.
 *
 * @param origin the external cluster that a running restore reads from
 * @param restoredFrom an archive's name, or the URL of an external folder or server
 * @param copy whether the restored database's original may still run, or belongs to another environment
 * @param minimums the lowest values that PostgreSQL parameters may have while the restore runs
 * @param scheduledJobsOff whether scheduled jobs are turned off, because the original may run the same ones
 */
public record BootstrapPlan(
        Bootstrap bootstrap,
        @Nullable ExternalClusters origin,
        @Nullable String restoredFrom,
        boolean copy,
        Map<String, Integer> minimums,
        boolean scheduledJobsOff) {
    /** The name of the external cluster. */
    public static final String ORIGIN = "origin";

    /** No Backup can have this name. */
    private static final String NO_BACKUP = "NONE-the-data-is-on-retained-volumes";

    /** CNPG skips the bootstrap for claims that it recognises. Otherwise this one fails, and overwrites nothing. */
    public static BootstrapPlan fromRetainedVolumes(String cluster, ArchiveSpec.Held first, String archive) {
        Bootstrap bootstrap = recovery(cluster, first);
        bootstrap.getRecovery().setAdditionalProperty("backup", Map.of("name", NO_BACKUP));
        return new BootstrapPlan(bootstrap, null, archive, false, Map.of(), false);
    }

    public static boolean isFromRetainedVolumes(Cluster cluster) {
        return NO_BACKUP.equals(Json.tree(cluster.getSpec().getBootstrap())
                .at("/recovery/backup/name")
                .textValue());
    }

    public static BootstrapPlan empty(String cluster, ArchiveSpec.Held first) {
        var initdb = new Initdb();
        initdb.setDatabase(first.name());
        initdb.setOwner(first.owner());
        initdb.setSecret(new LocalObjectReference(Names.roleSecret(cluster, first.owner())));
        var bootstrap = new Bootstrap();
        bootstrap.setInitdb(initdb);
        return new BootstrapPlan(bootstrap, null, null, false, Map.of(), false);
    }

    /** {@code archive} is the running Cluster's own archive. */
    public static BootstrapPlan forExisting(
            Cluster running, @Nullable ArchiveSpec archive, DatabaseSettings settings, ArchiveSpec.Held first) {
        if (archive == null || archive.adoption() == null) {
            return of(running, first);
        }
        boolean supplied = LoginSecrets.supplied(settings).containsKey(first.owner());
        return ofAdopted(running, first, first.owner().equals(Sql.SUPERUSER) || !supplied);
    }

    /** Drops the source once a restore has ended, because the plugin stalls a Cluster that names a missing store. */
    private static BootstrapPlan of(Cluster running, ArchiveSpec.Held first) {
        String cluster = running.getMetadata().getName();
        if (MetadataKeys.annotation(running, MetadataKeys.RESTORED_FROM) == null) {
            return empty(cluster, first);
        }
        Bootstrap was = running.getSpec().getBootstrap();
        if (!isRestoring(running)) {
            boolean imported = was != null && was.getInitdb() != null;
            Bootstrap withoutSource = imported ? empty(cluster, first).bootstrap() : recovery(cluster, first);
            return ofRunning(running, withoutSource, null, Map.of());
        }
        ExternalClusters origin = Optionals.orEmpty(running.getSpec().getExternalClusters()).stream()
                .filter(external -> ORIGIN.equals(external.getName()))
                .findFirst()
                .orElse(null);
        var postgresql = running.getSpec().getPostgresql();
        Map<String, String> parameters = Optionals.orEmpty(postgresql == null ? null : postgresql.getParameters());
        return ofRunning(running, was, origin, RecoveryParameters.highest(Map.of(), parameters));
    }

    /** Drops the adopted Cluster's source. Its owner keeps its Secret, unless the Tenant names one. */
    private static BootstrapPlan ofAdopted(Cluster running, ArchiveSpec.Held first, boolean keepsSecret) {
        Initdb how = empty(running.getMetadata().getName(), first).bootstrap().getInitdb();
        if (keepsSecret) {
            how.setSecret(firstDatabase(running.getSpec()).getSecret());
        }
        Bootstrap was = running.getSpec().getBootstrap();
        var bootstrap = new Bootstrap();
        if (was == null || was.getInitdb() != null) {
            bootstrap.setInitdb(how);
        } else {
            bootstrap.setRecovery(Json.as(how, Recovery.class));
        }
        return ofRunning(running, bootstrap, null, Map.of());
    }

    private static BootstrapPlan ofRunning(
            Cluster running, Bootstrap bootstrap, @Nullable ExternalClusters origin, Map<String, Integer> minimums) {
        String restoredFrom = MetadataKeys.annotation(running, MetadataKeys.RESTORED_FROM);
        boolean copy = MetadataKeys.annotation(running, MetadataKeys.COPY) != null;
        return new BootstrapPlan(bootstrap, origin, restoredFrom, copy, minimums, copy && hasJobsOff(running));
    }

    /** The first database, its owner and the owner's Secret, whichever bootstrap method the Cluster used. */
    public static Initdb firstDatabase(ClusterSpec spec) {
        ObjectNode ways = Json.tree(spec.getBootstrap());
        return Json.as(Json.merge(ways.get("initdb"), ways.get("pg_basebackup"), ways.get("recovery")), Initdb.class);
    }

    /** The Secret from which CNPG takes the password of the first database's owner. */
    public static String ownerSecret(Cluster cluster) {
        LocalObjectReference named = firstDatabase(cluster.getSpec()).getSecret();
        return named != null
                ? named.getName()
                : Cnpg.applicationSecret(cluster.getMetadata().getName());
    }

    /** An external source is recorded as a URL, which an archive's name never is. */
    public static boolean isFromOutside(Cluster cluster) {
        return requireNonNullElse(MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM), "")
                .contains("://");
    }

    /** True from creation until the restored Cluster is first healthy. */
    public static boolean isRestoring(Cluster cluster) {
        return hasRestoreSource(cluster) && ClusterFacts.of(cluster).phase() != ClusterPhase.HEALTHY;
    }

    public static boolean hasRestoreSource(Cluster cluster) {
        Bootstrap bootstrap = cluster.getSpec().getBootstrap();
        if (bootstrap == null || MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM) == null) {
            return false;
        }
        Recovery recovery = bootstrap.getRecovery();
        return recovery != null
                ? recovery.getSource() != null
                        || recovery.getVolumeSnapshots() != null
                        || isFromRetainedVolumes(cluster)
                : Json.tree(bootstrap.getInitdb()).has("import");
    }

    public static Bootstrap recovery(String cluster, ArchiveSpec.Held first) {
        var bootstrap = new Bootstrap();
        bootstrap.setRecovery(Json.as(empty(cluster, first).bootstrap().getInitdb(), Recovery.class));
        return bootstrap;
    }

    /** A clone that was made with its jobs on keeps them. */
    private static boolean hasJobsOff(Cluster running) {
        return Clusters.NO_SCHEDULED_JOBS.keySet().stream()
                .allMatch(Json.tree(running.getSpec()).at("/postgresql/parameters")::has);
    }
}
