package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.MoveStart;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the operation that the settings ask for, and has it prepared. Until the database stops, withdrawing the request calls it off. */
@Shell
public record OperationStart(Kube kube, Rollouts rollouts, CopyPreparation copies, UpgradePreparation upgrades) {
    private static final Duration DEGRADED_AFTER = Duration.ofHours(12);

    /** The settings that the Cluster may get now. */
    public DatabaseSettings allowed(DatabaseSettings settings, @Nullable TenantArchive archive) {
        boolean finishing = DatabaseOperations.active(
                        kube.caches(), settings.id().tenant(), settings.namespace())
                .filter(operation -> operation.phase() == DatabaseOperation.Phase.FINISHING
                        && operation.type().switchesVolumes())
                .isPresent();
        return finishing && archive != null ? SwitchedCluster.whileFinishing(settings, archive.getSpec()) : settings;
    }

    public void run(OperationInputs inputs) {
        ReconcileContext context = inputs.context();
        String namespace = inputs.settings().namespace();
        List<DatabaseOperation> history = DatabaseOperations.in(kube.caches(), context.name(), namespace);
        DatabaseOperation active = history.stream()
                .filter(operation -> !operation.phase().ended())
                .findFirst()
                .orElse(null);
        if (active != null && active.phase() != DatabaseOperation.Phase.PREPARING) {
            return;
        }
        var requests = new OperationRequests(
                inputs.settings(),
                inputs.running(),
                inputs.archive(),
                kube.caches().of(TenantArchive.class, context.name()),
                history);
        for (DatabaseOperation ended : requests.withdrawn()) {
            OperationObjects.record(kube, ended, ended.getStatus().withWithdrawn(true));
            rollouts.release(inputs.environment().className(), namespace);
        }
        if (requests.hasOutdatedRestore()) {
            context.failure(
                    ConditionType.DATABASE,
                    namespace,
                    Reason.REPLACEMENT_REFUSED,
                    "restoreFrom was written for data that the database no longer has; take it out, or set its replaces to "
                            + inputs.archive().uid());
        }
        DatabaseOperation.Spec wanted = firstOpen(inputs, requests).orElse(null);
        if (active != null && (wanted == null || !OperationRequests.same(wanted, active.getSpec()))) {
            callOff(context, active);
        } else if (wanted != null) {
            context.attempt(
                    OperationReport.conditionOf(wanted), namespace, () -> prepare(inputs, wanted, active, history));
        }
    }

    /** A failed request holds up those after it. An upgrade or a change of storage also waits for a move to another bucket. */
    private Optional<DatabaseOperation.Spec> firstOpen(OperationInputs inputs, OperationRequests requests) {
        for (DatabaseOperation.Spec request : requests.all()) {
            DatabaseOperation ended = requests.endedOperationFor(request).orElse(null);
            if (ended == null) {
                return Optional.of(request)
                        .filter(any -> request.type().restores()
                                || !MoveStart.isMoving(
                                        inputs.settings(), inputs.archive().getSpec()));
            }
            String again = "; to try again, remove " + (request.type().restores() ? "restoreFrom" : "postgres.approve")
                    + " and add it again, or delete the DatabaseOperation " + ended.name();
            if (ended.phase() == DatabaseOperation.Phase.FAILED) {
                String state = ended.getStatus().stoppedAt() == null
                        ? "untouched"
                        : isUp(inputs.facts()) ? "unchanged" : "down";
                inputs.context()
                        .failure(
                                OperationReport.conditionOf(request),
                                request.namespace(),
                                OperationReport.failure(ended),
                                request.title() + " failed, and the database is " + state + ": "
                                        + ended.getStatus().failure() + again);
                return Optional.empty();
            }
            // Volumes that have grown since are no sign of an undo.
            if (request.storage() == null || MetadataKeys.annotation(inputs.running(), MetadataKeys.GROWN) == null) {
                inputs.context()
                        .failure(
                                ConditionType.DATABASE,
                                request.namespace(),
                                Reason.CHANGE_NOT_APPLIED,
                                request.title() + " was undone, and is not repeated; write the earlier value"
                                        + again.replace("; to", ", or to"));
            }
        }
        return Optional.empty();
    }

    /** The Cluster's status lags behind a pod that has just become ready. */
    private boolean isUp(ClusterFacts cluster) {
        return cluster.hibernated()
                || cluster.readyInstances() > 0
                || ClusterObjects.instances(kube.live(), cluster).facts().stream()
                        .anyMatch(InstanceFacts::ready);
    }

    private void callOff(ReconcileContext context, DatabaseOperation operation) {
        OperationObjects.record(
                kube, operation, operation.getStatus().enter(DatabaseOperation.Phase.ROLLING_BACK, kube.now()));
        context.pending(
                OperationReport.conditionOf(operation.getSpec()),
                operation.getSpec().namespace(),
                Reason.ROLLING_BACK,
                operation.getSpec().title() + " is being called off");
        context.recheckIn(Duration.ZERO);
    }

    private void prepare(
            OperationInputs inputs,
            DatabaseOperation.Spec wanted,
            @Nullable DatabaseOperation active,
            List<DatabaseOperation> history) {
        ReconcileContext context = inputs.context();
        try {
            new Refusals(kube, inputs, active == null ? wanted : active.getSpec()).requireNone();
        } catch (Problem refused) {
            Stream.ofNullable(active).forEach(operation -> callOff(context, operation));
            throw refused;
        }
        DatabaseOperation operation = active != null
                ? active
                : kube.writer()
                        .create(OperationRequests.create(
                                wanted,
                                inputs.archive(),
                                history,
                                DatabaseOperation.State.first(DatabaseOperation.Phase.PREPARING, kube.now())));
        try {
            Progress progress = operation.type() == DatabaseOperation.Type.UPGRADE
                    ? upgrades.advance(inputs, operation)
                    : copies.advance(inputs, operation);
            record(context, operation, progress);
        } catch (Problem problem) {
            if (problem.reason() != Reason.OPERATION_FAILED && !problem.reason().has(Reason.Trait.RESTORE_IMPOSSIBLE)) {
                throw problem;
            }
            DatabaseOperation.State failed = operation
                    .getStatus()
                    .enter(DatabaseOperation.Phase.ROLLING_BACK, kube.now())
                    .withFailure(Messages.message(problem.getMessage()));
            record(context, operation, new Progress(failed, Reason.ROLLING_BACK, "is being rolled back"));
        } finally {
            rollouts.release(inputs.environment().className(), wanted.namespace());
        }
    }

    private void record(ReconcileContext context, DatabaseOperation operation, Progress progress) {
        DatabaseOperation.Spec spec = operation.getSpec();
        DatabaseOperation.State next = progress.state();
        OperationObjects.record(kube, operation, next.withMessage(Messages.message(progress.text())));
        Finding finding = Finding.pending(
                OperationReport.conditionOf(spec), progress.reason(), spec.title() + " " + progress.text());
        context.add(
                spec.namespace(),
                progress.reason() == Reason.PREPARING || progress.reason() == Reason.BACKING_UP
                        ? finding.withTimeLimit(DEGRADED_AFTER)
                        : finding);
        if (!next.equals(operation.getStatus())) {
            context.recheckIn(Duration.ZERO);
        }
        if (next.phase() == DatabaseOperation.Phase.STOPPING) {
            kube.inform(
                    context.tenant(),
                    Reason.WRITERS_SHUT_OUT,
                    spec.namespace() + ": the database stops for " + spec.title());
        }
    }
}
