package com.example.tenant.tenancy;

import com.example.tenant.api.NetworkSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.RefusedEntries;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies an environment's network policies. A rule that the API server refuses is left out. */
@Shell
public record NetworkStep(Kube kube, CnpgLocator cnpg) {
    public void run(ReconcileContext context, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        String namespace = environment.namespace();
        if (!environment.hasNetworkPolicies()) {
            // A copy's egress is restricted even here, since its foreign tables would write to the original's peers.
            List<NetworkPolicy> own = mayHaveCopies(namespace, database)
                    ? List.of(kube.applier()
                            .apply(DatabasePolicy.ofCopies(
                                    environment, List.of(), stores(environment, database), cnpg.network())))
                    : List.of();
            kube.applier().prune(namespace, Component.TENANCY::has, own, List.of(NetworkPolicy.class));
            return;
        }
        boolean covered = environment.hasDatabase()
                || kube.caches().get(Cluster.class, namespace, environment.clusterName()) != null;
        boolean copying = covered && mayHaveCopies(namespace, database);
        if (covered) {
            context.attempt(
                    ConditionType.NETWORK, namespace, () -> ofDatabase(context, environment, database, copying));
            context.attempt(ConditionType.NETWORK, namespace, cnpg::requireLookedUp);
        }
        NetworkSpec network = environment.network();
        List<NetworkSpec.Inbound> from = Optionals.orEmpty(network.allowFrom());
        List<NetworkSpec.Outbound> to = Optionals.orEmpty(network.allowTo());
        // Pods that no policy selects are open to all, so copies are excluded only while their own policy exists.
        NetworkPolicy ofCopies = kube.caches().get(NetworkPolicy.class, namespace, Names.COPY_POLICY);
        Cluster cluster = kube.caches().get(Cluster.class, namespace, environment.clusterName());
        UnaryOperator<NetworkPolicy> scope = policy -> ApplicationPolicy.withDatabaseLabelsAnnotation(
                copying && ofCopies != null ? ApplicationPolicy.withoutCopies(policy) : policy, database, cluster);
        // A refused rule is left out whole, since a rule that lost its only peer would let in anyone.
        Function<List<Record>, NetworkPolicy> with = rules -> scope.apply(ApplicationPolicy.desired(
                environment.withNetwork(new NetworkSpec(
                        network.ingressIsolation(),
                        network.egressIsolation(),
                        from.stream().filter(rules::contains).toList(),
                        to.stream().filter(rules::contains).toList(),
                        null)),
                covered ? environment.clusterName() : null,
                cnpg.configured()));
        List<Record> allRules =
                Stream.<Record>concat(from.stream(), to.stream()).toList();
        boolean applied = context.attempt(
                ConditionType.NETWORK,
                namespace,
                () -> RefusedEntries.report(
                        kube.applier().applyAccepted(allRules, with, kube.applier()::apply),
                        rule -> rule instanceof NetworkSpec.Inbound inbound
                                ? "allowFrom[" + from.indexOf(inbound) + "]"
                                : "allowTo[" + to.indexOf((NetworkSpec.Outbound) rule) + "]"));
        if (!covered) {
            List<NetworkPolicy> own = List.of(with.apply(List.of()));
            kube.applier().prune(namespace, Component.TENANCY::has, own, List.of(NetworkPolicy.class));
        } else if (applied && !copying && ofCopies != null) {
            kube.remover().discard(ofCopies);
        }
    }

    private boolean mayHaveCopies(String namespace, @Nullable DatabaseSettings database) {
        return (database != null && database.copiesAllowed() > 0)
                || (kube.caches().get(NetworkPolicy.class, namespace, Names.COPY_POLICY) != null
                        && (database == null
                                || kube.caches().in(Cluster.class, namespace).stream()
                                        .anyMatch(CopyClusters::isCopy)));
    }

    private void ofDatabase(
            ReconcileContext context,
            EnvironmentSettings environment,
            @Nullable DatabaseSettings database,
            boolean copying) {
        NetworkSpec network = environment.network();
        List<StoreConfig> stores =
                copying || Optionals.isTrue(network.egressIsolation()) ? stores(environment, database) : List.of();
        List<NetworkSpec.Peer> peers = Optionals.orEmpty(network.databaseFrom());
        Cluster cluster = kube.caches().get(Cluster.class, environment.namespace(), environment.clusterName());
        RestoreFrom request = environment.postgres().restoreFrom();
        RestoreFrom.Import importing =
                request != null && (cluster == null || !ClusterFacts.of(cluster).everHadPrimary())
                        ? request.importFrom()
                        : null;
        Function<List<Record>, NetworkPolicy> with = entries -> {
            List<NetworkSpec.Peer> allowed =
                    peers.stream().filter(entries::contains).toList();
            var accepted = new NetworkSpec(network.ingressIsolation(), network.egressIsolation(), null, null, allowed);
            List<StoreConfig> reached =
                    stores.stream().filter(entries::contains).toList();
            return DatabasePolicy.desired(
                    environment.withNetwork(accepted), context.environments(), reached, importing, cnpg.network());
        };
        List<Record> all =
                Stream.<Record>concat(stores.stream(), peers.stream()).toList();
        Map<Record, String> refused = kube.applier().applyAccepted(all, with, kube.applier()::apply);
        if (copying) {
            List<NetworkSpec.Peer> clients =
                    peers.stream().filter(peer -> !refused.containsKey(peer)).toList();
            List<StoreConfig> reachable =
                    stores.stream().filter(store -> !refused.containsKey(store)).toList();
            kube.applier().apply(DatabasePolicy.ofCopies(environment, clients, reachable, cnpg.network()));
        }
        RefusedEntries.report(
                refused,
                entry -> entry instanceof StoreConfig store
                        ? "the egress rule for " + StoreLocation.describe(store)
                        : "databaseFrom[" + peers.indexOf((NetworkSpec.Peer) entry) + "]");
    }

    /** The namespace's ObjectStores, including a restore's source, and the store that the settings ask for. */
    private List<StoreConfig> stores(EnvironmentSettings environment, @Nullable DatabaseSettings database) {

        Stream<StoreConfig> present = kube.caches().in(ObjectStore.class, environment.namespace()).stream()
                .map(store -> Json.as(store.getSpec().getConfiguration(), StoreConfig.class));
        StoreConfig wanted = database == null || database.backup() == null
                ? null
                : database.backup().store();
        return Stream.concat(Stream.ofNullable(wanted), present).toList();
    }
}
