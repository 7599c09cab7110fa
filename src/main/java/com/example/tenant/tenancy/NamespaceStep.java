package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.naming.RetainedAnnotation;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.RefusedEntries;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Applies an environment's namespace. A label that the API server refuses is left out. */
@Shell
public record NamespaceStep(Kube kube, SharedObjects shared, String operatorNamespace) {
    /** Returns the settings with the name of the Cluster that has volumes in the namespace, whatever the spec says. */
    public EnvironmentSettings withExistingClusterName(EnvironmentSettings environment) {
        String namespace = environment.namespace();
        Namespace stored = kube.caches().get(Namespace.class, namespace);
        String marked =
                stored == null ? "" : requireNonNullElse(MetadataKeys.annotation(stored, MetadataKeys.CLUSTER), "");
        boolean differs = !marked.isEmpty() && !marked.equals(environment.clusterName());
        return differs
                        && (kube.caches().get(Cluster.class, namespace, marked) != null
                                || !new ClusterObjects(kube.live(), namespace, marked)
                                        .list(PersistentVolumeClaim.class)
                                        .isEmpty())
                ? environment.withClusterName(marked)
                : environment;
    }

    /** Returns whether the namespace exists and belongs to this environment, even if it could not be updated. */
    public boolean run(ReconcileContext context, EnvironmentSettings environment) {
        String name = environment.namespace();
        Namespace cached = kube.caches().get(Namespace.class, name);
        if (cached != null) {
            Namespaces.requireUsable(cached, environment);
        }
        Namespace stored = cached == null && environment.adoptsNamespace() ? toAdopt(environment) : cached;
        context.add(name, Namespaces.invalidLabels(environment));
        var usable = new AtomicBoolean(cached != null);
        Function<List<String>, Namespace> withLabels = keys -> {
            Map<String, String> labels =
                    RefusedEntries.overlaid(Namespaces.fallbackLabels(environment, stored), environment.labels(), keys);
            return Namespaces.desired(environment.withLabels(labels), cached, shared.readableClass(environment));
        };
        Consumer<Namespace> write = desired -> {
            if (stored != null) {
                kube.applier().update(desired, stored);
            } else {
                kube.applier().createOr(desired, namesake -> takeOver(namesake, environment));
            }
            usable.set(true);
        };
        boolean written = context.attempt(ConditionType.NAMESPACE, name, () -> {
            Map<String, String> refused =
                    kube.applier().applyAccepted(environment.labels().keySet(), withLabels, write, desired -> stored);
            RefusedEntries.report(Reason.INVALID_LABEL, refused, key -> "the label " + key);
        });
        if (!written && cached != null) {
            // The refused change may be a label's removal. The deletion rules must be written regardless.
            Namespace desired = Namespaces.desired(environment, cached, shared.readableClass(environment));
            context.attempt(
                    () -> List.of(MetadataKeys.DELETION, MetadataKeys.CLUSTER)
                            .forEach(key -> kube.writer().annotate(cached, key, MetadataKeys.annotation(desired, key))),
                    reportedAbove -> {});
        }
        if (usable.get()) {
            context.report().addNamespace(name);
        }
        if (cached != null
                && !context.tenant().isMarkedForDeletion()
                && MetadataKeys.annotation(cached, MetadataKeys.RETAINED) != null) {
            // The environment is back in the Tenant. Its database stays marked as retained until it is enabled too.
            String retained =
                    environment.hasDatabase() ? null : RetainedAnnotation.valueFor(TenantStatus.Extent.DATABASE);
            context.attempt(
                    ConditionType.NAMESPACE,
                    name,
                    () -> kube.writer().annotate(cached, MetadataKeys.RETAINED, retained));
        }
        return usable.get();
    }

    /** Null if the namespace was deleted with an earlier database of this environment, and must be created again. */
    private @Nullable Namespace toAdopt(EnvironmentSettings environment) {
        EnvironmentId id = environment.id();
        if (id.namespace().equals(operatorNamespace)) {
            throw new Problem(
                    Reason.NAMESPACE_CONFLICT, "the operator's own namespace cannot be a tenant's; choose another");
        }
        Namespace existing = kube.live().get(Namespace.class, id.namespace());
        if (existing != null) {
            Namespaces.requireAdoptable(existing, environment);
        } else if (kube.caches().of(TenantArchive.class, id.tenant()).stream()
                .noneMatch(archive -> EnvironmentId.of(archive.getSpec()).equals(id))) {
            throw new Problem(
                    Reason.NAMESPACE_MISSING,
                    "there is no such namespace to adopt; create it, with the annotation " + MetadataKeys.ADOPTABLE_BY
                            + "=" + id.tenant());
        }
        return existing;
    }

    /** The tenant's own namespace, not yet in the cache. A later pass updates its labels and annotations. */
    private static Namespace takeOver(Namespace namesake, EnvironmentSettings environment) {
        Namespaces.requireUsable(namesake, environment);
        return namesake;
    }

    /** Users and data are let in only once the namespace has its quota, limits and network policies. */
    public boolean hasQuotaAndNetworkPolicies(EnvironmentSettings environment) {
        String namespace = environment.namespace();
        Caches caches = kube.caches();
        return caches.contains(ResourceQuota.class, namespace, Names.QUOTA)
                && caches.contains(LimitRange.class, namespace, Names.LIMITS)
                && (!environment.hasNetworkPolicies()
                        || (caches.contains(NetworkPolicy.class, namespace, Names.ISOLATION)
                                && (!environment.hasDatabase()
                                        || caches.contains(NetworkPolicy.class, namespace, Names.DATABASE_POLICY))));
    }
}
