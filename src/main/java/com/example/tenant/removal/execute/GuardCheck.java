package com.example.tenant.removal.execute;

import com.example.tenant.k8s.Kube;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import java.util.List;
import java.util.stream.Stream;

/** Reports when the admission policies that prevent bypassing the gate are not enforced. */
public record GuardCheck(Kube kube) {
    /** The policies of deploy/helm/tenant-operator/templates/guard.yaml. */
    private static final List<String> GUARD = Stream.of(
                    "namespaces",
                    "databases",
                    "volumes",
                    "retained-volumes",
                    "retained-secrets",
                    "archives",
                    "erasure",
                    "operations",
                    "crds",
                    "tenants")
            .map(name -> "tenant-guard-" + name)
            .toList();

    public void run(ReconcileContext context) {
        List<String> missing = GUARD.stream()
                .filter(name -> {
                    ValidatingAdmissionPolicyBinding binding =
                            kube.caches().get(ValidatingAdmissionPolicyBinding.class, name);
                    return binding == null
                            || !binding.getSpec().getValidationActions().contains("Deny")
                            || !kube.caches().contains(ValidatingAdmissionPolicy.class, null, name);
                })
                .toList();
        if (!missing.isEmpty()) {
            context.report()
                    .add(Finding.failed(
                            ConditionType.GUARD,
                            Reason.GUARD_MISSING,
                            "data can be deleted without a final backup, because these admission policies are not in force: "
                                    + String.join(", ", missing) + "; install the chart with guard.enabled"));
        }
    }
}
