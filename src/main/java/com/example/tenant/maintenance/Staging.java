package com.example.tenant.maintenance;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.SpecChange;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a database's restarting changes are made now.
 *
 * @param own those that its Tenant asks for
 * @param ofClass those that come of its class's new revision
 * @param closedUntil when its window opens; null while that is open, or where it has none
 * @param backedUp whether it has a backup that counts, or needs none
 * @param down whether it has had no ready instance for longer than a restart takes
 */
record Staging(
        List<SpecChange> own,
        List<SpecChange> ofClass,
        ClusterFacts cluster,
        RolloutRecord record,
        boolean hasWindow,
        @Nullable Instant closedUntil,
        boolean backedUp,
        boolean down) {

    /** Why a change waits. */
    record Wait(String reason, String what) {}

    private boolean serves() {
        return cluster.phase() == ClusterPhase.HEALTHY && cluster.readyInstances() >= cluster.instances();
    }

    /** No change can cost this database anything more, and it may be the one that mends it. */
    boolean isRescue() {
        return !cluster.everHadPrimary()
                || cluster.hibernated()
                || down
                || (record.changedAt() != null && record.backAt() == null);
    }

    /** Without it there may never be a backup to wait for. */
    boolean mendsBackups(SpecChange change) {
        return Restarts.isOfSidecar(change) && (!backedUp || Objects.equals(cluster.archiving(), false));
    }

    /** One that does not serve in full may have been broken by its Tenant's last edit. */
    Optional<Wait> ownWait() {
        return hasWindow && serves() ? windowOrBackup(own) : Optional.empty();
    }

    /** Apart from its turn. */
    Optional<Wait> classWait() {
        return windowOrBackup(ofClass)
                .or(() -> Optional.of(new Wait("AwaitingInstances", "all its instances to serve"))
                        .filter(wait -> !serves()));
    }

    private Optional<Wait> windowOrBackup(List<SpecChange> changes) {
        if (closedUntil != null) {
            return Optional.of(new Wait("AwaitingWindow", "the window that opens at " + closedUntil));
        }
        return backedUp || changes.stream().allMatch(this::mendsBackups)
                ? Optional.empty()
                : Optional.of(new Wait("AwaitingBackup", "a backup that counts"));
    }

    static Wait turn(String className) {
        return new Wait("AwaitingTurn", "its turn; kubectl tenant rollout status " + className + " shows the others");
    }
}
