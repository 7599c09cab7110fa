package com.example.tenant.database;

import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.OverlayFields;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges a clusterOverlay into a Cluster. The fields that the operator sets take precedence. */
public final class Overlays {
    public static final String SYNCHRONOUS = "postgresql.synchronous";

    private static final String EXTERNALS = "externalClusters";

    private Overlays() {}

    /** Returns a new Cluster, and does not modify the given one. */
    public static Cluster mergeInto(Cluster own, ClusterOverlay overlay) {
        ObjectNode spec = Json.tree(own.getSpec());
        ClusterOverlay fitted = withinInstances(overlay, own.getSpec().getInstances());
        if (spec.at("/bootstrap/initdb").isMissingNode()) {
            fitted = fitted.without(OverlayFields.INITDB_FIELDS);
        }
        JsonNode snapshots = spec.at("/bootstrap/recovery/volumeSnapshots");
        if (snapshots.isObject()) {
            // CNPG needs a snapshot for each volume, so volumes without one are added after the restore has ended.
            Stream<String> wal = Stream.of(ExtraVolumes.WAL).filter(snapshots::has);
            Stream<String> tablespaces = snapshots
                    .path("tablespaceStorage")
                    .propertyStream()
                    .map(entry -> ExtraVolumes.tablespace(entry.getKey()));
            fitted = ExtraVolumes.only(fitted, Stream.concat(wal, tablespaces).collect(Collectors.toSet()));
        }
        // A list that was taken from the stored Cluster has the operator's entries too.
        fitted.get(EXTERNALS)
                .valueStream()
                .filter(external -> !external.path("name").asText().matches(OverlayFields.RESERVED_EXTERNAL_CLUSTERS))
                .forEach(external -> spec.withArrayProperty(EXTERNALS).add(external));
        fitted = fitted.without(List.of(EXTERNALS));
        var cluster = new Cluster();
        cluster.setMetadata(own.getMetadata().toBuilder().build());
        cluster.setSpec(Json.as(Json.merge(fitted.tree(), spec), ClusterSpec.class));
        return cluster;
    }

    /** Returns the overlay with the stored spec's values in place of the fields that were left out. */
    public static ClusterOverlay withStored(ClusterOverlay accepted, Set<String> leftOut, JsonNode stored) {
        return accepted.withFieldsFrom(
                stored,
                OverlayFields.ALLOWED.stream()
                        .filter(path -> leftOut.stream().anyMatch(out -> (path + ".").startsWith(out + ".")))
                        .toList());
    }

    /** Caps synchronous standbys, so that one class fits any number of instances. CNPG refuses more than exist. */
    public static ClusterOverlay withinInstances(ClusterOverlay overlay, long instances) {
        ClusterOverlay fitted = overlay;
        if (overlay.get(SYNCHRONOUS) instanceof ObjectNode synchronous) {
            long standbys = instances
                    - 1
                    + synchronous.path("standbyNamesPre").size()
                    + synchronous.path("standbyNamesPost").size();
            if (synchronous.path("number").asLong() > standbys) {
                fitted = standbys == 0
                        ? fitted.without(List.of(SYNCHRONOUS))
                        : fitted.with(SYNCHRONOUS, synchronous.put("number", standbys));
            }
        }
        for (String olderForm : List.of("minSyncReplicas", "maxSyncReplicas")) {
            if (overlay.get(olderForm).asLong() >= instances) {
                fitted = fitted.with(olderForm, LongNode.valueOf(instances - 1));
            }
        }
        return fitted;
    }

    /** Returns a warning if commits are confirmed by fewer standbys than the overlay asks for. */
    public static Optional<String> fewerStandbys(ClusterOverlay overlay, long instances) {
        ClusterOverlay fitted = withinInstances(overlay, instances);
        long standbys = standbys(fitted);
        return standbys < standbys(overlay)
                ? Optional.of("with instances: " + instances + ", a commit waits for " + standbys + " of the "
                        + standbys(overlay) + " standbys that clusterOverlay asks for")
                : Optional.empty();
    }

    private static long standbys(ClusterOverlay overlay) {
        return Math.max(
                overlay.get(SYNCHRONOUS).path("number").asLong(),
                overlay.get("maxSyncReplicas").asLong());
    }
}
