package com.example.tenant.database;

import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Postgresql;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The merge patches that stop writes to a database. {@link #undo} gives the patch that lets writers back. */
public final class Writers {
    private Writers() {}

    /** Stops all instances, or starts them again. */
    public static ObjectNode hibernate(boolean on) {
        return MergePatch.annotation(Cnpg.HIBERNATION, on ? "on" : "off");
    }

    /**
     * Refuses new clients. Subscriptions write without a session, so their workers are stopped too.
     *
     * @param restarting whether the caller restarts every pod to end the open sessions. If not, the workers' setting is
     *     changed only where there can be a subscription, because it costs a restart
     */
    public static ObjectNode reject(Cluster cluster, boolean restarting) {
        return MergePatch.of(cluster, edited -> {
            ClusterSpec spec = edited.getSpec();
            Postgresql postgresql = requireNonNullElseGet(spec.getPostgresql(), Postgresql::new);
            spec.setPostgresql(postgresql);
            postgresql.setPg_hba(Stream.concat(
                            Stream.of(ClusterFacts.REJECT_ALL), Optionals.orEmpty(postgresql.getPg_hba()).stream())
                    .toList());
            if (restarting || spec.getExternalClusters() != null) {
                postgresql.setParameters(new TreeMap<>(Optionals.orEmpty(postgresql.getParameters())));
                postgresql.getParameters().put(Cnpg.LOGICAL_WORKERS, "0");
            }
            if (restarting) {
                spec.setSmartShutdownTimeout(Clusters.SMART_SHUTDOWN_SECONDS);
                spec.setPrimaryUpdateStrategy("unsupervised");
            }
            // A switchover would begin a new timeline during the backup, and CNPG refuses one for a major upgrade.
            spec.getAdditionalProperties().replace(Cnpg.UPDATE_METHOD, "restart");
        });
    }

    /** It must be stored in the same write as the patch, so that writers can be let back after a crash. */
    public static JsonNode undo(ObjectNode patch, Cluster before) {
        return MergePatch.inverse(patch, Json.tree(before));
    }
}
