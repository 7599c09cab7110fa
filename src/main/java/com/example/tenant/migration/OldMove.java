package com.example.tenant.migration;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * 0.2.0 moved a database to another bucket as it upgrades one: stopped, and into a new archive. Such a move is carried over
 * if the database has started on the new store, and is otherwise called off, so that today's move can begin.
 *
 * @param patch the Cluster's merge patch
 * @param unseal the archive that goes on, if it may have been sealed
 */
record OldMove(ObjectNode patch, @Nullable String unseal) {

    static Optional<OldMove> on(Cluster cluster) {
        String stored = MetadataKeys.annotation(cluster, OldUpgrade.ANNOTATION);
        if (stored == null
                || !(Json.read(stored, JsonNode.class) instanceof ObjectNode record)
                || !record.path("kind").asText().equals("Move")) {
            return Optional.empty();
        }
        String step = record.path("step").asText();
        if (step.matches("Starting|Proving")
                && !record.hasNonNull("failure")
                && !ClusterFacts.of(cluster).hibernated()) {
            // All that is left is an upgrade's last step: clients return once the new archive has a base backup.
            record.put("step", "Proving")
                    .put("target", "the store " + record.path("target").asText())
                    .remove("kind");
            return Optional.of(new OldMove(MergePatch.annotation(OldUpgrade.ANNOTATION, Json.write(record)), null));
        }
        JsonNode plan = record.path("plan");
        boolean underWay = step.matches("Stopping|Starting|Proving|Returning");
        // The Tenant's pass ends the hibernation, after it has pointed the ObjectStore back.
        ObjectNode patch = underWay ? Json.merge(plan.get("undo"), plan.get("reopen")) : Json.object();
        MergePatch.annotations(patch).putNull(OldUpgrade.ANNOTATION);
        return Optional.of(new OldMove(patch, underWay ? plan.path("from").asText() : null));
    }

    /** Whether the archive was made for this move, and the move is called off. */
    boolean abandons(TenantArchive archive, Cluster cluster) {
        ArchiveSpec spec = archive.getSpec();
        return MergePatch.annotations(patch).path(OldUpgrade.ANNOTATION).isNull()
                && spec.namespace().equals(cluster.getMetadata().getNamespace())
                && spec.clusterUID() == null
                && spec.seal() == null;
    }
}
