package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("One removal. It is written before the first step, and frozen at committedAt.")
@RecordBuilder
public record Operation(
        @JsonPropertyDescription("Removal, or Replacement if a Cluster that never started makes way for another.")
        @Required
        Kind kind,

        @JsonPropertyDescription("What is removed or replaced.") @Required
        Subject subject,

        @JsonPropertyDescription("The deletion rules that apply to it.") @Required
        Rules rules,

        @JsonPropertyDescription("Only from release 0.2.0. It is moved to a DatabaseOperation.") @Nullable
        RestoreFrom restoreFrom,

        @JsonPropertyDescription("When it was requested. The grace period starts here.") @Required
        String requestedAt,

        @JsonPropertyDescription(
                "The point of no return. After it, changes to the Tenant's spec do not affect the operation.")
        @Nullable
        String committedAt,

        @JsonPropertyDescription("Only from release 0.2.0: when a replaced database was deleted.") @Nullable
        String removedAt,

        @JsonPropertyDescription("What it is doing or waiting for.") @Text(Form.LONG) @Nullable
        String step)
        implements OperationBuilder.With {

    public enum Kind {
        @JsonProperty("Removal")
        REMOVAL,
        @JsonProperty("Replacement")
        REPLACEMENT
    }

    @RecordBuilder
    public record Subject(
            @JsonPropertyDescription("The environment.") @Required
            String environment,

            @JsonPropertyDescription("Its namespace.") @Required
            String namespace,

            @JsonPropertyDescription("The namespace's UID, so that a later one of the same name is not affected.")
            @Nullable
            String namespaceUID,

            @JsonPropertyDescription("Whether the whole environment is removed, or only its database.") @Required
            TenantStatus.Extent extent,

            @JsonPropertyDescription("Whether the environment is ephemeral.") @Required
            boolean ephemeral,

            @JsonPropertyDescription("The name of the environment's Cluster.") @Required
            String clusterName,

            @JsonPropertyDescription("The Clusters that existed at the point of no return. No other is deleted.")
            @Size(max = 256)
            @Nullable
            List<String> clusterUIDs)
            implements OperationSubjectBuilder.With {}

    public record Rules(
            @JsonPropertyDescription("Final, Recent or Verified.") @Required
            DeletionSpec.Mode backup,

            @JsonPropertyDescription("The grace period, in seconds.") @Required
            long gracePeriodSeconds,

            @JsonPropertyDescription("The maximum age of a valid backup, in seconds.") @Required
            long maxBackupAgeSeconds,

            @JsonPropertyDescription("With backup: Verified, the check that the drill runs.") @Nullable
            DrillConfig drill,

            @JsonPropertyDescription("How long the backups are kept afterwards; forever if unset.") @Nullable
            String keepBackupsFor,

            @JsonPropertyDescription("The minimum time that the database's volumes are kept; 7d if unset.") @Nullable
            String keepVolumesFor,

            @JsonPropertyDescription("What becomes of the application's volumes; Retain if unset.")
            DeletionSpec.@Nullable Policy applicationVolumes) {}

    /** The entries of {@code status.removals}, which only repeats the removals that have not ended. */
    public static List<TenantStatus.Progress> progressOf(List<Operation> operations) {
        return operations.stream()
                .filter(one -> one.removedAt == null)
                .map(one -> new TenantStatus.Progress(
                        one.subject.namespace(), one.subject.extent(), one.requestedAt, one.committedAt, one.step))
                .toList();
    }
}
