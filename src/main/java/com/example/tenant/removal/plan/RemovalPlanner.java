package com.example.tenant.removal.plan;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Operation;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.PendingReplacements;
import com.example.tenant.backup.SecretOwners;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.drill.Rehearsal;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Evidence;
import com.example.tenant.restore.RestoreFailures;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Reads the inputs of a {@link RemovalPlan}. It cannot write. */
@Shell
public record RemovalPlanner(
        View caches,
        View live,
        SharedObjects shared,
        SecretOwners owners,
        RestoreFailures restores,
        PendingReplacements pending) {
    /** The plan, and by namespace the rehearsals that a replacement still waits for. */
    public record Planned(RemovalPlan plan, Map<String, Rehearsal> rehearsals) {}

    public Planned plan(ReconcileContext context) {
        Map<String, Rehearsal> rehearsals = new HashMap<>();
        // A stale cache could miss a namespace of a terminating Tenant, and its finalizer would be released.
        View view = context.tenant().isMarkedForDeletion() ? live : caches;
        List<RemovalPlan.OwnedNamespace> owned = new ArrayList<>();
        for (Namespace namespace : view.of(Namespace.class, context.name())) {
            String name = namespace.getMetadata().getName();
            EnvironmentSettings environment =
                    EnvironmentSettings.find(context.environments(), name).orElse(null);
            if (environment == null) {
                owned.add(new RemovalPlan.OwnedNamespace(
                        namespace, null, null, false, RemovalPlan.Replacement.NONE, null));
            } else {
                ReplacementPlan replacement = replacementOf(context, environment);
                Stream.ofNullable(replacement.rehearsal()).forEach(rehearsal -> rehearsals.put(name, rehearsal));
                owned.add(new RemovalPlan.OwnedNamespace(
                        namespace,
                        environment,
                        shared.readableClass(environment),
                        !environment.hasDatabase() && containsDatabase(context, environment),
                        replacement.due(),
                        replacement.due() == RemovalPlan.Replacement.NONE
                                ? null
                                : environment.postgres().restoreFrom()));
            }
            Operations.restoring(context.tenant(), name)
                    .filter(record -> environment != null && environment.hasDatabase())
                    .filter(record -> Operations.isAbout(record, namespace) && !hasSuccessor(context, record))
                    .ifPresent(context.report()::add);
            if (MetadataKeys.annotation(namespace, MetadataKeys.RETAINED) == null) {
                context.report().addNamespace(name);
            }
        }
        RemovalPlan plan = RemovalPlan.of(context.tenant(), owned, context.now());
        context.report().addDeletionRules(plan.rulesToKeep(context.tenant(), context.environments()));
        return new Planned(plan, rehearsals);
    }

    /** Also false while the archives cannot be read, so that the record stays. */
    private boolean hasSuccessor(ReconcileContext context, Operation record) {
        var found = new AtomicBoolean();
        context.attempt(
                ConditionType.DATABASE,
                record.subject().namespace(),
                () -> found.set(Operations.hasSuccessor(record, caches.of(TenantArchive.class, context.name()))));
        return found.get();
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

    private ReplacementPlan replacementOf(ReconcileContext context, EnvironmentSettings environment) {
        String namespace = environment.namespace();
        RestoreFrom request = environment.postgres().restoreFrom();
        if (request == null
                || !environment.hasDatabase()
                || environment.ephemeral()
                || context.tenant().isMarkedForDeletion()
                || Operations.isCommitted(context.tenant(), namespace)) {
            pending.setRefused(namespace, false);
            return ReplacementPlan.NONE;
        }
        DeletionRules rules = DeletionRules.resolve(
                context.tenant().getSpec(),
                new DeletionRules.SavedDeletionRules(null, environment.ownDeletion(), null));
        var plan = new AtomicReference<>(ReplacementPlan.NONE);
        var refused = new AtomicBoolean();
        context.attempt(
                () -> {
                    Cluster cluster = caches.get(Cluster.class, namespace, environment.clusterName());
                    if (cluster != null) {
                        ClusterFacts facts = ClusterFacts.of(cluster);
                        ReplacementPlan.Inputs inputs = inputs(context.tenant(), environment, cluster);
                        plan.set(ReplacementPlan.of(environment, request, facts, rules, inputs));
                    }
                },
                problem -> {
                    refused.set(problem.reason().has(Reason.Trait.STOPS_RESTORE));
                    context.failure(ConditionType.DATABASE, namespace, problem.reason(), problem.getMessage());
                });
        pending.setRefused(namespace, refused.get());
        ReplacementPlan found = requireNonNull(plan.get());
        if (found.due() != RemovalPlan.Replacement.NONE) {
            context.pending(ConditionType.DATABASE, namespace, Reason.REPLACING, "the database is being replaced");
        }
        return found;
    }

    private ReplacementPlan.Inputs inputs(Tenant tenant, EnvironmentSettings environment, Cluster cluster) {
        String namespace = environment.namespace();
        // Once the failed restore is being removed, its pods may have gone.
        boolean begun = Operations.removing(tenant, namespace)
                .filter(record -> record.restoreFrom() != null)
                .isPresent();
        return new ReplacementPlan.Inputs(
                caches.of(TenantArchive.class, tenant.name()),
                () -> shared.postgresClass(environment),
                shared.archives(tenant.name()),
                shared.secrets(tenant.name()),
                archive -> caches.of(RestoreDrill.class, archive),
                name -> live.get(Secret.class, namespace, name),
                owners::requireOwn,
                MetadataKeys.annotation(cluster, MetadataKeys.OVERLAY_REFUSED) != null,
                () -> begun || restores.hasFailed(tenant.name(), cluster));
    }
}
