package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNull;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.Writers;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The merge patches with which the gate changes a Cluster. Open sessions outlive a reload of pg_hba, and subscriptions
 * write without a session, so a shut-out also restarts every pod and stops the replication workers.
 */
final class GatePatches {

    private GatePatches() {}

    static ObjectNode wake(Cluster cluster) {
        GateState state = ClusterFacts.of(cluster).gate();
        return withState(Writers.hibernate(false), new GateState(state.failure(), state.shutOut(), true));
    }

    static ObjectNode unfence() {
        return MergePatch.annotation(Cnpg.FENCED, null);
    }

    static ObjectNode shutOut(Cluster cluster, List<String> formerPods, Instant now) {
        ObjectNode patch = Writers.reject(cluster, true);
        return withUndoRecord(patch, Map.of(Cnpg.RESTARTED_AT, now.toString()), cluster, formerPods, false, now);
    }

    /** At a clean stop PostgreSQL closes its last WAL segment, and waits until that is archived. */
    static ObjectNode stop(Cluster cluster, Instant now) {
        GateState state = ClusterFacts.of(cluster).gate();
        if (state.shutOut() != null) {
            ObjectNode hibernation = Writers.hibernate(true);
            JsonNode undo = Json.merge(state.shutOut().undo(), Writers.undo(hibernation, cluster));
            return withState(hibernation, state.with(state.shutOut().stopping(undo, now)));
        }
        ObjectNode patch = MergePatch.of(
                cluster, edited -> edited.getSpec().setSmartShutdownTimeout(Clusters.SMART_SHUTDOWN_SECONDS));
        return withUndoRecord(patch, Map.of(Cnpg.HIBERNATION, "on"), cluster, List.of(), true, now);
    }

    static ObjectNode recordEnd(GateState state, DatabaseEnd end) {
        return withState(
                Json.object(), state.with(requireNonNull(state.shutOut()).withEnd(end)));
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
        JsonNode undo = Writers.undo(patch, cluster);
        String at = now.toString();
        var shutOut = new GateState.ShutOut(at, at, formerPods, undo, stopped, generation, null, null);
        return withState(patch, facts.gate().with(shutOut));
    }

    /** Lets clients back in, if they were shut out, and discards the shut-out's token. The removal continues. */
    static ObjectNode letClientsIn(Cluster cluster, GateState.@Nullable Failure failure) {
        GateState state = ClusterFacts.of(cluster).gate();
        return withState(undo(state), new GateState(failure, null, state.woken()));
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

    private static ObjectNode withState(ObjectNode patch, GateState state) {
        return Json.merge(patch, MergePatch.annotation(MetadataKeys.GATE, Json.write(state)));
    }
}
