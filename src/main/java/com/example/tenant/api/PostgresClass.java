package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Group(Api.GROUP)
@Version(Api.VERSION)
@Plural("postgresclasses")
@JsonClassDescription("Defaults for tenants' databases: image, size, backup destination and deletion rules.")
@ValidationRule(value = "has(self.spec)", message = "write a spec, with backup.objectStore at least")
@AdditionalPrinterColumn(name = "Image", jsonPath = ".spec.imageName")
@AdditionalPrinterColumn(name = "Instances", jsonPath = ".spec.instances", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Destination", jsonPath = ".spec.backup.objectStore.destinationPath")
@AdditionalPrinterColumn(name = "Retention", jsonPath = ".spec.backup.retentionPolicy")
@AdditionalPrinterColumn(name = "Rollout", jsonPath = ".status.rollout.phase")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class PostgresClass extends CustomResource<PostgresClass.Spec, PostgresClass.State> implements Named {

    @JsonClassDescription("The observed state of the databases that use this class.")
    public record State(
            @JsonPropertyDescription("The progress of the last change that restarts databases.")
            Rollout.@Nullable Progress rollout) {}

    @JsonClassDescription("The defaults. A Tenant overrides them, and an environment overrides its Tenant.")
    @ValidationRule(value = Sizing.ONE_IMAGE, message = Sizing.ONE_IMAGE_ADVICE)
    public record Spec(
            @JsonPropertyDescription(Sizing.IMAGE) @Nullable String imageName,
            @JsonPropertyDescription(Sizing.CATALOG) Sizing.@Nullable Catalog imageCatalogRef,

            @JsonPropertyDescription(Sizing.INSTANCES) @Min(1) @Max(16) @Nullable
            Integer instances,

            @JsonPropertyDescription(Sizing.STORAGE) Sizing.@Nullable Storage storage,
            @JsonPropertyDescription(Sizing.RESOURCES) Sizing.@Nullable Resources resources,

            @JsonPropertyDescription("The CPU and memory of the backup sidecar beside each instance.")
            Sizing.@Nullable Resources sidecarResources,

            @JsonPropertyDescription(Sizing.PARAMETERS) @Size(max = 128) @Text(Form.LONG) @Nullable
            Map<String, String> parameters,

            @JsonPropertyDescription(Sizing.POOLER) Sizing.@Nullable Pool pooler,

            @JsonPropertyDescription("Which nodes databases and poolers run on.") @Nullable
            Placement placement,

            @JsonPropertyDescription(
                    "Metadata for the instances' service account, such as a cloud identity. {tenant} and {environment} are replaced.")
            @Nullable
            AccountTemplate serviceAccountTemplate,

            @JsonPropertyDescription(OnExistingArchive.DESCRIPTION) @Nullable
            OnExistingArchive onExistingArchive,

            @JsonPropertyDescription("Default deletion rules.") @Nullable
            Deletion deletion,

            @JsonPropertyDescription("Scheduled restore drills.") @Nullable
            DrillConfig drill,

            @JsonPropertyDescription("When, how and where to back up.") @Nullable
            BackupConfig backup,

            @JsonPropertyDescription(Sizing.OVERLAY) @Nullable
            JsonNode clusterOverlay,

            @JsonPropertyDescription(Maintenance.EVICTABLE) @Nullable
            Boolean evictable,

            @JsonPropertyDescription(Maintenance.DESCRIPTION) @Nullable
            Maintenance maintenance,

            @JsonPropertyDescription(Approval.DESCRIPTION) @Nullable
            Approval approve,

            @JsonPropertyDescription("How a change of this class that restarts databases is rolled out.") @Nullable
            Rollout rollout,

            @JsonPropertyDescription(SelfService.DESCRIPTION) @Nullable
            SelfService selfService) {}

    public record Deletion(
            @JsonPropertyDescription(DeletionSpec.BACKUP) DeletionSpec.@Nullable Mode backup,

            @JsonPropertyDescription(DeletionSpec.MAX_BACKUP_AGE)
            @Text(Form.DURATION)
            @ValidationRule(value = DeletionSpec.POSITIVE, message = DeletionSpec.POSITIVE_ADVICE)
            @Nullable
            String maxBackupAge,

            @JsonPropertyDescription("How long everything keeps running before the removal starts. 0s by default.")
            @Text(Form.DURATION)
            @Nullable
            String gracePeriod,

            @JsonPropertyDescription(DeletionSpec.KEEP_BACKUPS_FOR) @Text(Form.KEEP) @Nullable
            String keepBackupsFor,

            @JsonPropertyDescription(DeletionSpec.KEEP_VOLUMES_FOR) @Text(Form.KEEP_VOLUMES) @Nullable
            String keepVolumesFor,

            @JsonPropertyDescription(DeletionSpec.APPLICATION_VOLUMES)
            DeletionSpec.@Nullable Policy applicationVolumes) {}
}
