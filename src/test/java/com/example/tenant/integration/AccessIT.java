package com.example.tenant.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Asks the API server what each kind of subject may do. */
class AccessIT {
    private static Sample own;
    private static Sample other;

    private final Rig rig = Rig.shared();

    @BeforeAll
    static void provision() {
        own = Sample.on(Rig.shared())
                .with(
                        "{adminUsers: ['oidc:lead@example.com'], access: [{kind: Group, name: editors, role: edit}, {kind: User, name: viewer, role: view}, {kind: ServiceAccount, name: deployer, namespace: ci, role: edit}]}")
                .active();
        other = Sample.on(Rig.shared()).active();
        Sample.on(Rig.shared()).with("adminUsers: [neighbour]").active();
    }

    private boolean allowed(String user, String verb, String resource, String namespace) {
        String[] parts = (resource + "/").split("/", -1);
        String[] named = (parts[0] + ".").split("\\.", 2);
        return rig.admin()
                .resource(new SubjectAccessReviewBuilder()
                        .withNewSpec()
                        .withUser(user)
                        .withGroups(user.equals("editor") ? List.of("editors") : List.of())
                        .withNewResourceAttributes()
                        .withNamespace(namespace)
                        .withVerb(verb)
                        .withResource(named[0])
                        .withGroup(named[1].replaceAll("\\.$", ""))
                        .withSubresource(parts[1])
                        .endResourceAttributes()
                        .endSpec()
                        .build())
                .create()
                .getStatus()
                .getAllowed();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        list, clusters.postgresql.cnpg.io, true, true, true
        list, backups.postgresql.cnpg.io, true, true, true
        list, scheduledbackups.postgresql.cnpg.io, true, true, true
        list, poolers.postgresql.cnpg.io, true, true, true
        list, databases.postgresql.cnpg.io, true, true, true
        list, databaseroles.postgresql.cnpg.io, true, true, true
        list, publications.postgresql.cnpg.io, true, true, true
        list, subscriptions.postgresql.cnpg.io, true, true, true
        create, backups.postgresql.cnpg.io, true, false, false
        list, tenantdatabases.tenant.example.com, true, true, true
            create, tenantdatabases.tenant.example.com, false, false, false
            patch, tenantdatabases.tenant.example.com, false, false, false
            update, tenantdatabases.tenant.example.com, false, false, false
            delete, tenantdatabases.tenant.example.com, false, false, false
            list, databasecopies.tenant.example.com, true, true, true
            create, databasecopies.tenant.example.com, true, false, false
            patch, databasecopies.tenant.example.com, true, false, false
            delete, databasecopies.tenant.example.com, true, false, false
            patch, databasecopies.tenant.example.com/status, false, false, false
            update, databasecopies.tenant.example.com/status, false, false, false
            get, tenantarchives.tenant.example.com, false, false, false
            create, deployments.apps, true, true, false
        get, secrets, true, true, false
        create, rolebindings.rbac.authorization.k8s.io, true, false, false
        patch, clusters.postgresql.cnpg.io, false, false, false
        delete, clusters.postgresql.cnpg.io, false, false, false
        patch, backups.postgresql.cnpg.io/status, false, false, false
        delete, backups.postgresql.cnpg.io, false, false, false
        patch, resourcequotas, false, false, false
        patch, namespaces, false, false, false
        patch, tenants.tenant.example.com, false, false, false
        """)
    void eachSubjectHasItsRoleAtHomeAndNothingElsewhere(
            String verb, String resource, boolean admin, boolean edit, boolean view) {
        Map.of(
                        "oidc:lead@example.com",
                        admin,
                        "editor",
                        edit,
                        "system:serviceaccount:ci:deployer",
                        edit,
                        "viewer",
                        view,
                        "neighbour",
                        false,
                        "stranger",
                        false)
                .forEach((user, expected) -> {
                    assertThat(allowed(user, verb, resource, own.namespace()))
                            .as("%s at home", user)
                            .isEqualTo(expected);
                    assertThat(allowed(user, verb, resource, other.namespace()))
                            .as("%s elsewhere", user)
                            .isFalse();
                });
    }

    @Test
    void aChangedRoleOrARemovedSubjectTakesEffect() {
        Sample tenant = Sample.on(rig)
                .with(
                        "{postgres: {enabled: false}, access: [{kind: User, name: a, role: edit}, {kind: User, name: b, role: edit}]}")
                .active();
        Eventually.holds(() ->
                assertThat(allowed("b", "get", "secrets", tenant.namespace())).isTrue());

        assertThat(tenant.with(
                                "access: [{kind: User, name: a, role: view}, {kind: User, name: b, role: 'system:node'}]")
                        .apply()
                        .await("RBACReady", "RoleNotAllowed"))
                .contains("admin, edit, view");

        Eventually.holds(() -> assertThat(List.of(
                        allowed("a", "get", "pods", tenant.namespace()),
                        allowed("a", "get", "secrets", tenant.namespace()),
                        allowed("b", "get", "pods", tenant.namespace())))
                .containsExactly(true, false, false));
    }

    @Test
    void theOperatorItselfCannotBindOtherRoles() {
        assertThat(rig.asOperator()
                        .attempt(
                                "create",
                                "rolebinding",
                                "root",
                                "-n",
                                own.namespace(),
                                "--clusterrole=cluster-admin",
                                "--user=a")
                        .output())
                .contains("attempting to grant RBAC permissions not currently held");
        assertThat(rig.admin()
                        .rbac()
                        .clusterRoles()
                        .withName("tenant-operator")
                        .get()
                        .getRules()
                        .toString())
                .doesNotContain("*");
    }
}
