package com.example.tenant.restore;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.FailedTry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The progress of a Cluster's restore.
 *
 * @param message what it is doing, or why it failed
 * @param reached the WAL position that replay has reached, if that was its target
 */
public record RestoreState(
        Phase phase, String message, @Nullable String reached) {
    public enum Phase {
        RUNNING,
        /** An attempt failed for a possibly transient cause, and CloudNativePG's Job retries. */
        RETRYING,
        /** An attempt failed for a cause that someone must fix. The Job still has retries left. */
        FAILED,
        GAVE_UP,
        /** The Cluster has reached its recovery target and is healthy. */
        COMPLETE
    }

    /** No instance starts unless PostgreSQL has reached the recovery target. */
    static RestoreState afterReplay(ClusterFacts cluster, @Nullable String targetLsn) {
        return new RestoreState(
                cluster.phase() == ClusterPhase.HEALTHY ? Phase.COMPLETE : Phase.RUNNING,
                cluster.phaseText(),
                targetLsn);
    }

    /** {@code tries} are the failed attempts, oldest first. */
    static RestoreState duringReplay(ClusterFacts cluster, List<FailedTry> tries, boolean gaveUp) {
        FailedTry mostRelevant = tries.stream()
                .filter(one -> !one.retryable())
                .findFirst()
                .orElse(tries.isEmpty() ? null : tries.get(tries.size() - 1));
        if (gaveUp) {
            return new RestoreState(
                    Phase.GAVE_UP, mostRelevant == null ? "its Job gave up" : mostRelevant.cause(), null);
        }
        if (mostRelevant == null) {
            return new RestoreState(Phase.RUNNING, cluster.phaseText(), null);
        }
        return mostRelevant.retryable()
                ? new RestoreState(
                        Phase.RETRYING, "the restore is being tried again, after: " + mostRelevant.cause(), null)
                : new RestoreState(Phase.FAILED, mostRelevant.cause(), null);
    }

    public boolean failed() {
        return phase == Phase.FAILED || phase == Phase.GAVE_UP;
    }
}
