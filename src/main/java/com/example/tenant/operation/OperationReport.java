package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.PodLogs;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Notice;
import com.example.tenant.maintenance.BackupValidation;
import com.example.tenant.maintenance.Rollouts;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** Shows an operation's progress in its Tenant's conditions and Events. */
@Shell
public record OperationReport(Kube kube, Rollouts rollouts) {
    /** After this the Tenant is Degraded, although a large database may simply need longer. */
    private static final Duration LONGEST_OUTAGE = Duration.ofHours(1);

    static ConditionType conditionOf(DatabaseOperation.Spec spec) {
        return spec.type().restores() ? ConditionType.DATABASE : ConditionType.MAINTENANCE;
    }

    /** For an operation that is past its preparation. */
    void progress(ReconcileContext context, DatabaseOperation operation) {
        DatabaseOperation.State state = operation.getStatus();
        String namespace = operation.getSpec().namespace();
        String message = operation.getSpec().title() + " "
                + (state.failure() == null ? "" : "failed (" + state.failure() + "), and ") + state.message();
        context.pending(
                ConditionType.MAINTENANCE,
                namespace,
                Reason.of(Json.word(state.phase())).orElseThrow(),
                message);
        if (operation.locksCluster()) {
            context.add(
                    namespace,
                    Finding.pending(
                                    ConditionType.DATABASE,
                                    Reason.CHANGEOVER,
                                    "clients cannot connect while " + message)
                            .withTimeLimit(LONGEST_OUTAGE));
        }
    }

    /** Records the next phase. */
    void enter(ReconcileContext context, OperationObjects objects, DatabaseOperation.State next) {
        DatabaseOperation.Spec spec = objects.spec();
        Cluster cluster = objects.cluster();
        boolean didNotStart = next.failure() != null
                && objects.operation().phase() == DatabaseOperation.Phase.STARTING
                && cluster != null;
        Optional<String> cause = didNotStart
                ? new PodLogs(kube).whyNotReady(ClusterFacts.of(requireNonNull(cluster)))
                : Optional.empty();
        objects.record(cause.map(text -> next.withFailure(Messages.message(next.failure() + "; " + text)))
                .orElse(next));
        boolean upgrade = !spec.type().switchesVolumes();
        if (next.phase() == DatabaseOperation.Phase.FINISHING) {
            boolean unproven = upgrade
                    && BackupValidation.of(kube.caches(), objects.requireCluster(), objects.to(), kube.now())
                            .newestValid()
                            .isEmpty();
            announce(
                    context,
                    objects.operation(),
                    new Notice(
                            unproven && !objects.plan().writesBeforeBackup(),
                            upgrade ? Reason.UPGRADE_DONE : Reason.SWITCHED,
                            "is done" + (unproven ? ", but has no backup yet" : "") + "; the archive " + spec.from()
                                    + " has the earlier " + (upgrade ? "backups" : "backups and volumes")));
        } else if (next.phase() == DatabaseOperation.Phase.FAILED) {
            announce(
                    context,
                    objects.operation(),
                    new Notice(true, failure(objects.operation()), "failed: " + next.failure()));
        }
        Stream.ofNullable(cluster)
                .flatMap(running -> RolloutRecord.on(running).stream())
                .forEach(rollout -> rollouts.release(rollout.className(), spec.namespace()));
    }

    static Reason failure(DatabaseOperation failed) {
        return failed.type() == DatabaseOperation.Type.UPGRADE
                ? Reason.UPGRADE_FAILED
                : failed.type().restores() && failed.getStatus().stoppedAt() == null
                        ? Reason.REHEARSAL_FAILED
                        : Reason.OPERATION_FAILED;
    }

    /** The notice's message follows the operation's title. */
    void announce(ReconcileContext context, DatabaseOperation operation, Notice notice) {
        DatabaseOperation.Spec spec = operation.getSpec();
        kube.events()
                .record(
                        context.tenant(),
                        new Notice(
                                notice.warning(),
                                notice.reason(),
                                spec.namespace() + ": " + spec.title() + " " + notice.message()));
    }
}
