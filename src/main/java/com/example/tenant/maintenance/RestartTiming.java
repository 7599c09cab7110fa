package com.example.tenant.maintenance;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.database.SpecChange;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.MaintenanceSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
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
public record RestartTiming(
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

    /** {@code restarts} is true if the write restarts the database for its class. */
    record Decision(StagedWrite write, List<Finding> waits, boolean restarts) {}

    /** {@code admit} takes a slot in the roll-out. It is asked last, and only if nothing else makes the class's changes wait. */
    Decision decide(MaintenanceSettings wanted, boolean leaving, BooleanSupplier admit, Instant now) {
        Optional<Wait> classWait = ofClass.isEmpty() || mayRestartAtOnce()
                ? Optional.empty()
                : leaving
                        ? Optional.of(new Wait(Reason.LEAVING, "the database's removal to be cancelled"))
                        : classWait()
                                .or(() -> admit.getAsBoolean()
                                        ? Optional.empty()
                                        : Optional.of(new Wait(Reason.AWAITING_TURN, turnIn(wanted.className()))));
        List<SpecChange> tenants = mayRestartAtOnce() || tenantWait().isEmpty()
                ? List.of()
                : ofTenant.stream().filter(change -> !mayFixBackups(change)).toList();
        List<Finding> waits = new ArrayList<>();
        tenantWait().filter(wait -> !tenants.isEmpty()).ifPresent(wait -> waits.add(finding(tenants, wait)));
        classWait.ifPresent(wait -> waits.add(finding(ofClass, wait)));
        List<SpecChange> deferred = new ArrayList<>(tenants);
        classWait.ifPresent(wait -> deferred.addAll(ofClass));
        boolean defersSidecar = deferred.removeIf(RestartingChanges::isOfSidecar);

        // The roll-out does not wait for a database that is hibernated or has never started.
        boolean restarts =
                classWait.isEmpty() && !ofClass.isEmpty() && cluster.everHadPrimary() && !cluster.hibernated();
        RolloutRecord next = classWait.isPresent() ? record : record.withRevision(wanted.revision());
        if (restarts) {
            next = next.withChangedAt(now.toString())
                    .withBackAt(null)
                    .withMends(record.backAt() == null ? record.changedAt() : null);
        }
        Map<String, String> annotations = new TreeMap<>(Map.of(MetadataKeys.ROLLOUT, next.text()));
        String token = restarts ? next.changedAt() : cluster.restartToken();
        if (next.changedAt() != null && token != null) {
            // CNPG copies this to each new pod. Nothing in the Cluster's status shows which pods have the change.
            annotations.put(Cnpg.RESTARTED_AT, token);
        }
        return new Decision(new StagedWrite(deferred, defersSidecar, annotations), waits, restarts);
    }

    private static Finding finding(List<SpecChange> changes, Wait wait) {
        return Finding.pending(
                ConditionType.MAINTENANCE,
                wait.reason(),
                "a restart (" + RestartingChanges.text(changes) + ") waits for " + wait.what());
    }

    private boolean allInstancesReady() {
        return cluster.phase() == ClusterPhase.HEALTHY && cluster.readyInstances() >= cluster.instances();
    }

    /** The database is not serving anyway, so a restart costs nothing, and the change may be what fixes it. */
    private boolean mayRestartAtOnce() {
        return !cluster.everHadPrimary()
                || cluster.hibernated()
                || down
                || (record.changedAt() != null && record.backAt() == null);
    }

    /** Such a change must not wait for a backup, since no backup may succeed without it. */
    private boolean mayFixBackups(SpecChange change) {
        return RestartingChanges.isOfSidecar(change) && (!backedUp || Objects.equals(cluster.archiving(), false));
    }

    /** Nothing waits while an instance is not ready: the Tenant's last edit may be the cause, and this one the fix. */
    private Optional<Wait> tenantWait() {
        return hasWindow && allInstancesReady() ? windowOrBackup(ofTenant) : Optional.empty();
    }

    /** What the class's changes wait for, other than a slot in the roll-out. */
    private Optional<Wait> classWait() {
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

    /** What a change that has no slot waits for. */
    public static String turnIn(String className) {
        return "its turn in the roll-out; kubectl tenant rollout status " + className + " shows the progress";
    }
}
