package com.example.tenant.postgres;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Sql;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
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
                    role.setMetadata(settings.site()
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
        var plainOwner = new Sql.RoleEntry(first.owner(), true, null, null, null, null, null, null);
        return settings.roles().stream()
                .filter(entry -> !entry.equals(plainOwner))
                .map(entry -> {
                    Roles role = Json.as(entry, Roles.class);
                    role.setLogin(Optionals.isTrue(entry.login()));
                    if (role.getLogin()) {
                        role.setPasswordSecret(
                                new LocalObjectReference(Names.roleSecret(settings.clusterName(), entry.name())));
                    }
                    return role;
                })
                .toList();
    }
}
