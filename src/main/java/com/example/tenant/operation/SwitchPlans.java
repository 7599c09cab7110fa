package com.example.tenant.operation;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.DatabaseOperationPlanBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.Writers;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.stream.Stream;

/** The merge patches with which an operation changes its Cluster, and changes it back. */
public final class SwitchPlans {
    private SwitchPlans() {}

    /** Clients are rejected until the next archive has a base backup, since neither archive could restore their commits. */
    public static DatabaseOperation.Plan ofUpgrade(Cluster running, TenantArchive next, Image image) {
        ObjectNode lineage = MergePatch.of(running, edited -> {
            edited.getMetadata().getAnnotations().put(MetadataKeys.ARCHIVE, next.name());
            edited.getSpec().getPlugins().stream()
                    .filter(plugin -> Cnpg.PLUGIN.equals(plugin.getName()))
                    .forEach(plugin -> plugin.getParameters()
                            .put(Cnpg.SERVER_PARAMETER, next.getSpec().serverName()));
            Clusters.setImage(edited.getSpec(), image);
        });
        ObjectNode closing = Writers.reject(running, false);
        return of(running, Json.merge(lineage, closing)).withReopen(Json.write(Writers.undo(closing, running)));
    }

    /** {@code patch} takes the running Cluster to {@code desired}, as far as the operator has set its fields. */
    static DatabaseOperation.Plan ofVolumes(Cluster running, Cluster desired, ObjectNode patch) {
        ObjectNode wanted = Json.tree(desired.getSpec());
        ObjectNode present = Json.tree(running.getSpec());
        ObjectNode spec = patch.withObjectProperty("spec");
        // CloudNativePG starts no instance that lacks a claim for a volume in the spec.
        Stream.of(ExtraVolumes.WAL, ExtraVolumes.TABLESPACES)
                .filter(field -> present.has(field) && !wanted.has(field))
                .forEach(spec::putNull);
        MergePatch.annotations(patch).putNull(MetadataKeys.GROWN);
        return of(running, patch);
    }

    private static DatabaseOperation.Plan of(Cluster running, ObjectNode change) {
        return DatabaseOperationPlanBuilder.builder()
                .change(Json.write(change))
                .undo(Json.write(Writers.undo(change, running)))
                .smartShutdownTimeout(running.getSpec().getSmartShutdownTimeout())
                .build();
    }

    /** Tells CloudNativePG to leave the Cluster alone. A smart shutdown would refuse new clients while it waits for the sessions to end. */
    public static ObjectNode pause(Instant now) {
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch).put(Cnpg.RECONCILIATION, "disabled").put(MetadataKeys.PAUSED_AT, now.toString());
        patch.putObject("spec").put("smartShutdownTimeout", 0);
        return patch;
    }
}
