package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.DatabaseRoleSpec;
import io.cnpg.postgresql.v1.clusterspec.managed.Roles;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The roles of a database, as DatabaseRoles or, before CNPG 1.30, as entries of the Cluster. */
public final class DatabaseRoles {
    private DatabaseRoles() {}

    public static List<DatabaseRole> desired(DatabaseSettings settings, List<Roles> entries) {
        return entries.stream()
                .map(entry -> {
                    var role = new DatabaseRole();
                    role.setMetadata(settings.id()
                            .metadata(Names.child(settings.clusterName(), entry.getName()), Component.DATABASE));
                    role.setSpec(Json.as(entry, DatabaseRoleSpec.class));
                    role.getSpec().setCluster(new LocalObjectReference(settings.clusterName()));
                    role.getSpec().setDatabaseRoleReclaimPolicy(Cnpg.RETAIN);
                    return role;
                })
                .toList();
    }

    /**
     * CNPG creates the first database's owner and sets its password, so it needs an entry only for other attributes.
     *
     * @param locked roles that lose their login, unless the settings declare them
     * @param ownerManaged whether the owner has had an entry, and so needs one that resets those attributes
     */
    public static List<Roles> entries(
            DatabaseSettings settings, ArchiveSpec.Held first, List<Sql.RoleEntry> locked, boolean ownerManaged) {
        ObjectNode plainOwner = Json.object().put("name", first.owner()).put("login", true);
        Set<String> declared =
                settings.roles().stream().map(Sql.RoleEntry::name).collect(Collectors.toSet());
        Stream<Roles> withoutLogin = locked.stream()
                .filter(entry ->
                        !declared.contains(entry.name()) && !entry.name().equals(first.owner()))
                .map(entry -> Json.as(attributes(entry).put("login", false).put("disablePassword", true), Roles.class));
        Stream<Roles> own = settings.roles().stream()
                .filter(entry -> !entry.name().equals(Sql.SUPERUSER)
                        && (ownerManaged || !attributes(entry).equals(plainOwner)))
                .map(entry -> {
                    Roles role = Json.as(attributes(entry), Roles.class);
                    role.setLogin(Optionals.isTrue(entry.login()));
                    if (role.getLogin()) {
                        role.setPasswordSecret(
                                new LocalObjectReference(Names.roleSecret(settings.clusterName(), entry.name())));
                    }
                    return role;
                });
        return Stream.concat(own, withoutLogin).toList();
    }

    /** Whether the operator wrote the role into spec.managed.roles. An adopted Cluster's own entries are ignored. */
    static boolean isInline(Cluster running, String role) {
        return ResourceDiff.appliedKeys(running, MetadataKeys.APPLIED, "/spec/managed")
                        .contains("roles")
                && Json.tree(running.getSpec())
                        .at("/managed/roles")
                        .findValuesAsText("name")
                        .contains(role);
    }

    private static ObjectNode attributes(Sql.RoleEntry entry) {
        return Json.tree(entry).without("passwordSecret");
    }
}
