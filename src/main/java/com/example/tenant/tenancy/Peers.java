package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.settings.Installation;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pieces that NetworkPolicies are made of, in the form that the API server stores them. */
public final class Peers {
    private Peers() {}

    public static LabelSelector labelled(String key, String value) {
        return new LabelSelector(List.of(), Map.of(key, value));
    }

    public static NetworkPolicyPeer pods(LabelSelector selector) {
        return new NetworkPolicyPeer(null, null, selector);
    }

    public static NetworkPolicyPeer ownNamespace() {
        return pods(new LabelSelector());
    }

    public static NetworkPolicyPeer namespace(String name) {
        return podsIn(name, null);
    }

    public static NetworkPolicyPeer podsIn(String namespace, @Nullable LabelSelector pods) {
        return new NetworkPolicyPeer(null, labelled("kubernetes.io/metadata.name", namespace), pods);
    }

    public static NetworkPolicyPeer addresses(String cidr) {
        return new NetworkPolicyPeer(new IPBlock(cidr, List.of()), null, null);
    }

    public static NetworkPolicyIngressRule from(List<NetworkPolicyPeer> peers, Integer... ports) {
        return new NetworkPolicyIngressRule(peers, tcp(ports));
    }

    public static NetworkPolicyEgressRule to(List<NetworkPolicyPeer> peers, Integer... ports) {
        return new NetworkPolicyEgressRule(tcp(ports), peers);
    }

    public static NetworkPolicyEgressRule dns(Installation.Network network) {
        List<NetworkPolicyPeer> servers = Stream.concat(
                        Stream.of(namespace(network.dnsNamespace())),
                        network.dnsCidrs().stream().map(Peers::addresses))
                .toList();
        // A policy sees the pod's port, which on OpenShift is 5353.
        return new NetworkPolicyEgressRule(
                List.of(port(53, "UDP"), port(53, "TCP"), port(5353, "UDP"), port(5353, "TCP")), servers);
    }

    private static List<NetworkPolicyPort> tcp(Integer... ports) {
        return Stream.of(ports).map(port -> port(port, "TCP")).toList();
    }

    private static NetworkPolicyPort port(int number, String protocol) {
        return new NetworkPolicyPort(null, new IntOrString(number), protocol);
    }

    /** With no egress rules, egress is left open. */
    public static NetworkPolicy policy(
            ObjectMeta metadata,
            LabelSelector pods,
            List<NetworkPolicyIngressRule> ingress,
            List<NetworkPolicyEgressRule> egress) {
        Stream.concat(
                        ingress.stream().map(NetworkPolicyIngressRule::getPorts),
                        egress.stream().map(NetworkPolicyEgressRule::getPorts))
                .flatMap(List::stream)
                .forEach(port -> port.setProtocol(requireNonNullElse(port.getProtocol(), "TCP")));
        var policy = new NetworkPolicy();
        policy.setMetadata(metadata);
        policy.setSpec(new NetworkPolicySpec(
                egress, ingress, pods, egress.isEmpty() ? List.of("Ingress") : List.of("Ingress", "Egress")));
        return policy;
    }
}
