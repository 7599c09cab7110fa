package com.example.tenant.cnpg;

import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.JsonNode;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the gate has done to a Cluster. It is stored on that Cluster, in the same write as the change it describes.
 *
 * @param woken whether the gate ended a hibernation
 */
public record GateState(@Nullable Failure failure, @Nullable ShutOut shutOut, boolean woken) {
    public static final GateState UNTOUCHED = new GateState(null, null, false);

    /** The last failed attempt; {@code count} includes it. */
    public record Failure(int count, String at, String retryAt, String reason, String message) {}

    /**
     * Clients are being kept out.
     *
     * @param formerPods the UIDs of the pods that may still have client sessions
     * @param undo the merge patch that lets clients back in
     * @param stopped whether clients are kept out by hibernation, rather than by a restart that rejects them
     * @param generation the Cluster's generation after this was written
     * @param stoppingSince when the database was hibernated after its final backup
     * @param end what was read from the stopped database
     */
    @RecordBuilder
    public record ShutOut(
            String token,
            String since,
            List<String> formerPods,
            JsonNode undo,
            boolean stopped,
            long generation,
            @Nullable String stoppingSince,
            @Nullable DatabaseEnd end)
            implements GateStateShutOutBuilder.With {
        /** When the gate asked the database to stop, if it has. */
        public @Nullable Instant stopBegan() {
            return Times.instant(stopped ? since : stoppingSince);
        }

        /** {@code fullUndo} also ends the hibernation. */
        public ShutOut stopping(JsonNode fullUndo, Instant now) {
            return withUndo(fullUndo).withStoppingSince(now.toString()).withEnd(null);
        }

        /** Even an edit that was reverted may have let clients in, or sent WAL elsewhere, for a while. */
        public boolean editedSince(ClusterFacts cluster) {
            return generation != cluster.generation();
        }
    }

    public int failures() {
        return failure == null ? 0 : failure.count();
    }

    public GateState with(ShutOut changed) {
        return new GateState(failure, changed, woken);
    }
}
