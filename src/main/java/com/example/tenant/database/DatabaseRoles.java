package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.settings.Component;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Names;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.DatabaseRoleSpec;
import io.cnpg.postgresql.v1.clusterspec.managed.Roles;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;

/** The roles of a database, as DatabaseRoles or, before CNPG 1.30, as entries of the Cluster. */
public final class DatabaseRoles {
    private DatabaseRoles() {}

    public static List<DatabaseRole> desired(DatabaseSettings settings, ArchiveSpec.Held first) {
        return inline(settings, first).stream()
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

    /** CNPG itself creates the first database's owner and keeps its password, so it needs an entry only for more. */
    static List<Roles> inline(DatabaseSettings settings, ArchiveSpec.Held first) {
        ObjectNode plainOwner = Json.object().put("name", first.owner()).put("login", true);
        return settings.roles().stream()
                .filter(entry -> !attributes(entry).equals(plainOwner))
                .map(entry -> {
                    Roles role = Json.as(attributes(entry), Roles.class);
                    role.setLogin(Optionals.isTrue(entry.login()));
                    if (role.getLogin()) {
                        role.setPasswordSecret(
                                new LocalObjectReference(Names.roleSecret(settings.clusterName(), entry.name())));
                    }
                    return role;
                })
                .toList();
    }

    private static ObjectNode attributes(Sql.RoleEntry entry) {
        return Json.tree(entry).without("passwordSecret");
    }
}
