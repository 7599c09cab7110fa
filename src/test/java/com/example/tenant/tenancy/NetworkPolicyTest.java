package com.example.tenant.tenancy;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.k8s.Selectors;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Specs;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.Installation;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Evaluates the generated policies by Kubernetes' rules, over sources, destinations and ports. */
class NetworkPolicyTest {
    private record End(String namespace, Map<String, String> labels) {}

    private static End end(String name) {
        String[] parts = name.split("/");
        return new End(
                parts[0],
                switch (parts.length == 1 ? "" : parts[1]) {
                    case "db" -> Map.of(Cnpg.CLUSTER, "db", Cnpg.POD_ROLE, "instance");
                    case "job" -> Map.of(Cnpg.CLUSTER, "db", Cnpg.JOB_ROLE, "join");
                    case "pooler" -> Map.of(Cnpg.CLUSTER, "db", "cnpg.io/poolerName", "db-pooler");
                    case "copy" -> Map.of(Cnpg.CLUSTER, "copy-1", MetadataKeys.COPY_UID, "1");
                    case "cnpg" -> Map.of("app.kubernetes.io/name", "cloudnative-pg");
                    default -> Map.of();
                });
    }

    private static List<NetworkPolicy> policies(String network) {
        Installation.Network installation = Installation.from(
                        Map.of("INGRESS_NAMESPACES", "gateway", "MONITORING_NAMESPACES", "monitoring"))
                .network();
        List<EnvironmentSettings> all = EnvironmentSettings.of(
                Specs.tenant(
                        "networkPolicy: {" + network
                                + "}, environments: [{name: a}, {name: b, postgres: {subscriptions: [{source: {environment: a}}]}}, {name: c}]"));
        List<StoreConfig> stores =
                List.of(Specs.database(Specs.STORE, "").backup().store());
        return all.stream()
                .flatMap(environment -> Stream.of(
                        ApplicationPolicy.withoutCopies(ApplicationPolicy.desired(environment, "db", installation)),
                        DatabasePolicy.ofCopies(environment, List.of(), stores, installation),
                        DatabasePolicy.desired(environment, all, stores, null, installation)))
                .toList();
    }

    private static boolean lets(List<NetworkPolicy> policies, String direction, End own, End other, int port) {
        List<NetworkPolicySpec> selecting = policies.stream()
                .filter(policy -> policy.getMetadata().getNamespace().equals(own.namespace()))
                .map(NetworkPolicy::getSpec)
                .filter(spec -> spec.getPolicyTypes().contains(direction)
                        && Selectors.match(spec.getPodSelector(), own.labels()))
                .toList();
        return selecting.isEmpty()
                || selecting.stream()
                        .flatMap(spec -> direction.equals("Ingress")
                                ? spec.getIngress().stream().map(rule -> Map.entry(rule.getFrom(), rule.getPorts()))
                                : spec.getEgress().stream().map(rule -> Map.entry(rule.getTo(), rule.getPorts())))
                        .anyMatch(rule -> (rule.getKey().isEmpty()
                                        || rule.getKey().stream().anyMatch(peer -> matches(peer, own, other)))
                                && (rule.getValue().isEmpty()
                                        || rule.getValue().stream()
                                                .anyMatch(open -> open.getPort().getIntVal() == port)));
    }

    private static boolean matches(NetworkPolicyPeer peer, End own, End other) {
        if (peer.getIpBlock() != null || other.namespace().equals("outside")) {
            return false;
        }
        boolean namespace = peer.getNamespaceSelector() == null
                ? other.namespace().equals(own.namespace())
                : Selectors.match(
                        peer.getNamespaceSelector(), Map.of("kubernetes.io/metadata.name", other.namespace()));
        return namespace && (peer.getPodSelector() == null || Selectors.match(peer.getPodSelector(), other.labels()));
    }

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
        from, to, port, default, open, isolated
        acme-a/app, acme-a/app, 8080, true, true, true
        acme-b/app, acme-a/app, 8080, false, true, false
        rival/app, acme-a/app, 8080, false, true, false
        gateway/app, acme-a/app, 8080, true, true, true
        monitoring/app, acme-a/app, 9090, true, true, true
        partner/app, acme-a/app, 8080, false, true, true
        partner/app, acme-a/app, 22, false, true, false
        acme-a/app, acme-a/db, 5432, true, true, true
        acme-a/app, acme-a/pooler, 5432, true, true, true
        acme-a/app, acme-a/db, 8000, false, false, false
            acme-a/app, acme-a/copy, 5432, true, true, true
            rival/app, acme-a/copy, 5432, false, false, false
            gateway/app, acme-a/copy, 5432, false, false, false
            partner/app, acme-a/copy, 8080, false, false, false
            acme-b/db, acme-a/copy, 5432, false, false, false
            acme-b/copy, acme-a/db, 5432, false, false, false
            cnpg-system/cnpg, acme-a/copy, 8000, true, true, true
        rival/app, acme-a/db, 5432, false, false, false
        rival/db, acme-a/pooler, 5432, false, false, false
        rival/cnpg, acme-a/db, 8000, false, false, false
        partner/app, acme-a/db, 5432, false, false, false
        gateway/app, acme-a/db, 5432, false, false, false
        monitoring/app, acme-a/db, 9187, true, true, true
        monitoring/app, acme-a/pooler, 9127, true, true, true
        monitoring/app, acme-a/db, 5432, false, false, false
        cnpg-system/cnpg, acme-a/db, 8000, true, true, true
        cnpg-system/cnpg, acme-a/db, 5432, true, true, true
        acme-a/db, acme-a/db, 8000, true, true, true
        acme-a/job, acme-a/db, 5432, true, true, true
        acme-a/pooler, acme-a/db, 5432, true, true, true
        acme-b/db, acme-a/db, 5432, true, true, true
        acme-b/app, acme-a/db, 5432, false, false, false
        acme-c/db, acme-a/db, 5432, false, false, false
        acme-a/db, acme-b/db, 5432, false, false, false
        acme-a/app, kube-system/dns, 53, true, true, true
        acme-a/db,        kube-system/dns, 5353, true,    true,  true
            acme-a/job, kube-system/dns, 53, true, true, true
        acme-a/pooler, outside, 6443, true, true, true
        acme-a/db, storage/s3, 9000, true, true, true
        acme-a/job, storage/s3, 8333, true, true, true
        acme-a/db, outside, 25, true, true, false
        acme-a/app, outside, 443, true, true, false
        acme-a/app, storage/s3, 9000, true, true, false
        acme-a/app, partner/app, 443, true, true, true
        """)
    void trafficIsAllowedOrDenied(String from, String to, int port, boolean byDefault, boolean open, boolean isolated) {
        String partner = "[{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: partner}}}]";
        assertThat(Stream.of(
                                "",
                                "ingressIsolation: false",
                                "egressIsolation: true, allowFrom: [{from: " + partner
                                        + ", ports: [{port: 8080}]}], allowTo: [{to: " + partner + "}]")
                        .map(NetworkPolicyTest::policies)
                        .map(policies -> lets(policies, "Egress", end(from), end(to), port)
                                && lets(policies, "Ingress", end(to), end(from), port)))
                .containsExactly(byDefault, open, isolated);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    s3Credentials: {inheritFromIAMRole: true, region: {name: a, key: b}}                 | true
    s3Credentials: {inheritFromIAMRole: true}, endpointCA: {name: a, key: b}             | true
    azureCredentials: {inheritFromAzureAD: true, storageAccount: {name: a, key: b}}      | true
    azureCredentials: {useDefaultAzureCredentials: true, storageAccount: {name: a, key: b}} | true
    googleCredentials: {gkeEnvironment: true}                                            | true
    s3Credentials: {accessKeyId: {name: a, key: b}, secretAccessKey: {name: a, key: c}}  | false
    """)
    void onlyKeylessCredentialsOpenTheWayToTheNodesIdentityService(String credentials, boolean open) {
        NetworkPolicy drill = DatabasePolicy.ofDrill(
                new ObjectMetaBuilder().withNamespace("drill").build(),
                List.of(Specs.of(StoreConfig.class, "{destinationPath: 's3://b', " + credentials + "}")),
                Installation.from(Map.of()).network());
        assertThat(drill.getSpec().getEgress().stream()
                        .filter(rule -> rule.getTo().contains(Peers.addresses("169.254.0.0/16")))
                        .flatMap(rule -> rule.getPorts().stream())
                        .map(port -> port.getPort().getIntVal()))
                .isEqualTo(open ? List.of(80, 988) : List.of());
    }
}
