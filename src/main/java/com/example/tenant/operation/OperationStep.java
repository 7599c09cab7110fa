package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.archive.Inspections;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.database.EndReader;
import com.example.tenant.drill.ScratchSetup;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.removal.execute.GateActions;
import com.example.tenant.removal.execute.ScratchCleanup;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Runs an operation through its gate: read the facts, decide, act, and repeat until it has to wait. It reads no settings, so an error in them cannot keep clients out.
 */
@Shell
public record OperationStep(
        Kube kube,
        Inspections inspections,
        EndReader ends,
        GateActions gate,
        ScratchSetup setup,
        ScratchCleanup cleanup,
        PostUpgradeTasks aftercare,
        OperationReport report,
        Installation.GateTimeouts timeouts,
        Instant startedAt) {
    private static final int MAX_ROUNDS = 40;

    /** No watch reports pods. */
    private static final Duration OUTAGE_POLL = Duration.ofMillis(150);

    private static final Duration POLL = Duration.ofSeconds(1);

    /** {@code leaving} calls off an operation that has not begun to switch. After that it finishes or rolls back. */
    public void run(ReconcileContext context, String namespace, boolean leaving) {
        context.attempt(
                ConditionType.MAINTENANCE,
                namespace,
                () -> DatabaseOperations.active(kube.caches(), context.name(), namespace)
                        .ifPresent(operation -> {
                            if (operation.getSpec().recreates()) {
                                awaitNewCluster(operation, leaving);
                            } else if (leaving
                                    || operation.phase() != DatabaseOperation.Phase.PREPARING
                                    || !hasCluster(operation.getSpec())) {
                                advance(context, operation, leaving);
                            }
                        }));
    }

    private boolean hasCluster(DatabaseOperation.Spec spec) {
        return kube.caches()
                .find(Cluster.class, spec.namespace(), spec.clusterName())
                .filter(cluster -> cluster.getMetadata().getUid().equals(spec.clusterUID()))
                .isPresent();
    }

    private void advance(ReconcileContext context, DatabaseOperation first, boolean leaving) {
        boolean waived =
                Removal.waivedOn(context.tenant()).contains(first.getSpec().clusterUID());
        DatabaseOperation operation = first;
        OperationGate.Decision last = null;
        for (int round = 0; round < MAX_ROUNDS && !operation.phase().ended(); round++) {
            OperationObjects objects = OperationObjects.read(kube, operation);
            var volumes = new VolumeSwitch(objects);
            OperationFacts facts = new FactsReader(kube, timeouts).read(objects, volumes, leaving, waived);
            var decider = new OperationGate(
                    operation.getSpec(), operation.getStatus(), facts, timeouts.restart(), startedAt, kube.now());
            OperationGate.Decision decision = decider.decide();
            if (decision.equals(last) || (decision.action() == null && decision.next() == null)) {
                last = decision;
                break;
            }
            last = carryOut(context, decider, decision, objects, volumes);
            operation = requireNonNull(kube.caches().get(DatabaseOperation.class, first.name()));
        }
        if (!operation.phase().ended()) {
            String text = requireNonNull(last).text();
            report.progress(
                    context,
                    OperationObjects.record(
                            kube, operation, operation.getStatus().withMessage(text)));
        }
        boolean soon = operation.locksCluster()
                && kube.now().isBefore(operation.getStatus().began().plusSeconds(30));
        context.recheckIn(operation.phase().ended() ? Duration.ZERO : soon ? OUTAGE_POLL : POLL);
    }

    /** Returns what was done. An action that fails is tried again until its phase times out. */
    private OperationGate.Decision carryOut(
            ReconcileContext context,
            OperationGate decider,
            OperationGate.Decision decision,
            OperationObjects objects,
            VolumeSwitch volumes) {
        OperationAction action = decision.action();
        if (action == null) {
            report.enter(context, objects, requireNonNull(decision.next()));
            return decision;
        }
        try {
            perform(action, context, objects, volumes);
        } catch (Problem | KubernetesClientException e) {
            if (e instanceof Problem problem && problem.reason() == Reason.OPERATION_FAILED && decider.mayRollBack()) {
                return carryOut(context, decider, decider.fail(problem.getMessage()), objects, volumes);
            }
            if (!(e instanceof KubernetesClientException request && Clients.isConflict(request))) {
                String text = Messages.message(action.text() + ", which fails: " + Messages.cause(e));
                report.progress(context, objects.record(objects.state().withMessage(text)));
                throw e;
            }
        }
        return decision;
    }

    private void perform(
            OperationAction action, ReconcileContext context, OperationObjects objects, VolumeSwitch volumes) {
        var cluster = new ClusterActions(kube, objects);
        var archives = new ArchiveActions(kube, inspections, gate, context, objects);
        var jobs = new JobActions(kube, ends, setup, objects);
        Runnable work = switch (action) {
            case STOP_COPY -> cluster::stopCopy;
            case PAUSE_CNPG -> cluster::pause;
            case PAUSE_POOLER -> () -> cluster.setPoolerPaused(true);
            case DELETE_PODS -> cluster::deletePods;
            case READ_END -> jobs::readEnd;
            case CATCH_UP -> jobs::catchUp;
            case SEAL_IF_ARCHIVED -> archives::sealIfArchived;
            case SEAL -> archives::seal;
            case RECORD_OLD_VOLUMES -> volumes::recordOld;
            case RETAIN_OLD_VOLUMES -> volumes::retainOld;
            case RECORD_NEW_VOLUMES -> volumes::recordNew;
            case RETAIN_NEW_VOLUMES -> volumes::retainNew;
            case DELETE_OLD_CLAIMS ->
                () -> {
                    ends.deleteJobs(objects.spec().namespace());
                    gate.deleteSwitchedClaims(volumes.oldClaims(), objects.from());
                };
            case DELETE_NEW_CLAIMS -> () -> gate.deleteSwitchedClaims(volumes.newClaims(), objects.to());
            case ATTACH_NEW_VOLUMES -> volumes::attachNew;
            case ATTACH_OLD_VOLUMES -> volumes::attachOld;
            case SWITCH_CLUSTER ->
                () -> {
                    archives.beginNext();
                    cluster.change(objects.plan().change());
                };
            case REVERT_CLUSTER -> () -> cluster.change(objects.plan().undo());
            case RESET_DATA_VERSION -> cluster::resetDataVersion;
            case RESUME_CNPG ->
                () -> {
                    ends.deleteJobs(objects.spec().namespace());
                    cluster.resume();
                };
            case RESUME_POOLER -> () -> cluster.setPoolerPaused(false);
            case REAPPLY_CHILDREN -> () -> objects.appliedChildren().forEach(kube.remover()::discard);
            case TAKE_BACKUP ->
                () -> kube.writer()
                        .create(new FactsReader(kube, timeouts)
                                .firstBackup(objects)
                                .request()
                                .toBackup(kube.now()));
            case OPEN_NEW_ARCHIVE -> archives::openNext;
            case LET_CLIENTS_IN -> cluster::letClientsIn;
            case HAND_OVER_NEW_VOLUMES -> volumes::handOverNew;
            case HAND_BACK_OLD_VOLUMES -> volumes::handBackOld;
            case READ_RETAINED_END -> jobs::readRetainedEnd;
            case ANALYZE -> () -> analyze(context, objects);
            case REPAIR -> jobs::repair;
            case UNSEAL -> archives::unseal;
            case DELETE_SCRATCH -> () -> objects.scratch().ifPresent(cleanup::delete);
            case SEAL_UNUSED -> archives::sealUnused;
        };
        work.run();
    }

    private void analyze(ReconcileContext context, OperationObjects objects) {
        aftercare
                .advance(context, objects.requireCluster(), objects.operation())
                .ifPresent(remarks -> {
                    objects.record(objects.state().withAnalyzed(true).withUpdating(null));
                    aftercare.statistics().deleteJobs(objects.spec().namespace());
                    remarks.forEach(remark -> report.announce(context, objects.operation(), remark));
                });
    }

    /** The removal and the creation do the work of such an operation. It only keeps the request meanwhile. */
    private void awaitNewCluster(DatabaseOperation operation, boolean leaving) {
        DatabaseOperation.Spec spec = operation.getSpec();
        Optional<Cluster> successor = kube.caches()
                .find(Cluster.class, spec.namespace(), spec.clusterName())
                .filter(cluster -> !cluster.getMetadata().getUid().equals(spec.clusterUID()));
        if (successor.isPresent() || leaving) {
            DatabaseOperation.State ended = operation
                    .getStatus()
                    .enter(
                            successor.isPresent()
                                    ? DatabaseOperation.Phase.SUCCEEDED
                                    : DatabaseOperation.Phase.CANCELLED,
                            kube.now());
            kube.writer()
                    .change(
                            operation,
                            operation.with(ended.withMessage(null)
                                    .withTo(successor
                                            .map(cluster ->
                                                    ClusterFacts.of(cluster).archive())
                                            .orElse(null))));
        }
    }
}
