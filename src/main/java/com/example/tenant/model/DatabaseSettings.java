package com.example.tenant.model;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.AccountTemplate;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.OnExistingArchive;
import com.example.tenant.api.Placement;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.PostgresSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.Sql;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One environment's database, with every level of defaults applied.
 *
 * @param roles the declared ones, the databases' owners and, where there are publications, the replicator
 * @param backup null in an ephemeral environment
 */
public record DatabaseSettings(
        Site site,
        String clusterName,
        Image image,
        int instances,
        Quantity size,
        @Nullable String storageClass,
        ResourceRequirements resources,
        ResourceRequirements sidecar,
        Map<String, String> parameters,
        @Nullable Pooling pooler,
        Placement placement,
        @Nullable AccountTemplate account,
        List<Sql.DatabaseEntry> databases,
        List<Sql.RoleEntry> roles,
        List<Sql.PublicationEntry> publications,
        List<Sql.SubscriptionEntry> subscriptions,
        @Nullable BackupSettings backup,
        @Nullable DrillConfig drill,
        boolean hibernated,
        OnExistingArchive onExistingArchive,
        @Nullable RestoreFrom restoreFrom) {

    public record Pooling(int instances, String mode, Map<String, String> parameters, ResourceRequirements resources) {}

    /** Throws a {@link Problem} if the class is missing or the result cannot work. */
    public static DatabaseSettings resolve(EnvironmentSettings environment, @Nullable PostgresClass postgresClass) {
        if (postgresClass == null) {
            throw new Problem(
                    "ClassMissing",
                    "there is no PostgresClass " + environment.className()
                            + "; create it, name another in postgres.className, or set postgres.enabled to false");
        }
        PostgresClass.Spec base = postgresClass.getSpec();
        ObjectNode tree = Json.merge(base, environment.postgres());
        EnvironmentSettings.keepOneImage(tree, environment.postgres());
        PostgresSpec spec = Json.as(tree, PostgresSpec.class);
        Site site = environment.site();
        Sizing.Storage storage = requireNonNullElse(spec.storage(), new Sizing.Storage(null, null));
        List<Sql.DatabaseEntry> databases =
                requireNonNullElse(spec.databases(), List.of(new Sql.DatabaseEntry("app", "app", null, null)));
        return new DatabaseSettings(
                site,
                environment.clusterName(),
                new Image(spec.imageName(), spec.imageCatalogRef()),
                requireNonNullElse(spec.instances(), 1),
                requireNonNullElse(storage.size(), Defaults.STORAGE),
                storage.storageClass(),
                Defaults.resources(spec.resources(), Defaults.INSTANCE),
                Defaults.resources(base.sidecarResources(), Defaults.SIDECAR),
                Optionals.orEmpty(spec.parameters()),
                pooling(spec.pooler()),
                requireNonNullElse(base.placement(), new Placement(null, null, null)),
                base.serviceAccountTemplate() == null
                        ? null
                        : Json.read(site.fill(Json.write(base.serviceAccountTemplate())), AccountTemplate.class),
                databases,
                roles(spec, databases),
                Optionals.orEmpty(spec.publications()),
                Optionals.orEmpty(spec.subscriptions()),
                environment.ephemeral() ? null : BackupSettings.resolve(site, spec.backup()),
                spec.drill(),
                Optionals.isTrue(spec.hibernated()),
                requireNonNullElse(spec.onExistingArchive(), OnExistingArchive.HOLD),
                spec.restoreFrom());
    }

    private static @Nullable Pooling pooling(Sizing.@Nullable Pool pool) {
        if (pool == null || Objects.equals(pool.instances(), 0)) {
            return null;
        }
        Sizing.PgBouncer bouncer = requireNonNullElse(pool.pgbouncer(), new Sizing.PgBouncer(null, null));
        return new Pooling(
                requireNonNullElse(pool.instances(), 1),
                requireNonNullElse(bouncer.poolMode(), "session"),
                Optionals.orEmpty(bouncer.parameters()),
                Defaults.resources(pool.resources(), Defaults.POOLER));
    }

    private static List<Sql.RoleEntry> roles(PostgresSpec spec, List<Sql.DatabaseEntry> databases) {
        Map<String, Sql.RoleEntry> roles = new LinkedHashMap<>();
        Optionals.orEmpty(spec.roles()).forEach(role -> roles.put(role.name(), role));
        for (Sql.DatabaseEntry database : databases) {
            String owner = database.ownerOrDefault();
            if (owner.matches("streaming_replica|public|none|pg_.*|cnpg_.*|" + Sql.REPLICATOR)) {
                throw new Problem(
                        "InvalidOwner",
                        "the database " + database.name() + " cannot be owned by a role of that name; write an owner");
            }
            roles.put(
                    owner,
                    Json.as(Json.merge(Map.of("name", owner, "login", true), roles.get(owner)), Sql.RoleEntry.class));
        }
        if (!Optionals.orEmpty(spec.publications()).isEmpty()) {
            roles.put(
                    Sql.REPLICATOR,
                    new Sql.RoleEntry(Sql.REPLICATOR, true, null, true, null, null, List.of("pg_read_all_data"), null));
        }
        return List.copyOf(roles.values());
    }

    public DatabaseSettings awake() {
        return with(size, parameters, false);
    }

    public DatabaseSettings withSize(Quantity other) {
        return with(other, parameters, hibernated);
    }

    public DatabaseSettings withParameters(Map<String, String> others) {
        return with(size, others, hibernated);
    }

    private DatabaseSettings with(Quantity volume, Map<String, String> settings, boolean asleep) {
        return new DatabaseSettings(
                site,
                clusterName,
                image,
                instances,
                volume,
                storageClass,
                resources,
                sidecar,
                settings,
                pooler,
                placement,
                account,
                databases,
                roles,
                publications,
                subscriptions,
                backup,
                drill,
                asleep,
                onExistingArchive,
                restoreFrom);
    }

    public List<ArchiveSpec.Held> held() {
        return databases.stream()
                .map(database -> new ArchiveSpec.Held(database.name(), database.ownerOrDefault()))
                .toList();
    }
}
