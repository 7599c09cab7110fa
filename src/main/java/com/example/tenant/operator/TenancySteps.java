package com.example.tenant.operator;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Site;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.status.Notice;
import com.example.tenant.tenancy.ApplicationPolicy;
import com.example.tenant.tenancy.DatabasePolicy;
import com.example.tenant.tenancy.Namespaces;
import com.example.tenant.tenancy.Overselling;
import com.example.tenant.tenancy.Quotas;
import com.example.tenant.tenancy.RoleBindings;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An environment's namespace, access, quota and network rules. */
record TenancySteps(Kube kube, Lookups lookups, CapacityLedger capacity, Installation installation) {

    /** Throws if nothing else of the environment may be touched. */
    void namespace(Pass pass, EnvironmentSettings environment) {
        String name = environment.site().namespace();
        Function<@Nullable Namespace, Namespace> desired =
                stored -> Namespaces.desired(environment, stored, lookups.readableClass(environment));
        UnaryOperator<Namespace> repair = stored -> {
            Namespaces.requireUsable(stored, environment);
            return kube.applier().update(desired.apply(stored), stored);
        };
        Namespace cached = kube.caches().get(Namespace.class, null, name);
        Namespace namespace =
                cached == null ? kube.applier().createOr(desired.apply(null), repair) : repair.apply(cached);
        pass.report.addNamespace(name);
        pass.add(name, Namespaces.invalidLabels(environment));
        if (!pass.tenant().isMarkedForDeletion() && Marks.annotation(namespace, Marks.RETAINED) != null) {
            // The environment is wanted again; its database stays let go of until that is wanted too.
            kube.writer()
                    .annotate(
                            namespace,
                            Marks.RETAINED,
                            environment.hasDatabase() ? null : TenantStatus.Extent.DATABASE.name());
        }
    }

    void access(Pass pass, EnvironmentSettings environment) {
        String namespace = environment.site().namespace();
        List<RoleBinding> bindings = RoleBindings.desired(environment, installation.allowedRoles());
        // First, so that access is taken away even if granting fails.
        kube.applier().prune(namespace, Component.TENANCY, bindings, List.of(RoleBinding.class));
        bindings.forEach(binding ->
                pass.attempt(Aspect.ACCESS, namespace, () -> kube.applier().apply(binding)));
        pass.add(namespace, RoleBindings.refusedRoles(environment, installation.allowedRoles()));
    }

    /** Takes access from whoever the Tenant no longer names, and gives none: the environment's own list is unknown. */
    void narrowAccess(EnvironmentSettings environment) {
        String namespace = environment.site().namespace();
        List<RoleBinding> kept = new ArrayList<>();
        for (RoleBinding binding : RoleBindings.desired(environment, installation.allowedRoles())) {
            RoleBinding stored = kube.caches()
                    .get(RoleBinding.class, namespace, binding.getMetadata().getName());
            binding.getSubjects().retainAll(stored == null ? List.of() : stored.getSubjects());
            if (!binding.getSubjects().isEmpty()) {
                kept.add(binding);
            }
        }
        kube.applier().prune(namespace, Component.TENANCY, kept, List.of(RoleBinding.class));
        kube.applier().applyAll(kept);
    }

    /** A quota or limit that the running database does not fit would keep its pods from restarting, so it waits. */
    void quota(Pass pass, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        Site site = environment.site();
        ResourceQuota stored = kube.caches().get(ResourceQuota.class, site.namespace(), Names.QUOTA);
        if (stored != null
                && database != null
                && kube.caches().get(Cluster.class, site.namespace(), database.clusterName()) != null) {
            Footprint.requireFit(database, environment.quota(), environment.limits());
        }
        Overselling.Verdict verdict = capacity.admit(
                site.namespace(),
                environment.quota(),
                stored == null ? null : stored.getSpec().getHard());
        kube.applier().apply(Quotas.quota(site, verdict.hard()));
        kube.applier().apply(Quotas.limits(environment));
        if (verdict.refused()) {
            throw new Problem(
                    "InsufficientCapacity",
                    verdict.shortage() + "; add nodes, lower other quotas, or raise the installation's overcommit");
        }
        if (verdict.shortage() != null) {
            kube.events()
                    .record(
                            pass.tenant(),
                            new Notice(true, "Overcommitted", site.namespace() + ": " + verdict.shortage()));
        }
    }

    void network(Pass pass, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        String namespace = environment.site().namespace();
        boolean running = kube.caches().get(Cluster.class, namespace, environment.clusterName()) != null;
        List<NetworkPolicy> policies = new ArrayList<>();
        boolean covered = running || environment.hasDatabase();
        if (covered) {
            policies.add(DatabasePolicy.desired(
                    environment, pass.environments, stores(environment, database), installation.network()));
        }
        policies.add(ApplicationPolicy.desired(
                environment, covered ? environment.clusterName() : null, installation.network()));
        policies.forEach(policy ->
                pass.attempt(Aspect.NETWORK, namespace, () -> kube.applier().apply(policy)));
        kube.applier().prune(namespace, Component.TENANCY, policies, List.of(NetworkPolicy.class));
    }

    /** Those that the namespace has, a restore's source among them, and the one that it is about to get. */
    private List<StoreConfig> stores(EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        if (!Optionals.isTrue(environment.network().egressIsolation())) {
            return List.of();
        }
        Stream<StoreConfig> present = kube
                .caches()
                .in(ObjectStore.class, environment.site().namespace())
                .stream()
                .map(store -> Json.as(store.getSpec().getConfiguration(), StoreConfig.class));
        return Stream.concat(
                        Stream.ofNullable(database)
                                .flatMap(settings -> Stream.ofNullable(settings.backup()))
                                .flatMap(backup -> Stream.ofNullable(backup.store())),
                        present)
                .toList();
    }
}
