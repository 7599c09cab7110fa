package com.example.tenant.removal.plan;

import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.restore.RestoreFromRules;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Reads the inputs of a {@link RemovalPlan}. It cannot write. */
@Shell
public record RemovalPlanner(View caches, View live, SharedObjects shared) {

    public RemovalPlan plan(ReconcileContext context) {
        List<RemovalPlan.OwnedNamespace> owned = namespacesOf(context, caches);
        RemovalPlan plan = RemovalPlan.of(context.tenant(), owned, context.now());
        if (context.tenant().isMarkedForDeletion() && plan.removals().isEmpty()) {
            // An empty plan releases the Tenant's finalizer, and a stale cache could have missed a namespace.
            owned = namespacesOf(context, live);
            plan = RemovalPlan.of(context.tenant(), owned, context.now());
        }
        owned.stream()
                .map(RemovalPlan.OwnedNamespace::namespace)
                .filter(namespace -> MetadataKeys.annotation(namespace, MetadataKeys.RETAINED) == null)
                .forEach(namespace ->
                        context.report().addNamespace(namespace.getMetadata().getName()));
        context.report().addDeletionRules(plan.rulesToKeep(context.tenant(), context.environments()));
        return plan;
    }

    private List<RemovalPlan.OwnedNamespace> namespacesOf(ReconcileContext context, View view) {
        return view.of(Namespace.class, context.name()).stream()
                .map(namespace -> EnvironmentSettings.find(
                                context.environments(), namespace.getMetadata().getName())
                        .map(environment -> new RemovalPlan.OwnedNamespace(
                                namespace,
                                environment,
                                shared.readableClass(environment),
                                !environment.hasDatabase() && containsDatabase(context, environment),
                                hasFailedRestore(context, environment)))
                        .orElseGet(() -> new RemovalPlan.OwnedNamespace(namespace, null, null, false, false)))
                .toList();
    }

    private boolean containsDatabase(ReconcileContext context, EnvironmentSettings environment) {
        String namespace = environment.namespace();
        var holds = new AtomicBoolean();
        context.attempt(
                ConditionType.DATABASE,
                namespace,
                () -> holds.set(caches.get(Cluster.class, namespace, environment.clusterName()) != null
                        || Evidence.DATABASE_KINDS.stream()
                                .flatMap(type -> caches.in(type, namespace).stream())
                                .anyMatch(object -> MetadataKeys.label(object, MetadataKeys.COMPONENT) != null)));
        return holds.get();
    }

    /** A Cluster that never started a server has no data, so another restoreFrom has it removed and made anew. */
    private boolean hasFailedRestore(ReconcileContext context, EnvironmentSettings environment) {
        String namespace = environment.namespace();
        RestoreFrom request = environment.postgres().restoreFrom();
        if (request == null
                || !environment.hasDatabase()
                || environment.ephemeral()
                || context.tenant().isMarkedForDeletion()
                || DeletionRules.of(context.tenant().getSpec(), environment, null)
                        .retain()) {
            return false;
        }
        var found = new AtomicBoolean();
        context.attempt(ConditionType.DATABASE, namespace, () -> {
            List<TenantArchive> archives = caches.of(TenantArchive.class, context.name());
            found.set(caches.find(Cluster.class, namespace, environment.clusterName())
                    .map(ClusterFacts::of)
                    .filter(cluster -> !cluster.everHadPrimary())
                    .flatMap(cluster -> Lineage.archiveOf(archives, cluster))
                    .filter(archive -> RestoreFromRules.retries(request, archive, archives))
                    .isPresent());
        });
        if (found.get()) {
            context.pending(ConditionType.DATABASE, namespace, Reason.REPLACING, "the database is being replaced");
        }
        return found.get();
    }
}
