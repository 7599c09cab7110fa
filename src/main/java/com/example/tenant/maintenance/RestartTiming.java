package com.example.tenant.maintenance;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.SpecChange;
import com.example.tenant.util.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the changes that restart a database are applied now.
 *
 * @param ofTenant the changes that its Tenant asks for
 * @param ofClass the changes that come from its class's new revision
 * @param closedUntil when its maintenance window opens; null if the window is open or there is none
 * @param backedUp whether it has a valid backup, or needs none
 * @param down whether it has had no ready instance for longer than a restart takes
 */
record RestartTiming(
        List<SpecChange> ofTenant,
        List<SpecChange> ofClass,
        ClusterFacts cluster,
        RolloutRecord record,
        boolean hasWindow,
        @Nullable Instant closedUntil,
        boolean backedUp,
        boolean down) {

    /** Why a change waits. */
    record Wait(Reason reason, String what) {}

    private boolean allInstancesReady() {
        return cluster.phase() == ClusterPhase.HEALTHY && cluster.readyInstances() >= cluster.instances();
    }

    /** The database is not serving anyway, so a restart costs nothing, and the change may be what fixes it. */
    boolean mayRestartAtOnce() {
        return !cluster.everHadPrimary()
                || cluster.hibernated()
                || down
                || (record.changedAt() != null && record.backAt() == null);
    }

    /** Such a change must not wait for a backup, since no backup may succeed without it. */
    boolean mayFixBackups(SpecChange change) {
        return RestartingChanges.isOfSidecar(change) && (!backedUp || Objects.equals(cluster.archiving(), false));
    }

    /** Nothing waits while an instance is not ready: the Tenant's last edit may be the cause, and this one the fix. */
    Optional<Wait> tenantWait() {
        return hasWindow && allInstancesReady() ? windowOrBackup(ofTenant) : Optional.empty();
    }

    /** What the class's changes wait for, other than a slot in the roll-out. */
    Optional<Wait> classWait() {
        return windowOrBackup(ofClass)
                .or(() -> Optional.of(new Wait(Reason.AWAITING_INSTANCES, "all instances to be ready"))
                        .filter(wait -> !allInstancesReady()));
    }

    private Optional<Wait> windowOrBackup(List<SpecChange> changes) {
        if (closedUntil != null) {
            return Optional.of(new Wait(Reason.AWAITING_WINDOW, "the window that opens at " + closedUntil));
        }
        return backedUp || changes.stream().allMatch(this::mayFixBackups)
                ? Optional.empty()
                : Optional.of(new Wait(Reason.AWAITING_BACKUP, "a valid backup"));
    }

    static Wait waitForTurn(String className) {
        return new Wait(
                Reason.AWAITING_TURN,
                "its turn in the roll-out; kubectl tenant rollout status " + className + " shows the progress");
    }
}
