package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.NetworkSpec;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The NetworkPolicy of a tenant's applications. */
public final class ApplicationPolicy {
    private ApplicationPolicy() {}

    /** For a namespace whose copies have a policy of their own. */
    public static NetworkPolicy withoutCopies(NetworkPolicy policy) {
        LabelSelector pods = policy.getSpec().getPodSelector();
        pods.setMatchExpressions(Stream.concat(
                        pods.getMatchExpressions().stream(),
                        Stream.of(new LabelSelectorRequirement(MetadataKeys.COPY_UID, "DoesNotExist", List.of())))
                .toList());
        return policy;
    }

    /** Lists the database pods' extra labels in an annotation, so that the guard refuses policies that select them. */
    static NetworkPolicy withDatabaseLabelsAnnotation(
            NetworkPolicy policy, @Nullable DatabaseSettings database, @Nullable Cluster cluster) {
        Set<String> labels = new TreeSet<>();
        Stream.of(
                        database == null ? null : database.overlay().accepted().tree(),
                        cluster == null ? null : cluster.getSpec())
                .forEach(spec -> Json.tree(spec)
                        .at("/inheritedMetadata/labels")
                        .forEachEntry((key, value) -> labels.add(key + "=" + value.asText())));
        if (!labels.isEmpty()) {
            policy.getMetadata().getAnnotations().put(MetadataKeys.DATABASE_LABELS, String.join(",", labels));
        }
        return policy;
    }

    /** Excludes the Cluster's pods, because policies are additive and opening this one must not open the database. */
    public static NetworkPolicy desired(
            EnvironmentSettings environment, @Nullable String cluster, Installation.Network installation) {
        NetworkSpec network = environment.network();
        List<NetworkPolicyIngressRule> ingress = new ArrayList<>();
        if (requireNonNullElse(network.ingressIsolation(), true)) {
            List<NetworkPolicyPeer> peers = new ArrayList<>(List.of(Peers.ownNamespace()));
            Stream.concat(installation.ingressNamespaces().stream(), installation.monitoringNamespaces().stream())
                    .distinct()
                    .map(Peers::namespace)
                    .forEach(peers::add);
            ingress.add(Peers.from(peers));
            ingress.addAll(Json.each(network.allowFrom(), NetworkPolicyIngressRule.class));
        } else {
            ingress.add(Peers.from(List.of()));
        }
        List<NetworkPolicyEgressRule> egress = new ArrayList<>();
        if (Optionals.isTrue(network.egressIsolation())) {
            egress.add(Peers.to(List.of(Peers.ownNamespace())));
            egress.add(Peers.dns(installation));
            egress.addAll(Json.each(network.allowTo(), NetworkPolicyEgressRule.class));
        }
        var pods = new LabelSelector();
        if (cluster != null) {
            pods.setMatchExpressions(List.of(new LabelSelectorRequirement(Cnpg.CLUSTER, "NotIn", List.of(cluster))));
        }
        return Peers.policy(environment.id().metadata(Names.ISOLATION, Component.TENANCY), pods, ingress, egress);
    }
}
