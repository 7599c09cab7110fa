package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Access;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Reason;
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
        EnvironmentId id = environment.id();
        Map<String, Set<Subject>> byRole = new TreeMap<>();
        for (Access access : environment.access()) {
            if (allowedRoles.contains(access.role())) {
                byRole.computeIfAbsent(access.role(), role -> new LinkedHashSet<>())
                        .add(subject(access, id));
            }
        }
        return byRole.entrySet().stream()
                .map(entry -> new RoleBindingBuilder()
                        .withMetadata(id.metadata(Names.child("tenant", entry.getKey()), Component.TENANCY))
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
                        ConditionType.ACCESS,
                        Reason.ROLE_NOT_ALLOWED,
                        "the ClusterRole " + role + " is not one that this installation allows: "
                                + String.join(", ", allowedRoles)))
                .toList();
    }

    private static Subject subject(Access access, EnvironmentId id) {
        return access.kind().equals("ServiceAccount")
                ? new Subject(
                        null, access.kind(), access.name(), requireNonNullElse(access.namespace(), id.namespace()))
                : new Subject(RBAC, access.kind(), access.name(), null);
    }
}
