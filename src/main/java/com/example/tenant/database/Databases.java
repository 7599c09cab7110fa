package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.Sql;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseSpec;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.util.List;

/** Builds one Database for each entry of the settings. None of them ever tells CNPG to drop anything. */
public final class Databases {
    private Databases() {}

    public static List<Database> desired(DatabaseSettings settings, List<DatabaseOperation.Extension> updating) {
        return settings.databases().stream()
                // CloudNativePG reserves the database postgres.
                .filter(entry -> !entry.name().equals(Sql.SUPERUSER))
                .map(entry -> database(settings, entry, updating))
                .toList();
    }

    private static Database database(
            DatabaseSettings settings, Sql.DatabaseEntry entry, List<DatabaseOperation.Extension> updating) {
        ObjectNode asked = Json.tree(entry).without("passwordSecret");
        updating.stream()
                .filter(extension -> extension.database().equals(entry.name()))
                .forEach(extension -> {
                    ArrayNode all = asked.withArrayProperty("extensions");
                    all.valueStream()
                            .filter(one -> one.path("name").asText().equals(extension.name()))
                            .map(ObjectNode.class::cast)
                            .findFirst()
                            .orElseGet(() -> all.addObject().put("name", extension.name()))
                            .put("version", extension.available());
                });
        DatabaseSpec spec = Json.as(asked, DatabaseSpec.class);
        spec.setCluster(new LocalObjectReference(settings.clusterName()));
        spec.setOwner(entry.ownerOrDefault());
        spec.setEnsure("present");
        spec.setDatabaseReclaimPolicy(Cnpg.RETAIN);
        Optionals.orEmpty(spec.getSchemas())
                .forEach(schema -> schema.setOwner(requireNonNullElse(schema.getOwner(), entry.ownerOrDefault())));
        var database = new Database();
        database.setMetadata(
                settings.id().metadata(Names.child(settings.clusterName(), entry.name()), Component.DATABASE));
        database.setSpec(spec);
        return database;
    }
}
