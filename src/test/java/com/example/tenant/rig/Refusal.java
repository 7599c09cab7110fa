package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

/** An admission policy that refuses some writes in one namespace, as a cluster's own policies may. */
public final class Refusal implements AutoCloseable {
    public static final String MESSAGE = "the platform does not allow this";
    private final Kubectl kubectl;
    private final String manifests;

    /** Returns once it is in force. The condition is CEL, and is true for what is refused. */
    public Refusal(Kubectl kubectl, String namespace, String resource, String condition) {
        this.kubectl = kubectl;
        String name = namespace + "-" + resource;
        manifests = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: %1$s}
            spec:
              matchConstraints:
                resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [%2$s, configmaps]}]
              matchConditions:
                - {name: own, expression: "request.name == '%1$s' || (request.resource.resource == '%2$s' && '%3$s' in [request.?namespace.orValue(''), request.name])"}
              validations: [{expression: "request.name != '%1$s' && !(%4$s)", message: %5$s}]
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: %1$s}
            spec: {policyName: %1$s, validationActions: [Deny]}
            """.formatted(name, resource, namespace, condition, MESSAGE);
        kubectl.apply(manifests);
        Eventually.holds(
                () -> assertThat(kubectl.attempt("create", "configmap", name, "-n", "default", "--dry-run=server")
                                .output())
                        .contains(MESSAGE));
    }

    @Override
    public void close() {
        kubectl.feed(manifests, "delete", "-f", "-").orThrow();
    }
}
