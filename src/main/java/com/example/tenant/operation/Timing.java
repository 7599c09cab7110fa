package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.maintenance.RestartTiming;
import com.example.tenant.maintenance.RolloutMember;
import com.example.tenant.maintenance.RolloutStep;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.time.Instant;
import java.util.Optional;

/** What an upgrade or a change of storage waits for, since it is planned work. Each result is empty if it need not wait. */
@Shell
record Timing(Rollouts rollouts, OperationInputs inputs, DatabaseOperation operation) {
    Optional<Progress> instances() {
        ClusterFacts facts = inputs.facts();
        boolean ready = !facts.hibernated()
                && facts.phase() == ClusterPhase.HEALTHY
                && facts.readyInstances() >= facts.instances();
        return ready ? Optional.empty() : waitFor(Reason.AWAITING_INSTANCES, "all instances to be ready");
    }

    Optional<Progress> window() {
        Instant opening = RolloutStep.closedUntil(inputs.context(), inputs.settings());
        inputs.context().recheckAt(opening);
        return opening == null
                ? Optional.empty()
                : waitFor(Reason.AWAITING_WINDOW, "the window that opens at " + opening);
    }

    /** Takes a slot in the class's roll-out, if the class approved the operation. */
    Optional<Progress> turn() {
        boolean admitted = !operation.getSpec().staged()
                || rollouts.admit(
                        requireNonNull(inputs.shared().postgresClass(inputs.environment())),
                        requireNonNull(RolloutMember.of(inputs.running())));
        return admitted
                ? Optional.empty()
                : waitFor(
                        Reason.AWAITING_TURN,
                        RestartTiming.turnIn(inputs.environment().className()));
    }

    private Optional<Progress> waitFor(Reason reason, String what) {
        return Optional.of(new Progress(operation.getStatus(), reason, "waits for " + what));
    }
}
