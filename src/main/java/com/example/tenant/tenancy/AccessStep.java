package com.example.tenant.tenancy;

import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.RefusedEntries;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies an environment's RoleBindings. Revoking access is a separate step, so that no other failure blocks it. */
@Shell
public record AccessStep(Kube kube, Set<String> allowedRoles) {
    /** Removes the subjects that the settings no longer name, and grants nothing. */
    public void revoke(ReconcileContext context, EnvironmentSettings environment) {
        String namespace = environment.namespace();
        Namespace home = kube.caches().get(Namespace.class, namespace);
        if (home == null || home.isMarkedForDeletion() || !context.name().equals(MetadataKeys.owner(home))) {
            return;
        }
        List<RoleBinding> wanted = RoleBindings.desired(environment, allowedRoles);
        for (RoleBinding stored : kube.caches().in(RoleBinding.class, namespace)) {
            if (Component.TENANCY.has(stored) && !stored.isMarkedForDeletion()) {
                context.attempt(ConditionType.ACCESS, namespace, () -> removeUnwantedSubjects(stored, wanted));
            }
        }
    }

    private void removeUnwantedSubjects(RoleBinding stored, List<RoleBinding> wanted) {
        String name = stored.getMetadata().getName();
        RoleBinding binding = wanted.stream()
                .filter(other -> other.getMetadata().getName().equals(name))
                .findFirst()
                .orElse(null);
        List<Subject> kept = new ArrayList<>(binding == null ? List.of() : binding.getSubjects());
        kept.retainAll(stored.getSubjects());
        if (binding == null || kept.isEmpty()) {
            kube.remover().discard(stored);
        } else if (kept.size() < stored.getSubjects().size()) {
            kube.applier().update(withSubjects(binding, kept), stored);
        }
    }

    public void grant(ReconcileContext context, EnvironmentSettings environment) {
        String namespace = environment.namespace();
        for (RoleBinding binding : RoleBindings.desired(environment, allowedRoles)) {
            context.attempt(ConditionType.ACCESS, namespace, () -> {
                Map<Subject, String> refused = kube.applier()
                        .applyAccepted(binding.getSubjects(), subjects -> withSubjects(binding, subjects), this::write);
                RefusedEntries.report(refused, subject -> "the " + subject.getKind() + " " + subject.getName());
            });
        }
        context.add(namespace, RoleBindings.refusedRoles(environment, allowedRoles));
    }

    /** Skips a binding without subjects. A binding that was just deleted can still be in the cache. */
    private void write(RoleBinding binding) {
        try {
            if (!binding.getSubjects().isEmpty()) {
                kube.applier().apply(binding);
            }
        } catch (KubernetesClientException e) {
            if (!Clients.isNotFound(e)) {
                throw e;
            }
            kube.applier().createOr(binding, namesake -> kube.applier().update(binding, namesake));
        }
    }

    private static RoleBinding withSubjects(RoleBinding binding, List<Subject> subjects) {
        return new RoleBindingBuilder(binding).withSubjects(subjects).build();
    }
}
