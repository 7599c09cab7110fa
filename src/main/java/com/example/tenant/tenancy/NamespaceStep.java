package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.EnvironmentId;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.settings.Names;
import com.example.tenant.settings.Retained;
import com.example.tenant.settings.SharedObjects;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.RefusedEntries;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** An environment's namespace. It is written without a label that is refused. */
@Shell
public record NamespaceStep(Kube kube, SharedObjects shared, String operatorNamespace) {
    /** The settings, with the name of the Cluster whose volumes are in the namespace, whatever the spec now calls it. */
    public EnvironmentSettings guarding(EnvironmentSettings environment) {
        String namespace = environment.id().namespace();
        Namespace stored = kube.caches().get(Namespace.class, null, namespace);
        String marked =
                stored == null ? "" : requireNonNullElse(MetadataKeys.annotation(stored, MetadataKeys.CLUSTER), "");
        boolean differs = !marked.isEmpty() && !marked.equals(environment.clusterName());
        return differs
                        && (kube.caches().get(Cluster.class, namespace, marked) != null
                                || !kube.live()
                                        .labelled(PersistentVolumeClaim.class, namespace, Cnpg.CLUSTER + "=" + marked)
                                        .isEmpty())
                ? environment.withClusterName(marked)
                : environment;
    }

    /** Returns whether the namespace is there and this environment's, even if it could not be brought up to date. */
    public boolean run(ReconcileContext context, EnvironmentSettings environment) {
        String name = environment.id().namespace();
        Namespace cached = kube.caches().get(Namespace.class, null, name);
        if (cached != null) {
            Namespaces.requireUsable(cached, environment);
        }
        Namespace stored = cached == null && environment.adoptsNamespace() ? toAdopt(environment) : cached;
        context.add(name, Namespaces.invalidLabels(environment));
        var usable = new AtomicBoolean(cached != null);
        boolean written = context.attempt(
                ConditionType.NAMESPACE,
                name,
                () -> RefusedEntries.report(
                        "InvalidLabel",
                        kube.applier()
                                .applyAccepted(
                                        environment.labels().keySet(),
                                        keys -> Namespaces.desired(
                                                environment.withLabels(RefusedEntries.overlaid(
                                                        Namespaces.fallbackLabels(environment, stored),
                                                        environment.labels(),
                                                        keys)),
                                                cached,
                                                shared.readableClass(environment)),
                                        desired -> {
                                            if (stored != null) {
                                                kube.applier().update(desired, stored);
                                            } else {
                                                kube.applier()
                                                        .createOr(desired, namesake -> takeOver(namesake, environment));
                                            }
                                            usable.set(true);
                                        },
                                        desired -> stored),
                        key -> "the label " + key));
        if (!written && cached != null) {
            // Whatever is refused may be a label that was taken out. The deletion rules must not wait for that.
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
            // The environment is wanted again; its database stays let go of until that is wanted too.
            context.attempt(
                    ConditionType.NAMESPACE,
                    name,
                    () -> kube.writer()
                            .annotate(
                                    cached,
                                    MetadataKeys.RETAINED,
                                    environment.hasDatabase() ? null : Retained.word(TenantStatus.Extent.DATABASE)));
        }
        return usable.get();
    }

    /** Null if it went with an earlier database of this environment, and is to be made again. */
    private @Nullable Namespace toAdopt(EnvironmentSettings environment) {
        EnvironmentId id = environment.id();
        if (id.namespace().equals(operatorNamespace)) {
            throw new Problem("NamespaceConflict", "the operator's own namespace cannot be a tenant's; write another");
        }
        Namespace existing = kube.live().get(Namespace.class, null, id.namespace());
        if (existing != null) {
            Namespaces.requireAdoptable(existing, environment);
        } else if (kube.caches().of(TenantArchive.class, id.tenant()).stream()
                .noneMatch(archive -> EnvironmentId.of(archive.getSpec()).equals(id))) {
            throw new Problem(
                    "NamespaceMissing",
                    "there is no such namespace to adopt; create it, with the annotation " + MetadataKeys.ADOPTABLE_BY
                            + "=" + id.tenant());
        }
        return existing;
    }

    /** One of the tenant's own that the cache has yet to show. Its marks are left for the pass that sees them. */
    private static Namespace takeOver(Namespace namesake, EnvironmentSettings environment) {
        Namespaces.requireUsable(namesake, environment);
        return namesake;
    }

    /** Whether people and data may be let in: the namespace has its quota, limits and isolation. */
    public boolean isClosed(EnvironmentSettings environment) {
        String namespace = environment.id().namespace();
        Caches caches = kube.caches();
        return caches.get(ResourceQuota.class, namespace, Names.QUOTA) != null
                && caches.get(LimitRange.class, namespace, Names.LIMITS) != null
                && (!environment.hasNetworkPolicies()
                        || (caches.get(NetworkPolicy.class, namespace, Names.ISOLATION) != null
                                && (!environment.hasDatabase()
                                        || caches.get(NetworkPolicy.class, namespace, Names.DATABASE_POLICY) != null)));
    }
}
