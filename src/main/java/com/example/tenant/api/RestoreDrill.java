package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("restoredrills")
@JsonClassDescription("One test restore of an archive into a scratch namespace, and its result.")
@ValidationRule(value = "has(self.spec)", message = "write a spec that names an archive")
@AdditionalPrinterColumn(name = "Archive", jsonPath = ".spec.archive")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(
        name = "Restore seconds",
        jsonPath = ".status.restoreSeconds",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message", priority = 1)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class RestoreDrill extends CustomResource<RestoreDrill.Spec, RestoreDrill.Outcome> implements Named {
    @JsonClassDescription("What to restore and check. Immutable.")
    @ValidationRule(value = "self == oldSelf", message = "a drill's spec is immutable: create another drill")
    @RecordBuilder
    public record Spec(
            @JsonPropertyDescription("The TenantArchive to restore.") @Required @Text(Form.OBJECT_NAME)
            String archive,

            @JsonPropertyDescription("The base backup to start from. By default, the newest suitable one.")
            @Text(Form.SECRET_KEY)
            @Nullable
            String backupID,

            @JsonPropertyDescription("The point in time to restore to. By default, the end of the WAL.")
            @Text(Form.TIME)
            @Nullable
            String targetTime,

            @JsonPropertyDescription(DATABASE) @Text(Form.SQL_NAME) @Nullable
            String database,

            @JsonPropertyDescription(QUERY) @Text(Form.LONG) @Nullable
            String query,

            @JsonPropertyDescription(TIMEOUT) @Text(Form.DURATION) @Nullable
            String timeout,

            @JsonPropertyDescription("How long the restored copy is kept for you to examine. 0s by default.")
            @Text(Form.DURATION)
            @Nullable
            String keepFor,

            @JsonPropertyDescription("A later major version that the copy is upgraded to before the check.") @Nullable
            Upgrade upgrade,

            @JsonPropertyDescription(
                    "The database's last WAL record, if the archive's seal does not have it yet. The restore must reach it.")
            @Nullable
            WalPosition end,

            @JsonPropertyDescription(Location.Choice.DESCRIPTION)
            Location.@Nullable Choice location)
            implements RestoreDrillSpecBuilder.With {

        static final String DATABASE = "The database that the query runs in. By default, the first.";
        static final String QUERY =
                "One statement that must return true. It runs read-only, as the database's owner. Without it, every database must accept connections.";
        static final String TIMEOUT = "How long restore and check may take together. 1h by default.";
    }

    @ValidationRule(
            value = "has(self.imageName) != has(self.imageCatalogRef)",
            message = "write imageName or imageCatalogRef")
    public record Upgrade(
            @JsonPropertyDescription("The image to upgrade to.") @Nullable
            String imageName,

            @JsonPropertyDescription(Sizing.CATALOG) Sizing.@Nullable Catalog imageCatalogRef,

            @JsonPropertyDescription("PostgreSQL parameters that the new version must start with.")
            @Size(max = 128)
            @Text(Form.LONG)
            @Nullable
            Map<String, String> parameters) {}

    public enum Phase {
        @JsonProperty("Queued")
        QUEUED,
        @JsonProperty("Restoring")
        RESTORING,
        @JsonProperty("Checking")
        CHECKING,
        @JsonProperty("Passed")
        PASSED,
        @JsonProperty("Failed")
        FAILED;

        public boolean ended() {
            return this == PASSED || this == FAILED;
        }
    }

    @JsonClassDescription("The drill's progress and result.")
    @RecordBuilder
    public record Outcome(
            @JsonPropertyDescription("Queued, Restoring, Checking, and then Passed or Failed.") @Required
            Phase phase,

            @JsonPropertyDescription("What it waits for, or why it failed.") @Text(Form.LONG) @Nullable
            String message,

            @JsonPropertyDescription("The scratch namespace, while it exists.") @Nullable
            String namespace,

            @JsonPropertyDescription("The base backup that was restored.") @Nullable
            String backupID,

            @JsonPropertyDescription("When it left the queue.") @Nullable
            String startedAt,

            @JsonPropertyDescription("When it passed or failed.") @Nullable
            String finishedAt,

            @JsonPropertyDescription("Seconds from the start until the restored copy was ready.") @Nullable
            Long restoreSeconds,

            @JsonPropertyDescription(
                    "The WAL position that the restore had to reach, and reached. Unset with a targetTime, or if the database's last WAL record is unknown.")
            @Nullable
            String reached)
            implements RestoreDrillOutcomeBuilder.With {

        public Outcome ended(Phase result, String text, Instant now) {
            return withPhase(result)
                    .withMessage(text)
                    .withFinishedAt(now.truncatedTo(ChronoUnit.SECONDS).toString());
        }
    }
}
