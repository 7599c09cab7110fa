package com.example.tenant.restore;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.FailedTry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a Cluster's restore is.
 *
 * @param message what it is doing, or why it failed
 * @param reached the WAL position that replay has reached, if that was its target
 */
public record RestoreState(
        Phase phase, String message, @Nullable String reached) {
    public enum Phase {
        RUNNING,
        /** A try failed for a cause that may pass, and CloudNativePG's Job tries again. */
        RETRYING,
        /** A try failed for a cause that someone must mend. The Job still has tries left. */
        FAILED,
        GAVE_UP,
        /** It has reached its target, and serves. */
        WHOLE
    }

    /** No instance starts unless PostgreSQL has reached the recovery target. */
    static RestoreState afterReplay(ClusterFacts cluster, @Nullable String targetLsn) {
        return new RestoreState(
                cluster.phase() == ClusterPhase.HEALTHY ? Phase.WHOLE : Phase.RUNNING, cluster.phaseText(), targetLsn);
    }

    /** {@code tries} are those that failed, oldest first. */
    static RestoreState duringReplay(ClusterFacts cluster, List<FailedTry> tries, boolean gaveUp) {
        FailedTry telling = tries.stream()
                .filter(one -> !one.mayPass())
                .findFirst()
                .orElse(tries.isEmpty() ? null : tries.get(tries.size() - 1));
        if (gaveUp) {
            return new RestoreState(Phase.GAVE_UP, telling == null ? "its Job gave up" : telling.cause(), null);
        }
        if (telling == null) {
            return new RestoreState(Phase.RUNNING, cluster.phaseText(), null);
        }
        return telling.mayPass()
                ? new RestoreState(Phase.RETRYING, "the restore is being tried again, after: " + telling.cause(), null)
                : new RestoreState(Phase.FAILED, telling.cause(), null);
    }

    public boolean failed() {
        return phase == Phase.FAILED || phase == Phase.GAVE_UP;
    }
}
