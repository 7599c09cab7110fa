package com.example.tenant.migration;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperationPlanBuilder;
import com.example.tenant.api.DatabaseOperationSpecBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.Writers;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.operation.SwitchPlans;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * 0.2.0 kept an upgrade in an annotation of its Cluster. It becomes a DatabaseOperation in the matching phase.
 *
 * @param patch the Cluster's merge patch, which takes the annotation off
 */
record OldUpgrade(DatabaseOperation.Spec spec, DatabaseOperation.State state, ObjectNode patch) {
    static final String ANNOTATION = MetadataKeys.PREFIX + "changeover";

    /** {@code archives} are the tenant's. Throws if the annotation cannot be parsed, since an upgrade may be half done. */
    static Optional<OldUpgrade> on(Cluster cluster, List<TenantArchive> archives, Instant now) {
        String stored = MetadataKeys.annotation(cluster, ANNOTATION);
        TenantArchive current =
                Lineage.archiveOf(archives, ClusterFacts.of(cluster)).orElse(null);
        if (stored == null || current == null) {
            return Optional.empty();
        }
        JsonNode record = Json.read(stored, JsonNode.class);
        JsonNode plan = record.path("plan");
        String step = record.path("step").asText();
        String failure = record.path("failure").textValue();
        String target = record.path("target").asText();
        Image image = plan.hasNonNull("image") ? Json.as(plan.get("image"), Image.class) : new Image(target, null);
        ArchiveSpec own = current.getSpec();
        DatabaseOperation.Spec spec = DatabaseOperationSpecBuilder.builder()
                .type(target.startsWith("the store ") ? DatabaseOperation.Type.MOVE : DatabaseOperation.Type.UPGRADE)
                .tenant(own.tenant())
                .environment(own.environment())
                .namespace(own.namespace())
                .clusterName(own.clusterName())
                .clusterUID(cluster.getMetadata().getUid())
                .from(plan.path("from").asText(current.name()))
                .target(target)
                .major(image.major())
                .staged(record.path("staged").asBoolean())
                .build();
        DatabaseOperation.Phase phase = switch (step) {
            case "Stopping" -> DatabaseOperation.Phase.STOPPING;
            case "Starting" ->
                failure == null ? DatabaseOperation.Phase.SWITCHING : DatabaseOperation.Phase.ROLLING_BACK;
            case "Proving" -> DatabaseOperation.Phase.STARTING;
            case "Analyzing" -> DatabaseOperation.Phase.FINISHING;
            // It goes through the clean-up, which seals the archive that was made for it.
            case "Failed" -> DatabaseOperation.Phase.ROLLING_BACK;
            default -> DatabaseOperation.Phase.PREPARING;
        };
        DatabaseOperation.State state = DatabaseOperation.State.first(phase, now)
                .withFailure(failure)
                .withTo(plan.path("to").textValue())
                .withStep(step.equals("Waiting") ? DatabaseOperation.Step.WAITING : DatabaseOperation.Step.BACKING_UP)
                .withUpdating(
                        record.hasNonNull("updating")
                                ? List.of(Json.as(record.get("updating"), DatabaseOperation.Extension[].class))
                                : null);
        ObjectNode patch = MergePatch.annotation(ANNOTATION, null);
        if (!plan.isObject() || step.equals("Failed")) {
            return Optional.of(new OldUpgrade(spec, state, patch));
        }
        String since = record.path("since").asText();
        DatabaseOperation.Plan patches = storedPatches(cluster, plan);
        if (step.equals("Stopping")) {
            patches = SwitchPlans.ofUpgrade(
                    cluster,
                    archives.stream()
                            .filter(next -> next.name().equals(plan.path("to").asText()))
                            .findFirst()
                            .orElseThrow(
                                    () -> new Problem(Reason.ARCHIVE_MISSING, "the upgrade's next archive has gone")),
                    image);
            // It was being hibernated. It stays stopped, in the way that an operation stops it.
            patch = Json.merge(patch, Writers.hibernate(false), SwitchPlans.pause(now));
        } else if (phase == DatabaseOperation.Phase.ROLLING_BACK) {
            patch = Json.merge(plan.get("reopen"), patch);
            patch.withObjectProperty("spec").remove(Cnpg.UPDATE_METHOD);
        }
        return Optional.of(new OldUpgrade(
                spec,
                state.withStoppedAt(since)
                        .withSwitchedAt(step.equals("Stopping") ? null : since)
                        .withPlan(patches.withKeepBackupsFor(
                                        plan.path("keepBackupsFor").textValue())
                                .withBackup(plan.path("backup").textValue())
                                .withBackupSeconds(
                                        plan.hasNonNull("backupSeconds")
                                                ? plan.get("backupSeconds").asLong()
                                                : null)),
                patch));
    }

    private static DatabaseOperation.Plan storedPatches(Cluster cluster, JsonNode plan) {
        return DatabaseOperationPlanBuilder.builder()
                .change("{}")
                .undo(Json.write(Json.merge(plan.get("undo"), plan.get("reopen"))))
                .reopen(Json.write(Json.tree(plan.get("reopen"))))
                .smartShutdownTimeout(cluster.getSpec().getSmartShutdownTimeout())
                .build();
    }
}
