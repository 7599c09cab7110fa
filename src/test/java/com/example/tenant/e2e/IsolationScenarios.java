package com.example.tenant.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.tenant.api.Seal;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Sample;
import com.example.tenant.scenario.Scenario;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The network policies, under a plugin that enforces them. The stand-in has no network to try them on. */
interface IsolationScenarios extends Scenario {
    private boolean connects(String from, String host, int port) {
        // The word shows that the probe ran, so that a failure of exec is not taken for isolation.
        return platform()
                .kubectl()
                .run(
                        "exec",
                        "-n",
                        from,
                        "bench",
                        "--",
                        "bash",
                        "-c",
                        "timeout 4 bash -c \"</dev/tcp/$0/$1\" 2>/dev/null && echo open || echo closed",
                        host,
                        String.valueOf(port))
                .contains("open");
    }

    private boolean enforcesPolicies(String namespace, String host) {
        String policy =
                "---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed, namespace: %s}, spec: {podSelector: {}, policyTypes: [Egress]}}"
                        .formatted(namespace);
        Eventually.holds(() -> assertThat(connects(namespace, host, 9000)).isTrue());
        platform().kubectl().apply(policy);
        try {
            Eventually.within(
                    Duration.ofSeconds(30),
                    () -> assertThat(connects(namespace, host, 9000)).isFalse());
            return true;
        } catch (org.awaitility.core.ConditionTimeoutException stillOpen) {
            return false;
        } finally {
            platform().kubectl().feed(policy, "delete", "-f", "-").orThrow();
        }
    }

    @Test
    default void anIsolatedDatabaseReplicatesBacksUpAndRestoresAndNoOutsiderReachesIt() {
        Sample tenant = sample().withClass("{instances: 2, onExistingArchive: Restore, deletion: {backup: Verified}}")
                .with("{networkPolicy: {egressIsolation: true}, access: [{kind: User, name: dev, role: edit}]}");
        String store = URI.create(platform().bucket(tenant.name).endpoint()).getHost();
        String database = "db-rw." + tenant.namespace() + ".svc";
        try (var outsider = new Workbench(platform().kubectl(), platform().image(), "sleep infinity")) {
            assumeTrue(
                    enforcesPolicies(outsider.namespace, store),
                    "the cluster's network plugin does not enforce NetworkPolicies");
            withRow(tenant);
            Workbench.startPod(
                    platform().kubectl(), tenant.namespace(), platform().image(), "sleep infinity");
            Eventually.holds(() -> assertThat(List.of(
                            connects(tenant.namespace(), database, 5432), connects(outsider.namespace, store, 9000)))
                    .containsOnly(true));
            Eventually.holds(() -> assertThat(connects(tenant.namespace(), store, 9000))
                    .as("an application, to the store")
                    .isFalse());
            Function<String, String> asEditor = spec -> platform()
                    .kubectl()
                    .feed(
                            "---\n{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: own}, spec: "
                                    + spec + "}",
                            "apply",
                            "--as",
                            "dev",
                            "-n",
                            tenant.namespace(),
                            "-f",
                            "-")
                    .output();
            assertThat(asEditor.apply("{podSelector: {}, ingress: [{}]}")).contains("databaseFrom");
            assertThat(asEditor.apply("{podSelector: {matchLabels: {app: bench}}, egress: [{}]}"))
                    .contains("allowTo");
            assertThat(asEditor.apply("{podSelector: {matchLabels: {app: bench}}, ingress: [{}]}"))
                    .contains("created");
            assertThat(connects(outsider.namespace, database, 5432))
                    .as("an outsider, to the database")
                    .isFalse();

            tenant.with(
                            "networkPolicy: {databaseFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}}]}",
                            outsider.namespace)
                    .active();
            Eventually.holds(() -> assertThat(connects(outsider.namespace, database, 5432))
                    .as("a peer in databaseFrom")
                    .isTrue());
            try (var other = new Workbench(platform().kubectl(), platform().image(), "sleep infinity")) {
                Eventually.holds(
                        () -> assertThat(connects(other.namespace, store, 9000)).isTrue());
                assertThat(connects(other.namespace, database, 5432))
                        .as("one that is not")
                        .isFalse();
            }
        }
        assertThat(tenant.delete().awaitGone().newestArchive().seal().basis()).isEqualTo(Seal.Basis.VERIFIED);
        assertThat(tenant.withClass("instances: 1").active().sql(ROWS)).containsExactly("1");
    }
}
