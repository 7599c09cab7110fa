package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.database.DatabaseHealth;
import com.example.tenant.database.GrownVolumes;
import com.example.tenant.database.RestoreRequirements;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.k8s.Notice;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Grows a database's volumes before they fill up, and resizes the claims of a database that a full disk stopped. */
@Shell
public record VolumeStep(Kube kube, VolumeGauges gauges) {

    /** Returns the Cluster, with any new sizes recorded in its annotation. */
    public Cluster grow(
            ReconcileContext context, EnvironmentSettings environment, DatabaseSettings settings, Cluster running) {
        Quantity limit = settings.maintenance().growLimit();
        ClusterFacts facts = ClusterFacts.of(running);
        if (limit == null || facts.hibernated() || !facts.everHadPrimary()) {
            return running;
        }
        context.recheckIn(gauges.interval());
        var cluster = new AtomicReference<>(running);
        context.attempt(
                ConditionType.AUTOSCALING,
                settings.namespace(),
                () -> cluster.set(growWithin(limit, context, environment, running)));
        return requireNonNull(cluster.get());
    }

    private Cluster growWithin(
            Quantity limit, ReconcileContext context, EnvironmentSettings environment, Cluster running) {
        String namespace = environment.namespace();
        ClusterFacts facts = ClusterFacts.of(running);
        GrownVolumes grown = GrownVolumes.on(running);
        Map<String, Quantity> sizes = sizes(running);
        sizes.keySet().retainAll(Set.of(GrownVolumes.DATA, ExtraVolumes.WAL));
        sizes.replaceAll((volume, size) -> Quantities.larger(size, grown.sizes().getOrDefault(volume, size)));
        String cause = DatabaseHealth.whyWalPilesUp(running);
        // CNPG stops a database only when the volume with its WAL is full.
        List<String> filling = List.of(sizes.containsKey(ExtraVolumes.WAL) ? ExtraVolumes.WAL : GrownVolumes.DATA);
        if (facts.phase() != ClusterPhase.DISK_FULL) {
            String address = InstanceStatus.primaryAddress(running)
                    .filter(any -> facts.phase() == ClusterPhase.HEALTHY)
                    .orElse(null);
            if (address == null) {
                return running;
            }
            VolumeUsage usage = gauges.read(environment.id(), address, sizes);
            filling = usage.shares(sizes).entrySet().stream()
                    .filter(share -> share.getValue() >= VolumeGrowth.THRESHOLD)
                    .map(Map.Entry::getKey)
                    .sorted()
                    .toList();
            if (!Objects.equals(facts.archiving(), false)) {
                cause = usage.idleSlots().isEmpty()
                        ? ""
                        : ", and the idle replication slot " + String.join(", ", usage.idleSlots()) + " retains WAL";
            }
        }
        if (filling.isEmpty()) {
            return running;
        }
        String finding = "its " + String.join(" and ", filling) + " is over " + Math.round(VolumeGrowth.THRESHOLD * 100)
                + "% full" + cause;
        Instant allowed = requireNonNull(Times.instant(grown.at())).plus(VolumeGrowth.MIN_INTERVAL);
        if (context.now().isBefore(allowed)) {
            throw new Problem(
                    Reason.VOLUME_FILLING, finding + "; it grows again at " + allowed + ", or when you raise its size");
        }
        Map<String, Quantity> larger = new TreeMap<>();
        String bounded = "";
        for (String volume : filling) {
            Quantity size = requireNonNull(sizes.get(volume));
            List<PersistentVolumeClaim> claims = claims(running, volume);
            List<ResourceQuota> quotas = kube.live().in(ResourceQuota.class, namespace);
            VolumeGrowth.Bound bound = VolumeGrowth.bound(size, limit, claims.size(), environment.limits(), quotas);
            bounded = bound.name();
            // Claims that an earlier attempt enlarged are already charged to the quota.
            Stream.concat(
                            VolumeGrowth.next(size, bound).stream(),
                            claims.stream()
                                    .map(VolumeStep::request)
                                    .filter(request -> Quantities.exceeds(request, size)))
                    .max(Comparator.comparing(Quantities::value))
                    .ifPresent(next -> {
                        // Claims first: CNPG stops reconciling a Cluster if the resize of its claims is refused.
                        enlarge(claims, next);
                        larger.put(volume, next);
                    });
        }
        if (larger.isEmpty()) {
            throw new Problem(Reason.VOLUME_FILLING, finding + "; " + bounded + " lets it grow no further");
        }
        ObjectNode patch = MergePatch.annotation(MetadataKeys.GROWN, Json.write(grown.with(larger, context.now())));
        Cluster recorded = kube.writer().patch(running, patch);
        String newSizes = larger.values().stream().map(Quantity::toString).collect(Collectors.joining(" and "));
        String message = namespace + ": " + finding + "; it grows to " + newSizes;
        kube.events().record(context.tenant(), new Notice(!cause.isEmpty(), Reason.VOLUME_GROWN, message));
        return recorded;
    }

    /** CNPG does not resize the claims of a Cluster that it has stopped for lack of space. */
    public void resizeClaimsIfDiskFull(ReconcileContext context, Cluster cluster) {
        if (ClusterFacts.of(cluster).phase() == ClusterPhase.DISK_FULL) {
            context.attempt(
                    ConditionType.DATABASE,
                    cluster.getMetadata().getNamespace(),
                    () -> sizes(cluster).forEach((volume, size) -> enlarge(claims(cluster, volume), size)));
        }
    }

    private static Map<String, Quantity> sizes(Cluster cluster) {
        Map<String, Quantity> sizes = new TreeMap<>(ExtraVolumes.sizes(RestoreRequirements.of(cluster.getSpec())));
        ExtraVolumes.sizeOf(Json.tree(cluster.getSpec().getStorage()))
                .ifPresent(size -> sizes.put(GrownVolumes.DATA, size));
        return sizes;
    }

    private List<PersistentVolumeClaim> claims(Cluster cluster, String volume) {
        return new ClusterObjects(kube.live(), cluster)
                .list(PersistentVolumeClaim.class, Cnpg.PVC_ROLE).stream()
                        .filter(claim -> !claim.isMarkedForDeletion()
                                && volume.equals(SnapshotFacts.extraVolume(
                                                claim.getMetadata().getLabels(), Map.of())
                                        .orElse(GrownVolumes.DATA)))
                        .toList();
    }

    private static Map<String, Quantity> requests(PersistentVolumeClaim claim) {
        return claim.getSpec().getResources().getRequests();
    }

    private static Quantity request(PersistentVolumeClaim claim) {
        return requireNonNull(requests(claim).get("storage"));
    }

    private void enlarge(List<PersistentVolumeClaim> claims, Quantity size) {
        for (PersistentVolumeClaim claim : claims) {
            if (Quantities.exceeds(size, request(claim))) {
                ObjectNode patch =
                        MergePatch.of(claim, edited -> requests(edited).put("storage", size));
                kube.writer().patch(claim, patch);
            }
        }
    }
}
