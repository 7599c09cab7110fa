package com.example.tenant.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.AccountTemplate;
import com.example.tenant.api.Adopt;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.OnExistingArchive;
import com.example.tenant.api.Placement;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.PostgresSpec;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Sizing;
import com.example.tenant.api.Sql;
import com.example.tenant.api.SqlDatabaseEntryBuilder;
import com.example.tenant.api.SqlRoleEntryBuilder;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One environment's database, with every level of defaults applied.
 * @param classVersion the {@link #versionOf version} of the class that they were resolved from
 * @param roles the declared ones, the databases' owners and, where there are publications, the replicator
 * @param backup null in an ephemeral environment
 */
@RecordBuilder
public record DatabaseSettings(
        EnvironmentId id,
        String classVersion,
        String clusterName,
        Image image,
        int instances,
        Quantity size,
        @Nullable String storageClass,
        ResourceRequirements resources,
        ResourceRequirements sidecar,
        Map<String, String> parameters,
        @Nullable Pooling pooler,
        OverlaySettings overlay,
        List<Sql.DatabaseEntry> databases,
        List<Sql.RoleEntry> roles,
        List<Sql.PublicationEntry> publications,
        List<Sql.SubscriptionEntry> subscriptions,
        @Nullable BackupSettings backup,
        @Nullable DrillConfig drill,
        boolean hibernated,
        OnExistingArchive onExistingArchive,
        @Nullable RestoreFrom restoreFrom,
        @Nullable Adopt adopt,
        MaintenanceSettings maintenance,
        @Nullable SelfServiceSettings selfService)
        implements DatabaseSettingsBuilder.With {

    public record Pooling(int instances, String mode, Map<String, String> parameters, ResourceRequirements resources) {}

    /** Throws a {@link Problem} if the class is missing or the result cannot work. */
    public static DatabaseSettings resolve(EnvironmentSettings environment, @Nullable PostgresClass postgresClass) {
        if (postgresClass == null) {
            throw new Problem(
                    Reason.CLASS_MISSING,
                    "there is no PostgresClass " + environment.className()
                            + "; create it, name another in postgres.className, or set postgres.enabled to false");
        }
        PostgresClass.Spec base = postgresClass.getSpec();
        PostgresSpec own = environment.postgres();
        ObjectNode tree = Json.merge(base, own);
        EnvironmentSettings.keepOneImage(tree, own);
        PostgresSpec spec = Json.as(tree, PostgresSpec.class);
        EnvironmentId id = environment.id();
        Sizing.Storage storage = requireNonNullElse(spec.storage(), new Sizing.Storage(null, null, null));
        List<Sql.DatabaseEntry> databases = databases(spec);
        return DatabaseSettingsBuilder.builder()
                .id(id)
                .classVersion(versionOf(postgresClass))
                .clusterName(environment.clusterName())
                .image(new Image(spec.imageName(), spec.imageCatalogRef()))
                .instances(requireNonNullElse(spec.instances(), 1))
                .size(requireNonNullElse(storage.size(), Defaults.STORAGE))
                .storageClass(storage.storageClass())
                // A limit that nobody asked for could starve a database that was running without one.
                .resources(Defaults.resources(
                        spec.resources(),
                        environment.adoptsNamespace() ? new Sizing.Resources(null, null) : Defaults.INSTANCE))
                .sidecar(Defaults.resources(base.sidecarResources(), Defaults.SIDECAR))
                .parameters(Optionals.orEmpty(spec.parameters()))
                .pooler(pooling(spec.pooler()))
                .overlay(OverlaySettings.resolve(id, own.clusterOverlay(), base))
                .databases(databases)
                .roles(roles(spec, databases))
                .publications(Optionals.orEmpty(spec.publications()))
                .subscriptions(Optionals.orEmpty(spec.subscriptions()))
                .backup(environment.ephemeral() ? null : BackupSettings.resolve(id, spec.backup(), own.backup()))
                .drill(spec.drill())
                .hibernated(Optionals.isTrue(spec.hibernated()))
                .onExistingArchive(requireNonNullElse(spec.onExistingArchive(), OnExistingArchive.HOLD))
                .restoreFrom(spec.restoreFrom())
                .adopt(spec.adopt())
                .maintenance(MaintenanceSettings.resolve(environment, base, spec))
                .selfService(SelfServiceSettings.resolve(spec.selfService()))
                .build();
    }

    /** Changes whenever the class's spec does. */
    public static String versionOf(PostgresClass postgresClass) {
        return postgresClass.getMetadata().getUid() + "/"
                + postgresClass.getMetadata().getGeneration();
    }

    /** The roles, as far as they can be determined if the class has been deleted. */
    public static List<Sql.RoleEntry> rolesOf(EnvironmentSettings environment, @Nullable PostgresClass postgresClass) {
        PostgresSpec spec = Json.as(
                Json.merge(postgresClass == null ? null : postgresClass.getSpec(), environment.postgres()),
                PostgresSpec.class);
        return roles(spec, databases(spec));
    }

    private static List<Sql.DatabaseEntry> databases(PostgresSpec spec) {
        return requireNonNullElse(
                spec.databases(),
                List.of(SqlDatabaseEntryBuilder.builder()
                        .name("app")
                        .owner("app")
                        .build()));
    }

    /** Throws a {@link Problem} if a database or owner is named postgres, unless the adopted Cluster came with it. */
    public void requireNoNewSuperuser(ArchiveSpec.@Nullable Held cameWith) {
        for (ArchiveSpec.Held database : databasesAndOwners()) {
            if (List.of(database.name(), database.owner()).contains(Sql.SUPERUSER) && !database.equals(cameWith)) {
                throw new Problem(
                        Reason.INVALID_OWNER,
                        "the database " + database.name() + " with the owner " + database.owner()
                                + " cannot be created: postgres is only for the first database of an adopted Cluster; write another name and owner");
            }
        }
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
        Optionals.orEmpty(spec.roles())
                .forEach(role -> roles.put(
                        role.name(),
                        role.passwordSecret() == null
                                ? role
                                : Json.as(Json.merge(Map.of("login", true), role), Sql.RoleEntry.class)));
        for (Sql.DatabaseEntry database : databases) {
            String owner = database.ownerOrDefault();
            if (owner.matches("streaming_replica|public|none|pg_.*|cnpg_.*|" + Sql.REPLICATOR)) {
                throw new Problem(
                        Reason.INVALID_OWNER,
                        "the database " + database.name() + " would be owned by a reserved role; write another owner");
            }
            Sql.RoleEntry implied = SqlRoleEntryBuilder.builder()
                    .name(owner)
                    .login(true)
                    .passwordSecret(database.passwordSecret())
                    .build();
            Sql.RoleEntry role = Json.as(Json.merge(implied, roles.get(owner)), Sql.RoleEntry.class);
            if (database.passwordSecret() != null && !database.passwordSecret().equals(role.passwordSecret())) {
                throw new Problem(
                        Reason.INVALID_OWNER,
                        "the role " + owner + " is given two different passwordSecrets; write one");
            }
            roles.put(owner, role);
        }
        if (!Optionals.orEmpty(spec.publications()).isEmpty()) {
            roles.put(
                    Sql.REPLICATOR,
                    SqlRoleEntryBuilder.builder()
                            .name(Sql.REPLICATOR)
                            .login(true)
                            .replication(true)
                            .inRoles(List.of("pg_read_all_data"))
                            .build());
        }
        return List.copyOf(roles.values());
    }

    public Placement placement() {
        return overlay.placement();
    }

    public @Nullable AccountTemplate account() {
        return overlay.account();
    }

    /** With the volumes that the database actually has, or would have after a restore. */
    public DatabaseSettings withVolumes(Quantity data, ClusterOverlay others) {
        return withSize(data).withOverlay(new OverlaySettings(others, overlay.reasons(), placement(), account()));
    }

    /** Zero without backups, since a copy is restored from them. */
    public int copiesAllowed() {
        return selfService == null || backup == null ? 0 : selfService.copies();
    }

    public List<ArchiveSpec.Held> databasesAndOwners() {
        return databases.stream()
                .map(database -> new ArchiveSpec.Held(database.name(), database.ownerOrDefault()))
                .toList();
    }

    public String namespace() {
        return id.namespace();
    }

    /** For a database that is not ephemeral. */
    public BackupSettings requireBackup() {
        return requireNonNull(backup);
    }
}
