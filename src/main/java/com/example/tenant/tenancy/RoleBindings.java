package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Access;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Component;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Names;
import com.example.tenant.model.Site;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One RoleBinding for each role that someone has. The role is in the name, since {@code roleRef} is immutable. */
public final class RoleBindings {
    private static final String RBAC = "rbac.authorization.k8s.io";

    private RoleBindings() {}

    public static List<RoleBinding> desired(EnvironmentSettings environment, Set<String> allowedRoles) {
        Site site = environment.site();
        Map<String, Set<Subject>> byRole = new TreeMap<>();
        for (Access access : environment.access()) {
            if (allowedRoles.contains(access.role())) {
                byRole.computeIfAbsent(access.role(), role -> new LinkedHashSet<>())
                        .add(subject(access, site));
            }
        }
        return byRole.entrySet().stream()
                .map(entry -> new RoleBindingBuilder()
                        .withMetadata(site.metadata(Names.child("tenant", entry.getKey()), Component.TENANCY))
                        .withNewRoleRef(RBAC, "ClusterRole", entry.getKey())
                        .withSubjects(List.copyOf(entry.getValue()))
                        .build())
                .toList();
    }

    public static List<Finding> refusedRoles(EnvironmentSettings environment, Set<String> allowedRoles) {
        return environment.access().stream()
                .map(Access::role)
                .distinct()
                .filter(role -> !allowedRoles.contains(role))
                .map(role -> Finding.failed(
                        Aspect.ACCESS,
                        "RoleNotAllowed",
                        "the ClusterRole " + role + " is not one that this installation allows: "
                                + String.join(", ", allowedRoles)))
                .toList();
    }

    private static Subject subject(Access access, Site site) {
        return access.kind().equals("ServiceAccount")
                ? new Subject(
                        null, access.kind(), access.name(), requireNonNullElse(access.namespace(), site.namespace()))
                : new Subject(RBAC, access.kind(), access.name(), null);
    }
}
