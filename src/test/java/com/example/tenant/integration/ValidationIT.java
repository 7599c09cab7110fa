package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the API server refuses at apply, and what it says. */
class ValidationIT {
    private final Rig rig = Rig.shared();
    private final Sample tenant = Sample.on(rig).with("postgres: {className: absent}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        namespacePrefix: Acme_Corp | lower-case letters
        namespacePrefix: a-prefix-that-is-too-long | 20
        environments: [{name: Prod}] | such as staging
        environments: [{name: a}, {name: a}] | duplicate entries
        environments: [] | at least 1
        deletion: {gracePeriod: 1 day} | such as 0s, 90m or 24h
        deletion: {maxBackupAge: 0s} | above zero
        deletion: {backup: None} | "Final"
        resourceQuota: {hard: {pods: many}} | should match
        postgres: {clusterName: 1db} | starting with a letter
        postgres: {imageName: a, imageCatalogRef: {kind: ImageCatalog, name: b, major: 17}} | not both
        postgres: {restoreFrom: {empty: true}} | under environments[].postgres
        postgres: {databases: [{name: template1}]} | reserved
        postgres: {databases: [{name: a}, {name: a}]} | duplicate entries
        postgres: {databases: [{name: "a'; drop"}]} | should match
        postgres: {databases: [{name: a, owner: pg_monitor}]} | reserved
        postgres: {roles: [{name: streaming_replica}]} | reserved
        postgres: {roles: [{name: a}, {name: a}]} | duplicate entries
        postgres: {roles: [{name: a, inRoles: [postgres]}]} | amounts to a superuser
        postgres: {backup: {retentionPolicy: 1y}} | such as 30d
        postgres: {backup: {objectStore: {destinationPath: 's3://b', endpointURL: 'http://key:secret@s3'}}} | without credentials
        postgres: {backup: {retentionPolicy: 30 days}}         | such as 30d
            postgres: {parameters: {shared_preload_libraries: x}}  | CloudNativePG sets shared_preload_libraries
            postgres: {roles: [{name: r, connectionLimit: 9999999999}]} | 2147483647
            networkPolicy: {allowFrom: [{from: [{ipBlock: {cidr: 10.0.0.1}}]}]} | such as 10.0.0.1/32
            resourceQuota: {hard: {cpus: 2}}                       | such as requests.cpu
            namespacePrefix: a-prefix-of-21-letter                 | write at most 20
            postgres: {vertical: Recreate} | "Recommend"
        environments: [{name: a, postgres: {clusterName: b}}] | for the whole Tenant
        environments: [{name: a, postgres: {restoreFrom: {archive: b, empty: true}}}] | exactly one of
        environments: [{name: a, postgres: {restoreFrom: {archive: b, targetTime: yesterday}}}] | with its zone
        environments: [{name: a, postgres: {restoreFrom: {empty: true, import: {host: h, user: u, password: {name: a, key: b}}}}}] | exactly one of
        environments: [{name: a, postgres: {restoreFrom: {targetTime: '2026-03-01T00:00:00Z', import: {host: h, user: u, password: {name: a, key: b}}}}}] | leave targetTime out
        environments: [{name: a, postgres: {restoreFrom: {folder: {serverName: ../other, objectStore: {destinationPath: 's3://b'}}}}}] | should match
        environments: [{name: a, namespace: kube-system}] | cannot be a tenant's
        environments: [{name: a, namespace: shop}, {name: b, namespace: shop}] | the same namespace
        {namespacePrefix: x, environments: [{name: a, namespace: x-b}, {name: b}]} | the same namespace
        environments: [{name: a, namespace: shop, ephemeral: true}] | can adopt nothing
        postgres: {adopt: {name: pg, uid: 00000000-0000-0000-0000-000000000000}} | under environments[].postgres
        postgres: {databases: [{name: a, owner: streaming_replica}]} | this role name is reserved
        postgres: {backup: {sidecarEnv: [{name: AWS_ENDPOINT_URL, value: 'http://elsewhere'}]}} | write that in objectStore
        access: [{kind: Group, name: 'system:authenticated', role: view}] | beyond one tenant
        access: [{kind: Group, name: 'system:serviceaccounts', role: view}] | beyond one tenant
        access: [{kind: User, name: a, role: cluster-admin}] | cannot hand out cluster-admin
        access: [{kind: User, name: a, namespace: b, role: view}] | only a ServiceAccount
        adminUsers: ['system:anonymous'] | cannot be given access
        autoscaling: [{target: {kind: DaemonSet, name: a}, maxReplicas: 3}] | one pod a node
        autoscaling: [{target: {kind: Cluster, name: db}, maxReplicas: 3}] | postgres.instances
        autoscaling: [{target: {kind: Deployment, name: a}, maxReplicas: 1}] | above maxReplicas
        autoscaling: [{target: {kind: Deployment, name: a}}] | maxReplicas, vertical or both
        autoscaling: [{target: {kind: Deployment, name: a}, maxReplicas: 3}, {target: {kind: Deployment, name: a}, vertical: Initial}] | listed twice
        autoscaling: [{target: {kind: Deployment, name: a}, maxReplicas: 3, vertical: Recreate}] | fights an HPA
        """)
    void badInputIsRefusedWithAdvice(String spec, String advice) {
        assertThatThrownBy(() -> tenant.with(spec).applyTenant())
                .satisfies(refusal -> assertThat(Messages.cause(refusal)).contains(advice));
    }

    @Test
    void aLongNameIsRefused() {
        assertThat(rig.kubectl()
                        .feed(
                                "---\n{apiVersion: tenant.example.com/v1, kind: Tenant, metadata: {name: %s}, spec: {displayName: a, namespacePrefix: a}}"
                                        .formatted("a".repeat(64)),
                                "apply",
                                "-f",
                                "-")
                        .output())
                .contains("at most 63 characters");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        labels: {} | namespacePrefix: other | namespacePrefix is immutable
        labels: {} | postgres: {clusterName: other} | clusterName is immutable
        postgres: {clusterName: pg} | postgres: {clusterName: null} | clusterName is immutable
        labels: {} | environments: [{name: default, ephemeral: true}] | ephemeral is immutable
        environments: [{name: a, ephemeral: true}] | environments: [{name: a}] | ephemeral is immutable
        {deletion: {protected: true}, environments: [{name: a}]} | environments: null | cannot be dropped
        environments: [{name: a, deletion: {protected: true}}, {name: b}] | environments: [{name: b}] | cannot be dropped
        deletion: {protected: true} | {deletion: null, postgres: {enabled: false}} | cannot be disabled
        """)
    void aForbiddenChangeIsRefused(String first, String then, String advice) {
        tenant.with(first).applyTenant();
        assertThatThrownBy(() -> tenant.with(then).applyTenant())
                .satisfies(refusal -> assertThat(Messages.cause(refusal)).contains(advice));
    }

    @Test
    void everyExampleAndEveryManifestInTheDocsIsAccepted() throws IOException {
        List<String> manifests = new ArrayList<>();
        try (Stream<Path> files = Stream.of(
                        Files.list(Path.of("examples")),
                        Files.walk(Path.of("docs")).filter(Files::isRegularFile),
                        Stream.of(Path.of("README.md")))
                .flatMap(paths -> paths)) {
            for (Path file : files.toList()) {
                String text = Files.readString(file);
                (file.toString().endsWith(".yaml")
                                ? Stream.of(text)
                                : Pattern.compile("(?s)```yaml\n(.*?)```")
                                        .matcher(text)
                                        .results()
                                        .map(block -> block.group(1)))
                        .forEach(manifests::add);
            }
        }
        assertThat(manifests).hasSizeGreaterThan(10);
        for (String manifest : manifests) {
            // A snippet that starts at spec is part of a Tenant.
            String whole = manifest.startsWith("spec:")
                    ? Json.merge(
                                    Sample.yaml(
                                            "{apiVersion: tenant.example.com/v1, kind: Tenant, metadata: {name: snippet}, spec: {displayName: a, namespacePrefix: a}}"),
                                    Sample.yaml(manifest))
                            .toString()
                    : manifest;
            assertThat(rig.kubectl().feed(whole, "apply", "--dry-run=server", "-f", "-"))
                    .as(manifest)
                    .extracting(Programs.Result::status)
                    .isEqualTo(0);
        }
    }
}
