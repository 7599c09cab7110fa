package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.database.Clusters;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Postgresql;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The merge patches with which the gate changes a Cluster. Open sessions outlive a reload of pg_hba, and subscriptions
 * write without a session, so a shut-out also restarts every pod and stops the replication workers.
 */
final class GatePatches {

    private GatePatches() {}

    static ObjectNode wake(Cluster cluster) {
        GateState state = ClusterFacts.of(cluster).gate();
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch)
                .put(Cnpg.HIBERNATION, "off")
                .put(MetadataKeys.GATE, Json.write(new GateState(state.failure(), state.shutOut(), true)));
        return patch;
    }

    static ObjectNode unfence() {
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch).putNull(Cnpg.FENCED);
        return patch;
    }

    static ObjectNode shutOut(Cluster cluster, List<String> formerPods, Instant now) {
        ObjectNode patch = MergePatch.of(cluster, edited -> {
            ClusterSpec spec = edited.getSpec();
            spec.setSmartShutdownTimeout(Clusters.SMART_SHUTDOWN_SECONDS);
            spec.setPrimaryUpdateStrategy("unsupervised");
            // A switchover would begin a new timeline, and fail the final backup if it came late.
            spec.getAdditionalProperties().replace(Cnpg.UPDATE_METHOD, "restart");
            Postgresql postgresql = requireNonNullElseGet(spec.getPostgresql(), Postgresql::new);
            postgresql.setParameters(new TreeMap<>(Optionals.orEmpty(postgresql.getParameters())));
            postgresql.getParameters().put(Cnpg.LOGICAL_WORKERS, "0");
            postgresql.setPg_hba(Stream.concat(
                            Stream.of(ClusterFacts.REJECT_ALL), Optionals.orEmpty(postgresql.getPg_hba()).stream())
                    .toList());
            spec.setPostgresql(postgresql);
        });
        return withUndoRecord(patch, Map.of(Cnpg.RESTARTED_AT, now.toString()), cluster, formerPods, false, now);
    }

    /** At a clean stop PostgreSQL closes its last WAL segment, and waits until that is archived. */
    static ObjectNode stop(Cluster cluster, Instant now) {
        GateState state = ClusterFacts.of(cluster).gate();
        if (state.shutOut() != null) {
            ObjectNode hibernation = Json.object();
            MergePatch.annotations(hibernation).put(Cnpg.HIBERNATION, "on");
            JsonNode undo = Json.merge(state.shutOut().undo(), MergePatch.inverse(hibernation, Json.tree(cluster)));
            MergePatch.annotations(hibernation)
                    .put(
                            MetadataKeys.GATE,
                            Json.write(state.with(state.shutOut().stopping(undo, now))));
            return hibernation;
        }
        ObjectNode patch = MergePatch.of(
                cluster, edited -> edited.getSpec().setSmartShutdownTimeout(Clusters.SMART_SHUTDOWN_SECONDS));
        return withUndoRecord(patch, Map.of(Cnpg.HIBERNATION, "on"), cluster, List.of(), true, now);
    }

    static ObjectNode recordEnd(GateState state, DatabaseEnd end) {
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch)
                .put(
                        MetadataKeys.GATE,
                        Json.write(state.with(requireNonNull(state.shutOut()).withEnd(end))));
        return patch;
    }

    /** Adds the annotations to a patch of the spec, and records in the gate's annotation how to undo both. */
    private static ObjectNode withUndoRecord(
            ObjectNode patch,
            Map<String, String> annotations,
            Cluster cluster,
            List<String> formerPods,
            boolean stopped,
            Instant now) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        long generation = facts.generation() + (patch.isEmpty() ? 0 : 1);
        annotations.forEach(MergePatch.annotations(patch)::put);
        var shutOut = new GateState.ShutOut(
                now.toString(),
                now.toString(),
                formerPods,
                MergePatch.inverse(patch, Json.tree(cluster)),
                stopped,
                generation,
                null,
                null);
        MergePatch.annotations(patch)
                .put(
                        MetadataKeys.GATE,
                        Json.write(new GateState(
                                facts.gate().failure(), shutOut, facts.gate().woken())));
        return patch;
    }

    /** Lets clients back in, if they were shut out, and discards the shut-out's token. The removal continues. */
    static ObjectNode letClientsIn(Cluster cluster, GateState.@Nullable Failure failure) {
        GateState state = ClusterFacts.of(cluster).gate();
        ObjectNode patch = undo(state);
        MergePatch.annotations(patch).put(MetadataKeys.GATE, Json.write(new GateState(failure, null, state.woken())));
        return patch;
    }

    /** Undoes all of the gate's changes. */
    static ObjectNode callOff(Cluster cluster) {
        GateState state = ClusterFacts.of(cluster).gate();
        ObjectNode patch = undo(state);
        MergePatch.annotations(patch).putNull(MetadataKeys.GATE);
        if (state.woken()) {
            MergePatch.annotations(patch).put(Cnpg.HIBERNATION, "on");
        }
        return patch;
    }

    private static ObjectNode undo(GateState state) {
        return Json.tree(state.shutOut() == null ? null : state.shutOut().undo());
    }
}
