package com.example.tenant.postgres;

import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The merge patches with which the gate changes a Cluster. Open sessions outlive a reload of pg_hba, and subscriptions
 * write without a session, so a shut-out also restarts every pod and stops the replication workers.
 */
public final class ShutOuts {
    private static final int SECONDS_FOR_CLIENTS_TO_LEAVE = 5;

    private ShutOuts() {}

    public static ObjectNode wake(Cluster cluster) {
        GateState state = ClusterFacts.of(cluster).gate();
        ObjectNode patch = Json.object();
        annotations(patch)
                .put(Cnpg.HIBERNATION, "off")
                .put(Marks.GATE, Json.write(new GateState(state.failure(), state.shutOut(), true)));
        return patch;
    }

    public static ObjectNode unfence() {
        ObjectNode patch = Json.object();
        annotations(patch).putNull(Cnpg.FENCED);
        return patch;
    }

    public static ObjectNode begin(Cluster cluster, List<String> formerPods, Instant now) {
        JsonNode current = Json.tree(cluster);
        String token = now.toString();
        ObjectNode patch = Json.object();
        annotations(patch).put(Cnpg.RESTARTED_AT, token);
        ObjectNode spec = patch.putObject("spec")
                .put("smartShutdownTimeout", SECONDS_FOR_CLIENTS_TO_LEAVE)
                .put("primaryUpdateStrategy", "unsupervised");
        ObjectNode postgresql = spec.putObject("postgresql");
        postgresql.putObject("parameters").put(Cnpg.LOGICAL_WORKERS, "0");
        ArrayNode rules = postgresql.putArray("pg_hba").add(ClusterFacts.REJECT_ALL);
        current.at("/spec/postgresql/pg_hba").forEach(rules::add);
        return recorded(patch, cluster, formerPods, false, now);
    }

    /** At a clean stop PostgreSQL closes its last WAL segment, and waits until that is archived. */
    public static ObjectNode stop(Cluster cluster, Instant now) {
        ObjectNode patch = Json.object();
        annotations(patch).put(Cnpg.HIBERNATION, "on");
        patch.putObject("spec").put("smartShutdownTimeout", SECONDS_FOR_CLIENTS_TO_LEAVE);
        return recorded(patch, cluster, List.of(), true, now);
    }

    private static ObjectNode recorded(
            ObjectNode patch, Cluster cluster, List<String> formerPods, boolean stopped, Instant now) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        JsonNode undo = valuesBefore(patch, Json.tree(cluster));
        boolean changesSpec =
                !undo.path("spec").toString().equals(patch.path("spec").toString());
        var shutOut = new GateState.ShutOut(
                now.toString(), now.toString(), formerPods, undo, stopped, facts.generation() + (changesSpec ? 1 : 0));
        annotations(patch)
                .put(
                        Marks.GATE,
                        Json.write(new GateState(
                                facts.gate().failure(), shutOut, facts.gate().woken())));
        return patch;
    }

    /** Lets clients back in, if they were out, and voids the token. The removal goes on. */
    public static ObjectNode lift(Cluster cluster, GateState.@Nullable Failure failure) {
        GateState state = ClusterFacts.of(cluster).gate();
        ObjectNode patch = undo(state);
        annotations(patch).put(Marks.GATE, Json.write(new GateState(failure, null, state.woken())));
        return patch;
    }

    /** Takes back all that the gate did. */
    public static ObjectNode callOff(Cluster cluster) {
        GateState state = ClusterFacts.of(cluster).gate();
        ObjectNode patch = undo(state);
        annotations(patch).putNull(Marks.GATE);
        if (state.woken()) {
            annotations(patch).put(Cnpg.HIBERNATION, "on");
        }
        return patch;
    }

    private static ObjectNode undo(GateState state) {
        return Json.tree(state.shutOut() == null ? null : state.shutOut().undo());
    }

    private static ObjectNode annotations(ObjectNode patch) {
        return patch.withObjectProperty("metadata").withObjectProperty("annotations");
    }

    private static JsonNode valuesBefore(JsonNode patch, JsonNode current) {
        if (!patch.isObject()) {
            return current.isMissingNode() ? NullNode.getInstance() : current;
        }
        ObjectNode before = Json.object();
        patch.properties()
                .forEach(field ->
                        before.set(field.getKey(), valuesBefore(field.getValue(), current.path(field.getKey()))));
        return before;
    }
}
