package com.example.tenant.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Kubectl;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Hashes;

/** Keeps a tenant's verifying drill from starting, by refusing its namespace, so that its backup can be damaged first. */
final class DrillHold implements AutoCloseable {
    private final Kubectl kubectl;
    private final String tenant;
    private final String manifests;

    DrillHold(Kubectl kubectl, Sample sample) {
        this.kubectl = kubectl;
        this.tenant = sample.name;
        String prefix = "verify-" + Hashes.of(sample.clusterUid());
        this.manifests = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: hold-%1$s}
            spec:
              matchConstraints:
                resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [namespaces]}]
              validations: [{expression: "!object.metadata.?annotations[?'%2$s'].orValue('').startsWith('%3$s')"}]
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: hold-%1$s}
            spec: {policyName: hold-%1$s, validationActions: [Deny]}
            """.formatted(tenant, MetadataKeys.DRILL, prefix);
        kubectl.apply(manifests);
        String probe = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s, annotations: {%s: %1$s}}}"
                .formatted(prefix, MetadataKeys.DRILL);
        Eventually.holds(() -> assertThat(kubectl.feed(probe, "create", "--dry-run=server", "-f", "-")
                        .output())
                .contains("hold-" + tenant));
    }

    /** Returns the ID of the backup that the drill is to restore. */
    String awaitDrill() {
        return Eventually.present(() -> kubectl.run(
                "get", "restoredrills", "-l", "tenant-id=" + tenant, "-o", "jsonpath={.items[0].spec.backupID}"));
    }

    @Override
    public void close() {
        kubectl.feed(manifests, "delete", "-f", "-").orThrow();
    }
}
