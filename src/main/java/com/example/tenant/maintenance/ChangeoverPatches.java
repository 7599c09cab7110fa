package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.Clusters;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.Postgresql;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The merge patches with which an upgrade or a move changes a Cluster. */
final class ChangeoverPatches {
    private ChangeoverPatches() {}

    static ObjectNode hibernation(boolean on) {
        ObjectNode patch = Json.object();
        MergePatch.annotations(patch).put(Cnpg.HIBERNATION, on ? "on" : "off");
        return patch;
    }

    /**
     * Switches a stopped Cluster to its next lineage. Clients are rejected until that has a base backup, since neither
     * lineage could restore their commits. An upgrade ends hibernation in the same write, so that no server of the old
     * version sees the new folder.
     */
    static ObjectNode switchLineage(Cluster stopped, Changeover record, ArchiveSpec next, Instant now) {
        Changeover.Plan plan = requireNonNull(record.plan());
        ObjectNode lineage = MergePatch.of(stopped, edited -> {
            edited.getMetadata().getAnnotations().put(MetadataKeys.ARCHIVE, plan.to());
            edited.getSpec().getPlugins().stream()
                    .filter(plugin -> Cnpg.PLUGIN.equals(plugin.getName()))
                    .forEach(plugin -> plugin.getParameters().put(Cnpg.SERVER_PARAMETER, next.serverName()));
            if (plan.image() != null) {
                Clusters.setImage(edited.getSpec(), plan.image());
            }
        });
        ObjectNode closing = MergePatch.of(stopped, edited -> rejectClients(edited.getSpec()));
        ObjectNode before = Json.tree(stopped);
        var switched =
                plan.withUndo(MergePatch.inverse(lineage, before)).withReopen(MergePatch.inverse(closing, before));
        return record.withPlan(switched)
                .at(Changeover.Step.STARTING, now)
                .addToPatch(Json.merge(lineage, closing, hibernation(plan.image() == null)));
    }

    private static void rejectClients(ClusterSpec spec) {
        Postgresql postgresql = requireNonNullElseGet(spec.getPostgresql(), Postgresql::new);
        postgresql.setPg_hba(
                Stream.concat(Stream.of(ClusterFacts.REJECT_ALL), Optionals.orEmpty(postgresql.getPg_hba()).stream())
                        .toList());
        if (spec.getExternalClusters() != null) {
            // Subscriptions write without a client. Stopping them costs a second restart, so only if there can be any.
            postgresql.setParameters(new TreeMap<>(Optionals.orEmpty(postgresql.getParameters())));
            postgresql.getParameters().put(Cnpg.LOGICAL_WORKERS, "0");
        }
        spec.setPostgresql(postgresql);
        // With the switchover method, CNPG refuses a new image together with the parameters that it adds for it.
        spec.getAdditionalProperties().replace(Cnpg.UPDATE_METHOD, "restart");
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
