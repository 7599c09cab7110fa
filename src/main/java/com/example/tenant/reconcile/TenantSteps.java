package com.example.tenant.reconcile;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.k8s.Caches;
import com.example.tenant.migration.Migration;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.removal.execute.GuardCheck;
import com.example.tenant.removal.execute.RemovalStep;
import com.example.tenant.removal.execute.ScratchCleanup;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.removal.plan.RemovalPlan;
import com.example.tenant.removal.plan.RemovalPlanner;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The steps of one pass over a Tenant, in order. */
public record TenantSteps(
        Caches caches,
        Migration migration,
        RemovalPlanner planner,
        EnvironmentSteps environments,
        RemovalStep removal,
        ScratchCleanup scratch,
        GuardCheck guard) {

    /** Returns whether nothing is left to remove or to do. */
    public boolean run(ReconcileContext context, EnvironmentQueues.OfTenant queues) {
        EnvironmentQueue queue = queues.environments();
        queues.revocations().run(context, revocations(context));
        migration.run(context);
        RemovalPlan plan = planner.plan(context);
        List<EnvironmentQueue.Work> planned =
                Stream.concat(inSpec(context, plan), dropped(context, plan)).toList();
        List<EnvironmentQueue.Work> all = Stream.concat(planned.stream(), otherOperations(context, planned))
                .toList();
        queue.run(context, all)
                .forEach(unknown -> context.report().carryOver(TenantStatus.of(context.tenant()), unknown));
        // The gate waits for an operation to finish or roll back. One that recreates its Cluster waits for the gate.
        Predicate<String> changing = namespace -> DatabaseOperations.active(caches, context.name(), namespace)
                .filter(operation -> !operation.getSpec().recreates())
                .isPresent();
        removal.run(context, plan, namespaces -> namespaces.stream().noneMatch(changing) && queue.reserve(namespaces));
        context.attempt(ConditionType.DATABASE, "snapshots", () -> deleteUnusedRestoreSnapshots(context, queue));
        guard.run(context);
        return plan.removals().isEmpty()
                && DatabaseOperations.active(caches, context.name()).isEmpty()
                && queues.both().allMatch(EnvironmentQueue::isSettled);
    }

    /** Ends the operations that no other work of this pass covers, such as those of retained environments. */
    private Stream<EnvironmentQueue.Work> otherOperations(
            ReconcileContext context, List<EnvironmentQueue.Work> planned) {
        return DatabaseOperations.active(caches, context.name()).stream()
                .map(DatabaseOperation::getSpec)
                .filter(spec ->
                        planned.stream().noneMatch(work -> work.namespace().equals(spec.namespace())))
                .map(spec -> work(
                        context,
                        EnvironmentSettings.ofDropped(
                                context.tenant(),
                                new EnvironmentId(spec.tenant(), spec.environment(), spec.namespace())),
                        "operation",
                        own -> environments.endOperation(own, spec.namespace())));
    }

    private List<EnvironmentQueue.Work> revocations(ReconcileContext context) {
        return context.environments().stream()
                .map(environment -> work(context, environment, "revoke", own -> environments.revoke(own, environment)))
                .toList();
    }

    private Stream<EnvironmentQueue.Work> inSpec(ReconcileContext context, RemovalPlan plan) {
        return context.environments().stream().flatMap(environment -> {
            String namespace = environment.namespace();
            boolean leaving = plan.removesFrom(namespace);

            if (Operations.isCommitted(context.tenant(), namespace)) {
                Consumer<ReconcileContext> steps = own -> environments.awaitRemoval(own, environment, leaving);
                return Stream.of(work(context, environment, List.of("committed", leaving), steps));
            }
            if (context.tenant().isMarkedForDeletion() && !leaving) {
                return Stream.empty();
            }
            Consumer<ReconcileContext> steps = own -> environments.provision(own, environment, leaving);
            return Stream.of(work(context, environment, leaving, steps));
        });
    }

    private Stream<EnvironmentQueue.Work> dropped(ReconcileContext context, RemovalPlan plan) {
        return plan.removals().stream()
                .flatMap(going -> going.targets().stream()
                        .map(Removal.Target::id)
                        .filter(id -> context.environments().stream()
                                .noneMatch(wanted -> wanted.namespace().equals(id.namespace())))
                        .map(id -> EnvironmentSettings.ofDropped(context.tenant(), id))
                        .map(environment -> work(
                                context,
                                environment,
                                going.committed(),
                                own -> environments.reconcileDropped(own, environment, going.committed()))));
    }

    private static EnvironmentQueue.Work work(
            ReconcileContext context, EnvironmentSettings environment, Object state, Consumer<ReconcileContext> steps) {
        ObjectMeta tenant = context.tenant().getMetadata();
        return new EnvironmentQueue.Work(
                environment.id(), List.of(tenant.getUid(), tenant.getGeneration(), state), steps);
    }

    /** A snapshot is imported before its Cluster is created, so it is kept while its environment's work is running. */
    private void deleteUnusedRestoreSnapshots(ReconcileContext context, EnvironmentQueue queue) {
        Predicate<String> inUse = namespace -> queue.isRunning(namespace)
                || CopyClusters.withoutCopies(caches.in(Cluster.class, namespace)).stream()
                        .anyMatch(BootstrapPlan::hasRestoreSource);
        scratch.deleteRestoreSnapshots(context.name(), inUse);
    }
}
