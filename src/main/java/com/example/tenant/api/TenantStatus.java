package com.example.tenant.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("What the operator last saw.")
@RecordBuilder
public record TenantStatus(
        @JsonPropertyDescription(
                "Pending until first ready, then Active, or Degraded while a part fails; Terminating once deleted.")
        @Nullable
        Phase phase,

        @JsonPropertyDescription("The generation that this status describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("When the Tenant was first Active.") @Nullable
        String firstActiveAt,

        @JsonPropertyDescription("The namespaces that belong to the Tenant.") @Size(max = 1024) @Nullable
        List<String> namespaces,

        @JsonPropertyDescription(
                "Each environment's database. Beyond 128 KiB, entries leave out connectionSecrets, roleSecrets and onDeletion.")
        @Size(max = 1024)
        @Nullable
        List<DatabaseInfo> postgres,

        @JsonPropertyDescription("What the VerticalPodAutoscalers advise.") @Size(max = 1024) @Nullable
        List<Recommendation> recommendations,

        @JsonPropertyDescription("Removals under way: a summary of status.operations.") @Size(max = 1024) @Nullable
        List<Progress> removals,

        @JsonPropertyDescription("The state of each part, and the summary Ready.") @KeyedBy("type") @Nullable
        List<StatusCondition> conditions,

        @JsonPropertyDescription("A summary of all databases and conditions, for kubectl get.") @Nullable
        Summary summary,

        @JsonPropertyDescription("The work that conditions wait for, and since when.") @Size(max = 1024) @Nullable
        List<Wait> waiting,

        @JsonPropertyDescription("The record of each removal and replacement that is under way.")
        @Size(max = 1024)
        @Nullable
        List<Operation> operations,

        @JsonPropertyDescription(
                "Each environment's own deletion rules, by its name. They still apply after it has been dropped.")
        @Size(max = 1024)
        @Nullable
        Map<String, DeletionSpec> deletionRules,

        @JsonPropertyDescription("The individual causes behind the conditions, worst first, for programs.")
        @Size(max = 1024)
        @Nullable
        List<Cause> causes,

        @JsonPropertyDescription("When each environment with a ttl expires.") @Nullable
        List<Lifetime> lifetimes)
        implements TenantStatusBuilder.With {
    public static final TenantStatus NONE = TenantStatusBuilder.builder().build();

    public static TenantStatus of(Tenant tenant) {
        return requireNonNullElse(tenant.getStatus(), NONE);
    }

    public Optional<StatusCondition> condition(String type) {
        return Stream.ofNullable(conditions)
                .flatMap(List::stream)
                .filter(c -> c.type().equals(type))
                .findFirst();
    }

    public enum Phase {
        @JsonProperty("Pending")
        PENDING,
        @JsonProperty("Active")
        ACTIVE,
        @JsonProperty("Degraded")
        DEGRADED,
        @JsonProperty("Terminating")
        TERMINATING
    }

    public enum Extent {
        @JsonProperty("Environment")
        ENVIRONMENT,
        @JsonProperty("Database")
        DATABASE
    }

    @RecordBuilder
    public record DatabaseInfo(
            @JsonPropertyDescription("The environment.") @Required
            String environment,

            @JsonPropertyDescription("Its namespace.") @Required
            String namespace,

            @JsonPropertyDescription("The Cluster's name.") @Required
            String cluster,

            @JsonPropertyDescription("The Cluster's UID, for restoreFrom.replaces and the waiver.") @Nullable
            String clusterUID,

            @JsonPropertyDescription("The connection Secret of the first database.") @Nullable
            String connectionSecret,

            @JsonPropertyDescription("The connection Secret of each database, by its name.") @Nullable
            Map<String, String> connectionSecrets,

            @JsonPropertyDescription("The Secret of each role that can log in, by its name.") @Size(max = 128) @Nullable
            Map<String, String> roleSecrets,

            @JsonPropertyDescription("The TenantArchive that says where its backups are.") @Nullable
            String archive,

            @JsonPropertyDescription("That archive's UID. As restoreFrom.replaces, it lets a request be repeated.")
            @Nullable
            String archiveUID,

            @JsonPropertyDescription("The newest backup that completed on the primary.") @Nullable
            GoodBackup lastGoodBackup,

            @JsonPropertyDescription("Whether WAL is being archived.") @Nullable
            Boolean walArchiving,

            @JsonPropertyDescription("True while the instances are stopped on purpose.") @Nullable
            Boolean hibernated,

            @JsonPropertyDescription("The newest restore drill that ended.") @Nullable
            LastDrill lastDrill,

            @JsonPropertyDescription("When the next scheduled drill is due; in the past while it is queued or running.")
            @Nullable
            String drillDueAt,

            @JsonPropertyDescription("What removing the environment would delete, and what it would keep.") @Nullable
            Impact onDeletion)
            implements TenantStatusDatabaseInfoBuilder.With {}

    public record Summary(
            @JsonPropertyDescription("How many environments have a database.") @Required
            int databases,

            @JsonPropertyDescription("The oldest of the databases' last good backups; unset while one has none.")
            @Nullable
            String lastBackupAt,

            @JsonPropertyDescription("Whether every database's last drill passed; unset if none has run.") @Nullable
            Boolean drillPassed,

            @JsonPropertyDescription(
                    "When the oldest failed last drill ended, or the oldest last drill if none failed.")
            @Nullable
            String lastDrillAt,

            @JsonPropertyDescription("The worst problem.") @Text(Form.LONG) @Nullable
            String problem,

            @JsonPropertyDescription("How many of the databases are hibernated, if any.") @Nullable
            Integer hibernated) {}

    public record Cause(
            @JsonPropertyDescription("The condition's type.") @Required
            String condition,

            @JsonPropertyDescription("The reason.") @Required
            String reason,

            @JsonPropertyDescription("The namespace concerned, if it is about one.") @Nullable
            String namespace,

            @JsonPropertyDescription("What is wrong or under way.") @Required @Text(Form.LONG)
            String message) {}

    public record Lifetime(
            @JsonPropertyDescription("The environment.") @Required
            String environment,

            @JsonPropertyDescription("When the operator first saw its ttl.") @Required
            String since,

            @JsonPropertyDescription("When it expires and is removed.") @Required
            String expiresAt,

            @JsonPropertyDescription("Whether it has expired.") @Required
            boolean expired) {}

    public record Wait(
            @JsonPropertyDescription("The namespace concerned.") @Required
            String namespace,

            @JsonPropertyDescription("The reason, as in the condition.") @Required
            String reason,

            @JsonPropertyDescription("When it was first seen.") @Required
            String since) {}

    public record GoodBackup(
            @JsonPropertyDescription("The Backup's name.") @Required
            String name,

            @JsonPropertyDescription("When it ended.") @Required
            String stoppedAt) {}

    public record LastDrill(
            @JsonPropertyDescription("The RestoreDrill's name.") @Required
            String name,

            @JsonPropertyDescription("Whether it passed.") @Required
            boolean passed,

            @JsonPropertyDescription("When it ended.") @Required
            String finishedAt,

            @JsonPropertyDescription("How long its restore took, in seconds.") @Nullable
            Long restoreSeconds) {}

    public record Impact(
            @JsonPropertyDescription("What would be deleted.") @Required @Text(Form.LONG)
            List<String> removes,

            @JsonPropertyDescription("What would be kept.") @Required @Text(Form.LONG)
            List<String> keeps) {}

    public record Recommendation(
            @JsonPropertyDescription("The environment.") @Required
            String environment,

            @JsonPropertyDescription("The workload, as kind/name.") @Required
            String target,

            @JsonPropertyDescription("The container.") @Required
            String container,

            @JsonPropertyDescription("The advised CPU request.") @Nullable
            String cpu,

            @JsonPropertyDescription("The advised memory request.") @Nullable
            String memory) {}

    public record Progress(
            @JsonPropertyDescription("The namespace concerned.") @Required
            String namespace,

            @JsonPropertyDescription("Whether the whole environment is removed, or only its database.") @Required
            Extent extent,

            @JsonPropertyDescription("When the removal was requested. The grace period starts here.") @Required
            String requestedAt,

            @JsonPropertyDescription("The point of no return. After it, the removal cannot be cancelled.") @Nullable
            String committedAt,

            @JsonPropertyDescription("What the removal is doing or waiting for.") @Text(Form.LONG) @Nullable
            String step) {}
}
