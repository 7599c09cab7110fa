package com.example.tenant.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects inside a PostgreSQL server that a Tenant can declare. Their field names are CloudNativePG's. */
public final class Sql {
    /** The role that subscribers log in as. */
    public static final String REPLICATOR = "tenant_replicator";

    /** The name of a role and of a database that every server has. */
    public static final String SUPERUSER = "postgres";

    private static final String UNRESERVED_OWNER = "!(self in [ 'streaming_replica', 'public', 'none', '" + REPLICATOR
            + "']) && !self.startsWith('pg_') && !self.startsWith('cnpg_')";
    private static final String UNRESERVED_ROLE = "self != 'postgres' && " + UNRESERVED_OWNER;
    private static final String RESERVED_ROLE_ADVICE =
            "this role name is reserved: avoid postgres, streaming_replica, public, none, " + REPLICATOR
                    + ", pg_* and cnpg_*";

    private Sql() {}

    @RecordBuilder
    public record DatabaseEntry(
            @JsonPropertyDescription(
                    "The database's name. postgres is allowed only for the first database of an adopted Cluster.")
            @Required
            @Text(Form.SQL_NAME)
            @ValidationRule(
                    value = "!(self in ['template0', 'template1'])",
                    message = "this database name is reserved: avoid template0 and template1")
            String name,

            @JsonPropertyDescription(
                    "The role that owns it, created as needed. By default, a role named like the database. postgres is allowed only for the first database of an adopted Cluster.")
            @Text(Form.SQL_NAME)
            @ValidationRule(value = UNRESERVED_OWNER, message = RESERVED_ROLE_ADVICE)
            @Nullable
            String owner,

            @JsonPropertyDescription("Schemas to create.") @KeyedBy("name") @Size(max = 32) @Nullable
            List<SchemaEntry> schemas,

            @JsonPropertyDescription("Extensions to create.") @KeyedBy("name") @Size(max = 32) @Nullable
            List<ExtensionEntry> extensions,

            @JsonPropertyDescription("Its owner's password, in place of a generated one.") @Nullable
            PasswordSecret passwordSecret) {

        public String ownerOrDefault() {
            return requireNonNullElse(owner, name);
        }
    }

    public record SchemaEntry(
            @JsonPropertyDescription("The schema's name.") @Required @Text(Form.SQL_NAME)
            String name,

            @JsonPropertyDescription("Its owner. By default, the database's.") @Text(Form.SQL_NAME) @Nullable
            String owner) {}

    public record ExtensionEntry(
            @JsonPropertyDescription("The extension's name.") @Required @Text(Form.SQL_NAME)
            String name,

            @JsonPropertyDescription("Its version. By default, the image's.") @Text(Form.SQL_NAME) @Nullable
            String version,

            @JsonPropertyDescription("The schema to create it in.") @Text(Form.SQL_NAME) @Nullable
            String schema) {}

    @RecordBuilder
    public record RoleEntry(
            @JsonPropertyDescription("The role's name.")
            @Required
            @Text(Form.SQL_NAME)
            @ValidationRule(value = UNRESERVED_ROLE, message = RESERVED_ROLE_ADVICE)
            String name,

            @JsonPropertyDescription(
                    "True gives the role a password. False by default, except for a database's owner and with passwordSecret.")
            @Nullable
            Boolean login,

            @JsonPropertyDescription("Whether it may create databases.") @Nullable
            Boolean createdb,

            @JsonPropertyDescription("Whether it may start replication.") @Nullable
            Boolean replication,

            @JsonPropertyDescription("Whether it has the rights of the roles it is in. True by default.") @Nullable
            Boolean inherit,

            @JsonPropertyDescription("How many connections it may have open. -1, the default, is no limit.")
            @Min(-1)
            @Nullable
            Integer connectionLimit,

            @JsonPropertyDescription("The roles that it is a member of.")
            @Size(max = 16)
            @Text(Form.SQL_NAME)
            @ValidationRule(
                    value =
                            "self.all(r, !(r in ['postgres', 'pg_execute_server_program', 'pg_read_server_files', 'pg_write_server_files']))",
                    message =
                            "this membership amounts to a superuser: leave out postgres and the roles with access to the server's files")
            @Nullable
            List<String> inRoles,

            @JsonPropertyDescription("A comment on the role.") @Nullable
            String comment,

            @JsonPropertyDescription("Its password, in place of a generated one.") @Nullable
            PasswordSecret passwordSecret) {}

    public record PasswordSecret(
            @JsonPropertyDescription("A Secret of the environment's namespace.") @Required @Text(Form.OBJECT_NAME)
            String name,

            @JsonPropertyDescription("The key in it. password by default.") @Text(Form.SECRET_KEY) @Nullable
            String key) {}

    public record PublicationEntry(
            @JsonPropertyDescription("The publication's name.") @Required @Text(Form.SQL_NAME)
            String name,

            @JsonPropertyDescription("The database that publishes.") @Required @Text(Form.SQL_NAME)
            String dbname,

            @JsonPropertyDescription("What is published.") @Required
            Published target,

            @JsonPropertyDescription("Options of CREATE PUBLICATION.") @Nullable
            Map<String, String> parameters) {}

    @ValidationRule(
            value = "self.?allTables.orValue(false) != has(self.objects)",
            message = "write allTables: true or objects, not both")
    public record Published(
            @JsonPropertyDescription("True publishes every table, future ones too.") @Nullable
            Boolean allTables,

            @JsonPropertyDescription("The tables and schemas to publish.") @Size(min = 1, max = 64) @Nullable
            List<PublishedObject> objects) {}

    public record PublishedObject(
            @JsonPropertyDescription("Every table of this schema.") @Text(Form.SQL_NAME) @Nullable
            String tablesInSchema,

            @JsonPropertyDescription("One table.") @Nullable TableName table) {}

    public record TableName(
            @JsonPropertyDescription("The table's name.") @Required @Text(Form.SQL_NAME)
            String name,

            @JsonPropertyDescription("Its schema.") @Text(Form.SQL_NAME) @Nullable
            String schema) {}

    public record SubscriptionEntry(
            @JsonPropertyDescription("The subscription's name, which is also that of its slot at the publisher.")
            @Required
            @Text(Form.SQL_NAME)
            String name,

            @JsonPropertyDescription("The database that subscribes. Its tables must exist.")
            @Required
            @Text(Form.SQL_NAME)
            String dbname,

            @JsonPropertyDescription("The publication to follow.") @Required @Text(Form.SQL_NAME)
            String publicationName,

            @JsonPropertyDescription("The database that publishes. By default, one named like dbname.")
            @Text(Form.SQL_NAME)
            @Nullable
            String publicationDBName,

            @JsonPropertyDescription("Where the publisher runs.") @Required
            Publisher source,

            @JsonPropertyDescription("Options of CREATE SUBSCRIPTION.") @Nullable
            Map<String, String> parameters) {}

    @ValidationRule(
            value = "has(self.environment) ? !has(self.host) : has(self.host) && has(self.user) && has(self.password)",
            message = "write environment, or else host, user and password")
    public record Publisher(
            @JsonPropertyDescription(
                    "Another environment of this Tenant. Role, password and network rules are set up for it.")
            @Text(Form.ENVIRONMENT)
            @Nullable
            String environment,

            @JsonPropertyDescription("The host of an external server.") @Text(Form.HOST) @Nullable
            String host,

            @JsonPropertyDescription("That server's port. 5432 by default.") @Min(1) @Max(65535) @Nullable
            Integer port,

            @JsonPropertyDescription("The role to log in as there.") @Text(Form.SQL_NAME) @Nullable
            String user,

            @JsonPropertyDescription("Its password, in a Secret of the environment's namespace.")
            StoreConfig.@Nullable SecretKey password,

            @JsonPropertyDescription("libpq's sslmode. require by default.")
            @OneOf({"disable", "prefer", "require"})
            @Nullable
            String sslmode) {}
}
