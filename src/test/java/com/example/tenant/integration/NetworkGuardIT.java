package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user with the role edit can do to a namespace's isolation. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NetworkGuardIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig);

    @BeforeAll
    void start() {
        tenant.withClass("clusterOverlay: {inheritedMetadata: {labels: {team: shop}}}")
                .with("{access: [{kind: User, name: dev, role: edit}], networkPolicy: {egressIsolation: true}}")
                .active();
        Eventually.holds(
                () -> assertThat(applying("{podSelector: {}, ingress: [{}]}")).contains("denied"));
    }

    private String asEditor(String input, String... arguments) {
        return rig.kubectl()
                .feed(
                        input,
                        Stream.concat(
                                        Stream.of(arguments),
                                        Stream.of("--as", "dev", "-n", tenant.namespace(), "--dry-run=server"))
                                .toArray(String[]::new))
                .output();
    }

    private String applying(String spec) {
        return asEditor(
                "---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: own}, spec: " + spec
                        + "}",
                "create",
                "-f",
                "-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {podSelector: {}, ingress: [{}]}                                                                          | databaseFrom
            {podSelector: {matchLabels: {cnpg.io/cluster: db}}, ingress: [{from: [{namespaceSelector: {}}]}]}         | databaseFrom
            {podSelector: {matchLabels: {app.kubernetes.io/name: postgresql}}, ingress: [{ports: [{port: 5432}]}]}    | databaseFrom
            {podSelector: {matchLabels: {team: shop}}, ingress: [{from: [{ipBlock: {cidr: 0.0.0.0/0}}]}]}             | databaseFrom
            {podSelector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}, ingress: [{}]}            | databaseFrom
            {podSelector: {}, egress: [{}]}                                                                           | databaseFrom
            {podSelector: {matchLabels: {app: web}}, egress: [{}]}                                                    | allowTo
            {podSelector: {matchLabels: {app: web}}, egress: [{to: [{namespaceSelector: {}}], ports: [{port: 53}]}]}  | allowTo
            {podSelector: {}, policyTypes: [Ingress, Egress]}                                                         | created
            {podSelector: {}, ingress: [{from: [{podSelector: {}}]}], egress: [{to: [{podSelector: {}}]}]}            | created
            {podSelector: {matchLabels: {app: web}}, ingress: [{ports: [{port: 80}]}]}                                | created
            {podSelector: {matchExpressions: [{key: cnpg.io/cluster, operator: DoesNotExist}]}, ingress: [{}]}        | created
            {podSelector: {matchExpressions: [{key: app, operator: In, values: [a, b]}]}, ingress: [{}]}              | created
            {podSelector: {}, egress: [{to: [{namespaceSelector: {}, podSelector: {matchLabels: {k8s-app: kube-dns}}}], ports: [{port: 53}]}]} | created
            """)
    void aPolicyThatWidensIsRefusedWithWhatToWrite(String spec, String answer) {
        assertThat(applying(spec)).contains(answer);
    }

    @Test
    void thePlatformsPoliciesAndTheLabelsThatTheyGoByStay() {
        assertThat(asEditor("", "delete", "networkpolicy", "tenant-database")).contains("is the platform's");
        assertThat(asEditor("", "label", "networkpolicy", "tenant-isolation", "managed-by-"))
                .contains("is the platform's");
        assertThat(asEditor("", "label", "pod", "db-1", "app=web")).contains("only the platform");
    }
}
