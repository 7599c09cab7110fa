package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("historyqueries")
@JsonClassDescription(
        "Asks which commits its namespace's database has had. Namespaced. A worker answers it from the WAL archive, and deletes it a quarter of an hour later.")
@ValidationRule(value = "has(self.spec)", message = "write a spec with since or transaction")
@AdditionalPrinterColumn(name = "Since", jsonPath = ".spec.since")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class HistoryQuery extends CustomResource<HistoryQuery.Spec, HistoryQuery.Answer>
        implements Named, Namespaced {
    public static final int MAX_COMMITS = 200;
    public static final int MAX_TABLES = 16;

    @JsonClassDescription("Which commits to list. Immutable.")
    @ValidationRule(value = "self == oldSelf", message = "a query's spec is immutable: create another")
    @ValidationRule(value = "has(self.since) != has(self.transaction)", message = "write either since or transaction")
    @RecordBuilder
    public record Spec(
            @JsonPropertyDescription("The earliest commit time.") @Text(Form.TIME) @Nullable
            String since,

            @JsonPropertyDescription("The latest commit time. By default, now.") @Text(Form.TIME) @Nullable
            String until,

            @JsonPropertyDescription(
                    "Only commits that changed this table, written as table, schema.table or database.schema.table.")
            @Nullable
            String table,

            @JsonPropertyDescription("Only the newest commit of the transaction with this ID.")
            @Min(3)
            @Max(4294967295L)
            @Nullable
            Long transaction,

            @JsonPropertyDescription("Only this one of the database's archives.") @Text(Form.OBJECT_NAME) @Nullable
            String archive) {}

    public enum Phase {
        @JsonProperty("Reading")
        READING,
        @JsonProperty("Answered")
        ANSWERED,
        @JsonProperty("Failed")
        FAILED
    }

    @JsonClassDescription("The commits.")
    public record Answer(
            @JsonPropertyDescription("Reading, and then Answered or Failed.") @Required
            Phase phase,

            @JsonPropertyDescription("When it entered that phase.") @Required @Text(Form.TIME)
            String at,

            @JsonPropertyDescription("Why it failed, or what the answer lacks.") @Text(Form.LONG) @Nullable
            List<String> notes,

            @JsonPropertyDescription(
                    "Oldest first. Of too many, those with drops and truncations, and then those with the most rows.")
            @Size(max = MAX_COMMITS)
            @Nullable
            List<Commit> commits) {}

    public record Commit(
            @JsonPropertyDescription("When it committed.") @Required
            String time,

            @JsonPropertyDescription("Its transaction's ID.") @Required
            long transaction,

            @JsonPropertyDescription("The archive that has it.") @Required
            String archive,

            @JsonPropertyDescription("The tables that it changed most.") @Required @Size(max = MAX_TABLES)
            List<Change> changes) {}

    public record Change(
            @JsonPropertyDescription("The table, as database.schema.table, as far as those are known.") @Required
            String table,

            @JsonPropertyDescription("The number of rows inserted.") @Required
            long inserted,

            @JsonPropertyDescription("The number of rows updated.") @Required
            long updated,

            @JsonPropertyDescription("The number of rows deleted.") @Required
            long deleted,

            @JsonPropertyDescription("Truncated or Dropped.") @Nullable
            Mark mark) {
        public long rows() {
            return inserted + updated + deleted;
        }
    }

    public enum Mark {
        @JsonProperty("Truncated")
        TRUNCATED,
        @JsonProperty("Dropped")
        DROPPED
    }
}
