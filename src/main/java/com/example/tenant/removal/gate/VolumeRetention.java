package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.RetainedDataBuilder;
import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which volumes outlive an environment's removal. They are recorded and set to Retain before a claim is deleted. */
public final class VolumeRetention {
    private final Removal removal;
    private final Removal.Target target;
    private final Evidence.NamespaceEvidence namespaceEvidence;
    private final @Nullable TenantArchive archive;
    private final Instant now;

    VolumeRetention(Removal removal, Removal.Target target, Evidence evidence, Instant now) {
        this.removal = removal;
        this.target = target;
        this.namespaceEvidence = evidence.at(target);
        this.archive = archiveOf(target, evidence).orElse(null);
        this.now = now;
    }

    /** Whether the PersistentVolume would be retained if its environment, unless ephemeral, were removed now. */
    public static boolean wouldKeep(VolumeFacts volume, NamespaceInventory inventory, DeletionRules.Volumes rules) {
        return volume.entry() != null
                && (volume.cluster() == null
                        ? rules.application() == DeletionSpec.Policy.RETAIN
                        : inventory.clusters().stream()
                                .noneMatch(cluster -> cluster.name().equals(volume.cluster())
                                        && !cluster.isPrimaryClaim(volume.ref().name())));
    }

    /** The archive of the database that is being removed, or else the one that this removal created. */
    private static Optional<TenantArchive> archiveOf(Removal.Target target, Evidence evidence) {
        ObjectRef namespace = evidence.at(target).namespace();
        List<String> claims = evidence.at(target).inventory().volumes().stream()
                .map(volume -> volume.ref().uid())
                .toList();
        return evidence.archivesOf(target).stream()
                .filter(archive -> {
                    ArchiveSpec spec = archive.getSpec();
                    return spec.seal() != null
                            && !spec.erasingOrErased()
                            && (Optionals.orEmpty(target.clusterUids()).contains(String.valueOf(spec.clusterUID()))
                                    || !Collections.disjoint(spec.seal().clearedUIDs(), claims)
                                    || (spec.retained() != null
                                            && namespace != null
                                            && isOfThisRemoval(spec.retained(), target, namespace)));
                })
                .max(Lineage.OLDEST_FIRST);
    }

    private static boolean isOfThisRemoval(RetainedData retained, Removal.Target target, ObjectRef namespace) {
        return target.removesNamespace()
                ? namespace.uid().equals(retained.namespaceUID())
                : !requireNonNullElse(Times.instant(retained.since()), Instant.MIN)
                        .isBefore(Times.roundedUp(target.requestedAt()));
    }

    private boolean keepsAnything() {
        return !target.ephemeral() && namespaceEvidence.namespace() != null;
    }

    private List<RetainedVolume> recorded() {
        return archive == null ? List.of() : archive.getSpec().retainedVolumes();
    }

    /** Empty once every volume that is to stay is recorded and marked. */
    List<Action> actions() {
        Map<String, RetainedVolume> wanted = new TreeMap<>();
        recorded()
                .forEach(entry -> wanted.put(
                        entry.uid(),
                        isOfFormerPrimary(entry) ? entry.withUse(RetainedVolume.Use.STANDBY, false) : entry));
        List<Action> actions = new ArrayList<>();
        for (VolumeFacts volume : namespaceEvidence.inventory().volumes()) {
            entryFor(volume).ifPresent(entry -> {
                wanted.put(entry.uid(), entry);
                if (archive != null && !archive.name().equals(volume.retainedFor())) {
                    actions.add(new Action.RetainVolume(volume, archive.name()));
                }
            });
        }
        List<RetainedVolume> volumes = List.copyOf(wanted.values());
        if (!volumes.equals(recorded())) {
            // The record comes first, so that the archive lists every volume that is marked for it.
            actions.add(0, new Action.RecordVolumes(target, archive, record(volumes)));
        }
        return List.copyOf(actions);
    }

    /** Must run before each deletion that also deletes Secrets. */
    Stream<Action> keepSecrets() {
        RetainedData stored = archive == null ? null : archive.getSpec().retained();
        return keepsAnything()
                ? Stream.of(new Action.KeepSecrets(target, archive, stored != null ? stored : record(List.of())))
                : Stream.empty();
    }

    private RetainedData record(List<RetainedVolume> volumes) {
        var fresh = RetainedDataBuilder.builder()
                .namespaceUID(
                        target.removesNamespace()
                                ? requireNonNull(namespaceEvidence.namespace()).uid()
                                : null)
                .since(Times.stamp(Times.roundedUp(now)))
                .keepVolumesFor(target.rules().volumes().keepFor())
                .volumes(volumes)
                .build();
        RetainedData was = archive == null ? null : archive.getSpec().retained();
        return was == null ? fresh : fresh.withSecrets(was.secrets(), was.secretsLeftOut(), null);
    }

    /** The volume's entry in the archive. Empty if it is deleted with its claim, or this removal does not affect it. */
    private Optional<RetainedVolume> entryFor(VolumeFacts volume) {
        RetainedVolume entry = volume.entry();
        if (entry == null || !keepsAnything()) {
            return Optional.empty();
        }
        if (volume.cluster() == null) {
            DeletionRules.Volumes rules = target.rules().volumes();
            boolean kept = target.removesNamespace() && wouldKeep(volume, namespaceEvidence.inventory(), rules);
            return kept ? Optional.of(entry) : Optional.empty();
        }
        if (!target.removesCluster(volume.cluster())) {
            return Optional.empty();
        }
        RetainedVolume known = recorded().stream()
                .filter(other -> other.uid().equals(entry.uid()))
                .findFirst()
                .orElse(null);
        ClusterFacts cluster = clusterOf(volume.cluster()).orElse(null);
        boolean waived = removal.waived().contains(volume.ref().uid())
                || !Collections.disjoint(volume.ref().owners(), removal.waived())
                || (cluster != null && removal.waived().contains(cluster.uid()));
        if (known != null && cluster == null) {
            return Optional.of(known);
        }
        if (containsTheDatabase(volume, entry, cluster)) {
            return Optional.of(entry.withUse(RetainedVolume.Use.DATABASE, waived));
        }
        boolean holdsSnapshots =
                archive != null && archive.getSpec().snapshotVolumes().contains(entry.name());
        return Optional.of(entry.withUse(RetainedVolume.Use.STANDBY, false))
                .filter(standby -> known != null || holdsSnapshots);
    }

    private boolean containsTheDatabase(VolumeFacts volume, RetainedVolume entry, @Nullable ClusterFacts cluster) {
        if (cluster != null && cluster.primary() != null) {
            return cluster.isPrimaryClaim(volume.ref().name());
        }
        if (volume.borrowedFromArchive()) {
            return false;
        }
        if (cluster != null) {
            return !volume.initializing()
                    || volume.ref().createdAt().isBefore(cluster.ref().createdAt());
        }
        // Once the gate has deleted the Cluster, a volume that it did not record is being deleted.
        return removal.waived().contains(volume.ref().uid())
                || (entry.use() == RetainedVolume.Use.DATABASE
                        && !volume.initializing()
                        && (archive == null || archive.getSpec().retained() == null));
    }

    /** True after a failover between two attempts to delete the Cluster. */
    private boolean isOfFormerPrimary(RetainedVolume entry) {
        return entry.use() == RetainedVolume.Use.DATABASE
                && clusterOf(Optionals.orEmpty(entry.claim().labels()).get(Cnpg.CLUSTER))
                        .filter(cluster -> cluster.primary() != null
                                && !cluster.isPrimaryClaim(entry.claim().name()))
                        .isPresent();
    }

    private Optional<ClusterFacts> clusterOf(@Nullable String name) {
        return namespaceEvidence.inventory().clusters().stream()
                .filter(cluster -> cluster.name().equals(name))
                .findFirst();
    }
}
