package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.Writers;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.List;

/** The merge patches with which an upgrade changes a Cluster. */
final class ChangeoverPatches {
    private ChangeoverPatches() {}

    /**
     * Switches a stopped Cluster to its next lineage. Clients are rejected until that has a base backup, since neither
     * lineage could restore their commits. It ends hibernation in the same write, so that no server of the old
     * version sees the new folder.
     */
    static ObjectNode switchLineage(Cluster stopped, Changeover record, ArchiveSpec next, Instant now) {
        Changeover.Plan plan = requireNonNull(record.plan());
        ObjectNode lineage = MergePatch.of(stopped, edited -> {
            edited.getMetadata().getAnnotations().put(MetadataKeys.ARCHIVE, plan.to());
            edited.getSpec().getPlugins().stream()
                    .filter(plugin -> Cnpg.PLUGIN.equals(plugin.getName()))
                    .forEach(plugin -> plugin.getParameters().put(Cnpg.SERVER_PARAMETER, next.serverName()));
            Clusters.setImage(edited.getSpec(), requireNonNull(plan.image()));
        });
        ObjectNode closing = Writers.reject(stopped, false);
        var switched = plan.withUndo(Writers.undo(lineage, stopped)).withReopen(Writers.undo(closing, stopped));
        return record.withPlan(switched)
                .at(Changeover.Step.STARTING, now)
                .addToPatch(Json.merge(lineage, closing, Writers.hibernate(false)));
    }

    /** Switches the Cluster back to its previous lineage. */
    static ObjectNode rollBack(Changeover record) {
        return Json.tree(requireNonNull(record.plan()).undo());
    }

    /** Lets clients in again. After a failure the image changes back, so the next pass restores the update method. */
    static ObjectNode allowClients(Changeover record) {
        ObjectNode patch = Json.tree(requireNonNull(record.plan()).reopen());
        patch.withObjectProperty("spec").remove(record.failure() == null ? List.of() : List.of(Cnpg.UPDATE_METHOD));
        return patch;
    }
}
