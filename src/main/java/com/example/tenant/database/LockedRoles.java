package com.example.tenant.database;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Sql;
import com.example.tenant.api.SqlRoleEntryBuilder;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Roles that only a restore's source environment declared. They lose their login, so its Secrets do not work here. */
public final class LockedRoles {
    private LockedRoles() {}

    /** Empty if the source is the target's own environment. {@code classes} looks up a PostgresClass by name. */
    public static List<Sql.RoleEntry> of(
            ArchiveSpec source, DatabaseSettings target, Function<String, @Nullable PostgresClass> classes) {
        if (isOwn(source, target)) {
            return List.of();
        }
        Map<String, Sql.RoleEntry> roles = new TreeMap<>();
        for (var database : source.databases()) {
            String owner = database.owner();
            roles.put(
                    owner, SqlRoleEntryBuilder.builder().name(owner).login(true).build());
        }
        EnvironmentSettings.recordedIn(source).stream()
                .flatMap(environment ->
                        DatabaseSettings.rolesOf(environment, classes.apply(environment.className())).stream())
                .forEach(role -> roles.put(role.name(), role));
        target.roles().forEach(role -> roles.remove(role.name()));
        roles.remove(Sql.SUPERUSER);
        roles.remove(source.databases().get(0).owner());
        return roles.values().stream()
                .filter(role -> Optionals.isTrue(role.login()))
                .toList();
    }

    public static List<Sql.RoleEntry> on(Cluster cluster) {
        String json = MetadataKeys.annotation(cluster, MetadataKeys.LOCKED_ROLES);
        return json == null ? List.of() : List.of(Json.read(json, Sql.RoleEntry[].class));
    }

    public static boolean isOwn(ArchiveSpec source, DatabaseSettings target) {
        return source.tenant().equals(target.id().tenant())
                && source.environment().equals(target.id().environment());
    }
}
