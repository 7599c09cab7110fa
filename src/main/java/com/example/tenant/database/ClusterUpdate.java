package com.example.tenant.database;

import static java.util.Objects.requireNonNull;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ResourceDiff;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.RefusedEntries;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;

/** Updates a running Cluster. An overlay field that CNPG or the API server refuses keeps its stored value. */
@Shell
public record ClusterUpdate(Kube kube) {
    private static final List<String> UNREMOVABLE_FIELDS =
            List.of(ExtraVolumes.WAL, ExtraVolumes.TABLESPACES, "postgresUID", "postgresGID");

    /**
     * Returns the Cluster as it is stored after the update.
     *
     * @param own the Cluster without its overlay
     * @param leftOut the overlay paths that the operator itself has refused
     * @param deferred the changes that must not be applied yet
     */
    public Cluster run(
            ReconcileContext context,
            Cluster own,
            ClusterOverlay accepted,
            Set<String> leftOut,
            List<SpecChange> deferred,
            Cluster running) {
        String namespace = running.getMetadata().getNamespace();
        ObjectNode stored = Json.tree(running.getSpec());
        ClusterOverlay overlay = Overlays.withStored(accepted, leftOut, stored);
        Set<String> fields = new TreeSet<>(overlay.paths());
        UNREMOVABLE_FIELDS.stream().filter(stored::has).forEach(fields::add);
        var written = new AtomicReference<>(running);
        context.attempt(ConditionType.DATABASE, namespace, () -> {
            Map<String, String> refused = kube.applier()
                    .applyAccepted(
                            fields,
                            taken -> {
                                List<String> left = fields.stream()
                                        .filter(path -> !taken.contains(path))
                                        .toList();
                                Cluster desired = Overlays.mergeInto(own, overlay.withFieldsFrom(stored, left));
                                return withoutDeferredChanges(deferred, desired, running);
                            },
                            desired -> written.set(kube.applier().update(desired, running)),
                            desired -> running);
            kube.writer().annotate(running, MetadataKeys.OVERLAY_REFUSED, refused.isEmpty() ? null : "true");
            RefusedEntries.report(Reason.OVERLAY_REFUSED, refused, path -> "clusterOverlay." + path);
        });
        Cluster cluster = requireNonNull(written.get());
        if (!Objects.equals(cluster.getSpec().getImageName(), running.getSpec().getImageName())) {
            context.recheckIn(Duration.ZERO);
        }
        if (!cluster.getSpec().getInstances().equals(running.getSpec().getInstances())) {
            warnOfFewerStandbys(context, overlay, cluster);
        }
        return cluster;
    }

    private static Cluster withoutDeferredChanges(List<SpecChange> deferred, Cluster desired, Cluster running) {
        if (!deferred.isEmpty()) {
            ObjectNode spec = Json.tree(desired.getSpec());
            deferred.forEach(change -> change.revertIn(spec));
            desired.setSpec(Json.as(spec, ClusterSpec.class));
        }
        ClusterSpec spec = desired.getSpec();
        boolean newImage = spec.getImageName() != null
                && !spec.getImageName().equals(running.getSpec().getImageName());
        if (newImage && Cnpg.SWITCHOVER.equals(spec.getAdditionalProperties().get(Cnpg.UPDATE_METHOD))) {
            // CNPG refuses to change the image and parameters in one write, so the parameters follow in the next pass.
            var before = running.getSpec().getPostgresql();
            Map<String, String> parameters =
                    new TreeMap<>(Optionals.orEmpty(before == null ? null : before.getParameters()));
            parameters
                    .keySet()
                    .retainAll(ResourceDiff.appliedKeys(running, MetadataKeys.APPLIED, "/spec/postgresql/parameters"));
            spec.getPostgresql().setParameters(parameters);
        }
        return desired;
    }

    public void warnOfFewerStandbys(ReconcileContext context, ClusterOverlay overlay, Cluster cluster) {
        Overlays.fewerStandbys(overlay, cluster.getSpec().getInstances())
                .ifPresent(warning -> kube.warn(
                        context.tenant(),
                        Reason.FEWER_STANDBYS,
                        cluster.getMetadata().getNamespace() + ": " + warning));
    }
}
