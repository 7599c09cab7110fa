package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = Sizing.ONE_IMAGE, message = Sizing.ONE_IMAGE_ADVICE)
@RecordBuilder
public record PostgresSpec(
        @JsonPropertyDescription(
                "True by default. False removes a running database, with the same checks as a deletion.")
        @Nullable
        Boolean enabled,

        @JsonPropertyDescription("The PostgresClass that gives the defaults. If unset, the one named default.")
        @Text(Form.OBJECT_NAME)
        @Nullable
        String className,

        @JsonPropertyDescription(
                "The name of the Cluster in each namespace. db by default. For the whole Tenant only; immutable.")
        @Text(Form.CLUSTER_NAME)
        @Nullable
        String clusterName,

        @JsonPropertyDescription(Sizing.IMAGE) @Nullable String imageName,
        @JsonPropertyDescription(Sizing.CATALOG) Sizing.@Nullable Catalog imageCatalogRef,

        @JsonPropertyDescription(Sizing.INSTANCES) @Min(1) @Max(16) @Nullable
        Integer instances,

        @JsonPropertyDescription(Sizing.STORAGE) Sizing.@Nullable Storage storage,
        @JsonPropertyDescription(Sizing.RESOURCES) Sizing.@Nullable Resources resources,

        @JsonPropertyDescription(Sizing.PARAMETERS) @Size(max = 128) @Text(Form.LONG) @Nullable
        Map<String, String> parameters,

        @JsonPropertyDescription(Sizing.POOLER) Sizing.@Nullable Pool pooler,

        @JsonPropertyDescription("The databases. By default one, app, owned by app. Removing an entry never drops it.")
        @KeyedBy("name")
        @Size(min = 1, max = 32)
        @Nullable
        List<Sql.DatabaseEntry> databases,

        @JsonPropertyDescription("Roles besides the databases' owners. Removing an entry never drops the role.")
        @KeyedBy("name")
        @Size(max = 32)
        @Nullable
        List<Sql.RoleEntry> roles,

        @JsonPropertyDescription("Logical replication out of this database.") @KeyedBy("name") @Size(max = 16) @Nullable
        List<Sql.PublicationEntry> publications,

        @JsonPropertyDescription("Logical replication into this database.") @KeyedBy("name") @Size(max = 16) @Nullable
        List<Sql.SubscriptionEntry> subscriptions,

        @JsonPropertyDescription("When, how and where to back up.") @Nullable
        BackupConfig backup,

        @JsonPropertyDescription("Scheduled restore drills.") @Nullable
        DrillConfig drill,

        @JsonPropertyDescription("True stops the instances and keeps their volumes.") @Nullable
        Boolean hibernated,

        @JsonPropertyDescription(
                "Recommend: a VerticalPodAutoscaler that advises on the instances' size and changes nothing.")
        @OneOf("Recommend")
        @Nullable
        String vertical,

        @JsonPropertyDescription(OnExistingArchive.DESCRIPTION) @Nullable
        OnExistingArchive onExistingArchive,

        @JsonPropertyDescription(
                "What a new database starts from. Set it on an environment. It is applied once: leaving it in the manifest does not repeat the restore.")
        @Nullable
        RestoreFrom restoreFrom,

        @JsonPropertyDescription(Sizing.OVERLAY) @Nullable JsonNode clusterOverlay,

        @JsonPropertyDescription("A running Cluster to adopt. Set it on an environment. It is applied once.") @Nullable
        Adopt adopt,

        @JsonPropertyDescription(Maintenance.EVICTABLE) @Nullable
        Boolean evictable,

        @JsonPropertyDescription(Maintenance.DESCRIPTION) @Nullable
        Maintenance maintenance,

        @JsonPropertyDescription(Approval.DESCRIPTION) @Nullable
        Approval approve,

        @JsonPropertyDescription(SelfService.DESCRIPTION) @Nullable
        SelfService selfService)
        implements PostgresSpecBuilder.With {}
