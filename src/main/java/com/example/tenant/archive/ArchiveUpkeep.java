package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Hold;
import com.example.tenant.api.Reported;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Records in an archive what became of its Cluster, and applies its holds. Works without a Tenant. */
@Shell
public record ArchiveUpkeep(Kube kube, InstallationId installation) {
    /** Returns true if this call found that the Cluster is lost. */
    public boolean run(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        // The cache lacks a Cluster whose labels were removed, and lacks all Clusters while their CRD is missing.
        boolean lost = spec.phase() == TenantArchive.Phase.LIVE
                && spec.clusterUID() != null
                && kube.caches().serves(Cluster.class)
                && !clusterExists(kube.caches(), spec)
                && !clusterExists(kube.live(), spec);
        List<Hold.Period> holds = Holds.history(archive, kube.now());
        TenantArchive wanted = lost
                ? Archives.lost(archive, kube.now())
                : clusterExists(kube.caches(), spec) ? installation.recordIn(archive) : archive;
        kube.writer().change(archive, withReported(Archives.withHoldHistory(wanted, holds)));
        Holds.changeEvents(archive, holds).forEach(notice -> kube.events().record(archive, notice));
        if (spec.onHold()) {
            suspendRetention(archive);
        }
        if (lost) {
            kube.warn(
                    tenantOrArchive(archive),
                    Reason.CLUSTER_LOST,
                    spec.namespace() + ": the Cluster " + spec.clusterName()
                            + " has vanished, and the operator did not remove it; its backups are in the archive "
                            + archive.name());
        }
        return lost;
    }

    /** Only adds, since Backup objects are deleted long before the workers must have seen them. */
    private TenantArchive withReported(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.otherLocations().isEmpty()
                || spec.phase() != TenantArchive.Phase.LIVE
                || !clusterExists(kube.caches(), spec)) {
            return archive;
        }
        Reported before = requireNonNullElse(Archives.state(archive).reported(), new Reported(1, List.of()));
        NamespaceInventory inventory = InventoryReader.read(kube.caches(), spec.namespace());
        Lineage lineage = Lineage.of(archive, kube.caches().of(TenantArchive.class, spec.tenant(), spec.namespace()));
        Map<String, Reported.Backup> backups = new TreeMap<>();
        before.backups().forEach(backup -> backups.put(backup.id(), backup));
        inventory.backups().stream()
                .filter(backup -> backup.completed() && backup.id() != null && lineage.includes(backup))
                .map(backup -> new Reported.Backup(
                        requireNonNull(backup.id()), Times.stamp(backup.endedAt()), backup.endLsn()))
                .forEach(backup -> backups.put(backup.id(), backup));
        long timeline = inventory.clusters().stream()
                .filter(cluster -> cluster.uid().equals(spec.clusterUID()))
                .mapToLong(cluster -> requireNonNullElse(cluster.timeline(), 1L))
                .reduce(before.timeline(), Math::max);
        var reported = new Reported(
                timeline,
                backups.values().stream()
                        .skip(Math.max(0, backups.size() - Reported.MAX_BACKUPS))
                        .toList());
        return Archives.withState(archive, Archives.state(archive).withReported(reported));
    }

    /** The Tenant's reconcile removes the policy too, but the Tenant may be missing or have invalid settings. */
    private void suspendRetention(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        ObjectStore store = kube.caches().get(ObjectStore.class, spec.namespace(), spec.clusterName());
        if (store != null && store.getSpec().getRetentionPolicy() != null && clusterExists(kube.caches(), spec)) {
            kube.writer().change(store, ObjectStores.withoutRetention(store));
        }
    }

    public static boolean clusterExists(View view, ArchiveSpec spec) {
        Cluster cluster = view.get(Cluster.class, spec.namespace(), spec.clusterName());
        return cluster != null && isOf(spec, cluster);
    }

    /** Whether it is the Cluster's archive, or an earlier one of the same Cluster. */
    public static boolean isOf(ArchiveSpec spec, Cluster cluster) {
        return cluster.getMetadata().getUid().equals(spec.clusterUID());
    }

    private HasMetadata tenantOrArchive(TenantArchive archive) {
        try {
            return requireNonNullElse(kube.caches().get(Tenant.class, archive.tenant()), archive);
        } catch (Problem unreadable) {
            return archive;
        }
    }
}
