package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.NetworkSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sql;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.StoreAddress;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The NetworkPolicy of a database's instances, Jobs and poolers, which all carry its name as a label. */
public final class DatabasePolicy {
    private static final int STATUS_PORT = 8000;

    private static final int POOLER_METRICS_PORT = 9127;
    private static final int HTTP = 80;
    private static final int HTTPS = 443;
    private static final int GKE_METADATA_PORT = 988;
    private static final String LINK_LOCAL = "169.254.0.0/16";
    private static final String EKS_POD_IDENTITY = "fd00:ec2::23/128";

    private DatabasePolicy() {}

    /** {@code importing} is the server that an import reads from, until the import has ended. */
    public static NetworkPolicy desired(
            EnvironmentSettings environment,
            List<EnvironmentSettings> siblings,
            List<StoreConfig> stores,
            RestoreFrom.@Nullable Import importing,
            Installation.Network network) {
        EnvironmentId id = environment.id();
        LabelSelector pods = Peers.labelled(Cnpg.CLUSTER, environment.clusterName());
        List<NetworkPolicyIngressRule> ingress = ingress(
                pods,
                siblings.stream()
                        .filter(sibling -> subscribes(sibling, id))
                        .map(DatabasePolicy::databaseOf)
                        .toList(),
                Optionals.orEmpty(environment.network().databaseFrom()),
                network);
        // The operator reads the metrics for volume usage, and for missing databases, roles and subscriptions.
        ingress.add(Peers.from(List.of(Peers.namespace(network.operatorNamespace())), Cnpg.METRICS_PORT));
        List<NetworkPolicyEgressRule> egress = new ArrayList<>();
        if (Optionals.isTrue(environment.network().egressIsolation())) {
            egress.addAll(requiredEgress(id.namespace(), pods, stores, network));
            siblings.stream()
                    .filter(sibling -> subscribes(environment, sibling.id()))
                    .forEach(sibling -> egress.add(Peers.to(List.of(databaseOf(sibling)), Cnpg.PORT)));
            if (importing != null) {
                egress.add(Peers.to(List.of(), requireNonNullElse(importing.port(), Cnpg.PORT)));
            }
            publishers(environment)
                    .filter(publisher -> publisher.host() != null)
                    .map(publisher -> requireNonNullElse(publisher.port(), Cnpg.PORT))
                    .distinct()
                    .forEach(port -> egress.add(Peers.to(List.of(), port)));
        }
        return Peers.policy(id.metadata(Names.DATABASE_POLICY, Component.TENANCY), pods, ingress, egress);
    }

    /** For all DatabaseCopies of a namespace: ingress from the original's clients, egress only for a restore. */
    public static NetworkPolicy ofCopies(
            EnvironmentSettings environment,
            List<NetworkSpec.Peer> clients,
            List<StoreConfig> stores,
            Installation.Network network) {
        var pods = new LabelSelector(
                List.of(new LabelSelectorRequirement(MetadataKeys.COPY_UID, "Exists", List.of())), Map.of());
        return Peers.policy(
                environment.id().metadata(Names.COPY_POLICY, Component.TENANCY),
                pods,
                environment.hasNetworkPolicies()
                        ? ingress(pods, List.of(), clients, network)
                        : List.of(Peers.from(List.of())),
                requiredEgress(environment.namespace(), pods, stores, network));
    }

    private static List<NetworkPolicyIngressRule> ingress(
            LabelSelector pods,
            List<NetworkPolicyPeer> subscribers,
            List<NetworkSpec.Peer> outsiders,
            Installation.Network network) {
        List<NetworkPolicyPeer> clients = new ArrayList<>(List.of(Peers.ownNamespace()));
        clients.addAll(subscribers);
        clients.addAll(Json.each(outsiders, NetworkPolicyPeer.class));
        List<NetworkPolicyIngressRule> ingress = new ArrayList<>(internal(pods, network));
        ingress.add(Peers.from(clients, Cnpg.PORT));
        List<NetworkPolicyPeer> monitors =
                network.monitoringNamespaces().stream().map(Peers::namespace).toList();
        if (!monitors.isEmpty()) {
            ingress.add(Peers.from(monitors, Cnpg.METRICS_PORT, POOLER_METRICS_PORT));
        }
        return ingress;
    }

    /** For a drill's namespace: ingress only from CNPG, egress only for a restore. */
    public static NetworkPolicy ofDrill(ObjectMeta metadata, List<StoreConfig> stores, Installation.Network network) {
        var all = new LabelSelector();
        return Peers.policy(
                metadata, all, internal(all, network), requiredEgress(metadata.getNamespace(), all, stores, network));
    }

    private static List<NetworkPolicyIngressRule> internal(LabelSelector pods, Installation.Network network) {
        Stream<NetworkPolicyPeer> cnpg = network.cnpg().stream()
                .map(operator -> Peers.podsIn(operator.namespace(), new LabelSelector(List.of(), operator.labels())));
        return List.of(
                Peers.from(Stream.concat(Stream.of(Peers.pods(pods)), cnpg).toList(), Cnpg.PORT, STATUS_PORT));
    }

    /** The API server and outside stores have no address that a policy could name, so they are opened by port. */
    private static List<NetworkPolicyEgressRule> requiredEgress(
            String namespace, LabelSelector pods, List<StoreConfig> stores, Installation.Network network) {
        Set<NetworkPolicyEgressRule> rules = new LinkedHashSet<>();
        rules.add(Peers.to(List.of(Peers.pods(pods)), Cnpg.PORT, STATUS_PORT));
        rules.add(Peers.dns(network));
        rules.add(Peers.to(List.of(), network.apiServerPorts().toArray(Integer[]::new)));
        for (StoreConfig store : stores) {
            var address = new StoreAddress(store.endpointURL(), namespace);
            String serving = address.servingNamespace();
            if (serving != null) {
                // A policy sees the pod's port, which need not be the Service's.
                rules.add(Peers.to(List.of(Peers.namespace(serving))));
            }
            if (serving == null || !requireNonNull(address.host()).contains(".svc")) {
                rules.add(Peers.to(List.of(), address.port()));
            }
            if (Stores.isKeyless(store)) {
                var metadataServices = List.of(Peers.addresses(LINK_LOCAL), Peers.addresses(EKS_POD_IDENTITY));
                rules.add(Peers.to(metadataServices, HTTP, GKE_METADATA_PORT));
                // The cloud's token service.
                rules.add(Peers.to(List.of(), HTTPS));
            }
        }
        return List.copyOf(rules);
    }

    private static NetworkPolicyPeer databaseOf(EnvironmentSettings sibling) {
        return Peers.podsIn(sibling.namespace(), Peers.labelled(Cnpg.CLUSTER, sibling.clusterName()));
    }

    private static boolean subscribes(EnvironmentSettings subscriber, EnvironmentId publisher) {
        return subscriber.hasDatabase()
                && publishers(subscriber)
                        .anyMatch(source -> publisher.environment().equals(source.environment()));
    }

    private static Stream<Sql.Publisher> publishers(EnvironmentSettings environment) {
        return Optionals.orEmpty(environment.postgres().subscriptions()).stream()
                .map(Sql.SubscriptionEntry::source);
    }
}
