package com.example.tenant.postgres;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Sql;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseSpec;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;

/** One Database for each entry. It is never told to drop anything. */
public final class Databases {
    private Databases() {}

    public static List<Database> desired(DatabaseSettings settings) {
        return settings.databases().stream()
                .map(entry -> database(settings, entry))
                .toList();
    }

    private static Database database(DatabaseSettings settings, Sql.DatabaseEntry entry) {
        DatabaseSpec spec = Json.as(entry, DatabaseSpec.class);
        spec.setCluster(new LocalObjectReference(settings.clusterName()));
        spec.setOwner(entry.ownerOrDefault());
        spec.setEnsure("present");
        spec.setDatabaseReclaimPolicy(Cnpg.RETAIN);
        Optionals.orEmpty(spec.getSchemas())
                .forEach(schema -> schema.setOwner(requireNonNullElse(schema.getOwner(), entry.ownerOrDefault())));
        var database = new Database();
        database.setMetadata(
                settings.site().metadata(Names.child(settings.clusterName(), entry.name()), Component.DATABASE));
        database.setSpec(spec);
        return database;
    }
}
