package com.example.tenant.reconcile;

import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.drill.Rehearsal;
import com.example.tenant.k8s.Caches;
import com.example.tenant.migration.Migration;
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
import com.example.tenant.util.Problem;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Arrays;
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
        RemovalPlanner.Planned planned = planner.plan(context);
        RemovalPlan plan = planned.plan();
        List<EnvironmentQueue.Work> all = Stream.of(
                        inSpec(context, planned), dropped(context, plan), retained(context, plan))
                .flatMap(work -> work)
                .toList();
        queue.run(context, all)
                .forEach(unknown -> context.report().carryOver(TenantStatus.of(context.tenant()), unknown));
        Predicate<String> changing = namespace -> isInChangeover(context, namespace);
        removal.run(context, plan, namespaces -> namespaces.stream().noneMatch(changing) && queue.reserve(namespaces));
        context.attempt(ConditionType.DATABASE, "snapshots", () -> takeBackSnapshots(context, queue));
        guard.run(context);
        return plan.removals().isEmpty()
                && plan.retained().stream().map(Removal.Target::namespace).noneMatch(changing)
                && queues.both().allMatch(EnvironmentQueue::isSettled);
    }

    /** The gate waits for an upgrade or a move to finish or roll back, unless a waiver names the Cluster. */
    private boolean isInChangeover(ReconcileContext context, String namespace) {
        try {
            return caches.in(Cluster.class, namespace).stream()
                    .anyMatch(cluster -> Changeover.blocksOtherWrites(cluster)
                            && !Removal.waivedOn(context.tenant())
                                    .contains(cluster.getMetadata().getUid()));
        } catch (Problem unreadable) {
            // The gate blocks on an unreadable Cluster itself, and reports why.
            return false;
        }
    }

    /** Finishes the changeovers of retained environments, which no other work of this pass covers. */
    private Stream<EnvironmentQueue.Work> retained(ReconcileContext context, RemovalPlan plan) {
        return plan.retained().stream()
                .filter(Removal.Target::removesNamespace)
                .map(Removal.Target::id)
                .filter(id -> isInChangeover(context, id.namespace()))
                .map(id -> work(
                        context,
                        EnvironmentSettings.ofDropped(context.tenant(), id),
                        "retained",
                        own -> environments.finishChangeover(own, id.namespace())));
    }

    private List<EnvironmentQueue.Work> revocations(ReconcileContext context) {
        return context.environments().stream()
                .map(environment -> work(context, environment, "revoke", own -> environments.revoke(own, environment)))
                .toList();
    }

    private Stream<EnvironmentQueue.Work> inSpec(ReconcileContext context, RemovalPlanner.Planned planned) {
        return context.environments().stream().flatMap(environment -> {
            String namespace = environment.namespace();
            boolean leaving = planned.plan().removesFrom(namespace);
            Rehearsal rehearsal = planned.rehearsals().get(namespace);
            if (Operations.isCommitted(context.tenant(), namespace)) {
                Consumer<ReconcileContext> steps = own -> environments.awaitRemoval(own, environment, leaving);
                return Stream.of(work(context, environment, List.of("committed", leaving), steps));
            }
            if (context.tenant().isMarkedForDeletion() && !leaving) {
                return Stream.empty();
            }
            Consumer<ReconcileContext> steps = own -> environments.provision(own, environment, leaving, rehearsal);
            return Stream.of(work(context, environment, Arrays.asList(leaving, rehearsal), steps));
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
    private void takeBackSnapshots(ReconcileContext context, EnvironmentQueue queue) {
        Predicate<String> inUse = namespace -> queue.isRunning(namespace)
                || CopyClusters.withoutCopies(caches.in(Cluster.class, namespace)).stream()
                        .anyMatch(BootstrapPlan::hasRestoreSource);
        scratch.deleteRestoreSnapshots(context.name(), inUse);
    }
}
