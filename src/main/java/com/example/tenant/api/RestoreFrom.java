package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value =
                "[has(self.archive), has(self.environment), has(self.folder), has(self.__import__), self.?empty.orValue(false)].filter(given, given).size() == 1",
        message = "write exactly one of archive, environment, folder, import and empty: true")
@ValidationRule(
        value = "!(has(self.__import__) && has(self.targetTime))",
        message = "an import copies its source as it is now: leave targetTime out")
@ValidationRule(
        value = "!(self.?empty.orValue(false) && has(self.targetTime))",
        message = "an empty database has no targetTime: leave it out")
@ValidationRule(
        value = "!has(self.location) || has(self.archive) || has(self.environment)",
        message = "only an archive has locations: leave location out")
@ValidationRule(
        value = "!has(self.targetXID) || has(self.archive) || has(self.environment) || has(self.folder)",
        message = "only backups have transactions to stop at: leave targetXID out")
@RecordBuilder
public record RestoreFrom(
        @JsonPropertyDescription("The TenantArchive to restore.") @Text(Form.OBJECT_NAME) @Nullable
        String archive,

        @JsonPropertyDescription("An environment of this Tenant, whose live archive is restored.")
        @Text(Form.ENVIRONMENT)
        @Nullable
        String environment,

        @JsonPropertyDescription("True starts with an empty database.") @Nullable
        Boolean empty,

        @JsonPropertyDescription("The point in time to restore to. By default, the end of the WAL.")
        @Text(Form.TIME)
        @Nullable
        String targetTime,

        @JsonPropertyDescription(
                "The UID of the Cluster whose data is replaced, or of its current archive. Each request is applied once, so repeating one takes the archive's UID.")
        @Text(Form.UID)
        @Nullable
        String replaces,

        @JsonPropertyDescription("A Barman folder that this operator did not write.") @Nullable
        Folder folder,

        @JsonProperty("import")
        @JsonPropertyDescription(
                "An external PostgreSQL server to copy by dump and restore. What is written there after the dump begins is not copied.")
        @Nullable
        Import importFrom,

        @JsonPropertyDescription(Location.Choice.DESCRIPTION)
        Location.@Nullable Choice location,

        @JsonPropertyDescription(TARGET_XID) @Min(3) @Max(4294967295L) @Nullable
        Long targetXID)
        implements RestoreFromBuilder.With {
    static final String TARGET_XID =
            "Restores to just before this transaction commits. A targetTime beside it, at or before that commit, only chooses the base backup; without one, the oldest is used.";

    /** Words to follow a source's name, such as "before the transaction 748". Null if there is no target. */
    public static @Nullable String describeTarget(@Nullable String time, @Nullable Long xid) {
        return xid != null ? "before the transaction " + xid : time == null ? null : "at " + time;
    }

    /** Whether it asks for a point in the past, and not for all that its source has. */
    public boolean hasTarget() {
        return targetTime != null || targetXID != null;
    }

    public record Folder(
            @JsonPropertyDescription("The store that has the folder. Nothing is appended to its path.") @Required
            StoreConfig objectStore,

            @JsonPropertyDescription("The folder under destinationPath, which has base/ and wals/.")
            @Required
            @Text(Form.FOLDER)
            String serverName) {}

    public record Import(
            @JsonPropertyDescription("The source server's host name or address.") @Required @Text(Form.HOST)
            String host,

            @JsonPropertyDescription("Its port. 5432 by default.") @Min(1) @Max(65535) @Nullable
            Integer port,

            @JsonPropertyDescription("The role to log in as. It must be able to read all that is copied.")
            @Required
            @Text(Form.SQL_NAME)
            String user,

            @JsonPropertyDescription("Its password, in a Secret of the operator's namespace.") @Required
            StoreConfig.SecretKey password,

            @JsonPropertyDescription("libpq's sslmode. require by default.")
            @OneOf({"disable", "prefer", "require"})
            @Nullable
            String sslmode,

            @JsonPropertyDescription(
                    "The databases to copy, or * for all. By default, those of postgres.databases. A single database without roles is imported into the first of postgres.databases, whose owner then owns its objects.")
            @Size(min = 1, max = 32)
            @Text(Form.SQL_NAME_OR_ALL)
            @Nullable
            List<String> databases,

            @JsonPropertyDescription(
                    "The roles to copy, or * for all. Copying roles needs a superuser at the source. By default all if several databases are copied, otherwise none.")
            @Size(min = 1, max = 64)
            @Text(Form.SQL_NAME_OR_ALL)
            @Nullable
            List<String> roles) {}
}
