package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.api.NetworkSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.kube.Caches;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Defaults;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Site;
import com.example.tenant.model.Stores;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.status.Notice;
import com.example.tenant.tenancy.ApplicationPolicy;
import com.example.tenant.tenancy.DatabasePolicy;
import com.example.tenant.tenancy.Namespaces;
import com.example.tenant.tenancy.Overselling;
import com.example.tenant.tenancy.Quotas;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An environment's namespace, quota and network rules. Each is written without an entry that is refused. */
record TenancySteps(Kube kube, Lookups lookups, CapacityLedger capacity, CnpgLocator cnpg) {
    /** The settings, with the name of the Cluster whose volumes are in the namespace, whatever the spec now calls it. */
    EnvironmentSettings guarding(EnvironmentSettings environment) {
        String namespace = environment.site().namespace();
        Namespace stored = kube.caches().get(Namespace.class, null, namespace);
        String marked = stored == null ? "" : requireNonNullElse(Marks.annotation(stored, Marks.CLUSTER), "");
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
    boolean namespace(Pass pass, EnvironmentSettings environment) {
        String name = environment.site().namespace();
        Namespace cached = kube.caches().get(Namespace.class, null, name);
        if (cached != null) {
            Namespaces.requireUsable(cached, environment);
        }
        pass.add(name, Namespaces.invalidLabels(environment));
        var usable = new AtomicBoolean(cached != null);
        boolean written = pass.attempt(
                Aspect.NAMESPACE,
                name,
                () -> Refusals.report(
                        "InvalidLabel",
                        kube.applier()
                                .applyAccepted(
                                        environment.labels().keySet(),
                                        keys -> Namespaces.desired(
                                                environment.withLabels(overlaid(
                                                        Namespaces.fallbackLabels(environment, cached),
                                                        environment.labels(),
                                                        keys)),
                                                cached,
                                                lookups.readableClass(environment)),
                                        desired -> {
                                            if (cached != null) {
                                                kube.applier().update(desired, cached);
                                            } else {
                                                kube.applier()
                                                        .createOr(desired, namesake -> takeOver(namesake, environment));
                                            }
                                            usable.set(true);
                                        }),
                        key -> "the label " + key));
        if (!written && cached != null) {
            // Whatever is refused may be a label that was taken out. The deletion rules must not wait for that.
            Namespace desired = Namespaces.desired(environment, cached, lookups.readableClass(environment));
            pass.attempt(
                    () -> List.of(Marks.DELETION, Marks.CLUSTER)
                            .forEach(key -> kube.writer().annotate(cached, key, Marks.annotation(desired, key))),
                    reportedAbove -> {});
        }
        if (usable.get()) {
            pass.report.addNamespace(name);
        }
        if (cached != null
                && !pass.tenant().isMarkedForDeletion()
                && Marks.annotation(cached, Marks.RETAINED) != null) {
            // The environment is wanted again; its database stays let go of until that is wanted too.
            pass.attempt(
                    Aspect.NAMESPACE,
                    name,
                    () -> kube.writer()
                            .annotate(
                                    cached,
                                    Marks.RETAINED,
                                    environment.hasDatabase() ? null : TenantStatus.Extent.DATABASE.name()));
        }
        return usable.get();
    }

    /** One of the tenant's own that the cache has yet to show. Its marks are left for the pass that sees them. */
    private static Namespace takeOver(Namespace namesake, EnvironmentSettings environment) {
        Namespaces.requireUsable(namesake, environment);
        return namesake;
    }

    private static <V> Map<String, V> overlaid(Map<String, V> fallback, Map<String, V> wanted, List<String> keys) {
        Map<String, V> entries = new TreeMap<>(fallback);
        keys.forEach(key -> entries.put(key, requireNonNull(wanted.get(key))));
        return entries;
    }

    /** Whether people and data may be let in: the namespace has its quota, limits and isolation. */
    boolean isClosed(EnvironmentSettings environment) {
        String namespace = environment.site().namespace();
        Caches caches = kube.caches();
        return caches.get(ResourceQuota.class, namespace, Names.QUOTA) != null
                && caches.get(LimitRange.class, namespace, Names.LIMITS) != null
                && caches.get(NetworkPolicy.class, namespace, Names.ISOLATION) != null
                && (!environment.hasDatabase()
                        || caches.get(NetworkPolicy.class, namespace, Names.DATABASE_POLICY) != null);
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
        pass.attempt(Aspect.QUOTA, site.namespace(), () -> limits(environment));
        Overselling.Verdict verdict = capacity.admit(
                site.namespace(),
                environment.quota(),
                stored == null ? null : stored.getSpec().getHard());
        Map<String, Quantity> fallback = new TreeMap<>(Defaults.QUOTA);
        fallback.putAll(stored == null ? Map.of() : stored.getSpec().getHard());
        fallback.keySet().retainAll(verdict.hard().keySet());
        Refusals.report(
                kube.applier()
                        .applyAccepted(
                                verdict.hard().keySet(),
                                keys -> Quotas.quota(site, overlaid(fallback, verdict.hard(), keys)),
                                kube.applier()::apply),
                key -> "the quota " + key);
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

    private void limits(EnvironmentSettings environment) {
        Map<String, LimitsSpec.Limit> wanted = byType(environment.limits());
        Refusals.report(
                kube.applier()
                        .applyAccepted(
                                wanted.keySet(),
                                types -> Quotas.limits(
                                        environment.site(),
                                        overlaid(byType(Defaults.LIMITS), wanted, types)
                                                .values()),
                                kube.applier()::apply),
                type -> "the limit of type " + type);
    }

    private static Map<String, LimitsSpec.Limit> byType(List<LimitsSpec.Limit> limits) {
        return new TreeMap<>(limits.stream().collect(Collectors.toMap(LimitsSpec.Limit::type, limit -> limit)));
    }

    void network(Pass pass, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        String namespace = environment.site().namespace();
        boolean covered = environment.hasDatabase()
                || kube.caches().get(Cluster.class, namespace, environment.clusterName()) != null;
        if (covered) {
            pass.attempt(
                    Aspect.NETWORK,
                    namespace,
                    () -> Refusals.report(
                            kube.applier()
                                    .applyAccepted(
                                            stores(environment, database),
                                            stores -> DatabasePolicy.desired(
                                                    environment, pass.environments, stores, cnpg.network()),
                                            kube.applier()::apply),
                            store -> "the way to " + Stores.location(store)));
        }
        if (covered) {
            pass.attempt(Aspect.NETWORK, namespace, cnpg::requireLookedUp);
        }
        NetworkSpec network = environment.network();
        List<NetworkSpec.Inbound> from = Optionals.orEmpty(network.allowFrom());
        List<NetworkSpec.Outbound> to = Optionals.orEmpty(network.allowTo());
        // A whole rule is left out, since one that lost its only peer would let in anyone.
        Function<List<Record>, NetworkPolicy> with = rules -> ApplicationPolicy.desired(
                environment.withNetwork(new NetworkSpec(
                        network.ingressIsolation(),
                        network.egressIsolation(),
                        from.stream().filter(rules::contains).toList(),
                        to.stream().filter(rules::contains).toList())),
                covered ? environment.clusterName() : null,
                cnpg.configured());
        pass.attempt(
                Aspect.NETWORK,
                namespace,
                () -> Refusals.report(
                        kube.applier()
                                .applyAccepted(
                                        Stream.<Record>concat(from.stream(), to.stream())
                                                .toList(),
                                        with,
                                        kube.applier()::apply),
                        rule -> rule instanceof NetworkSpec.Inbound inbound
                                ? "allowFrom[" + from.indexOf(inbound) + "]"
                                : "allowTo[" + to.indexOf((NetworkSpec.Outbound) rule) + "]"));
        if (!covered) {
            kube.applier()
                    .prune(namespace, Component.TENANCY, List.of(with.apply(List.of())), List.of(NetworkPolicy.class));
        }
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
