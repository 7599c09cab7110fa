package com.example.tenant.cnpg;

import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.View;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;

/** Reads a namespace's Clusters, claims, Backups and snapshots, leaving out the Clusters and claims of copies. */
@Shell
public final class InventoryReader {
    private InventoryReader() {}

    public static NamespaceInventory read(View view, String namespace) {
        return read(view, namespace, view.in(Cluster.class, namespace), view.in(Backup.class, namespace));
    }

    /** For display only: a missing CRD reads as an empty list, which the gate must never assume. */
    public static NamespaceInventory readIfInstalled(View view, String namespace) {
        return read(
                view,
                namespace,
                LiveView.ifInstalled(() -> view.in(Cluster.class, namespace)),
                LiveView.ifInstalled(() -> view.in(Backup.class, namespace)));
    }

    public static NamespaceInventory read(View view, String namespace, List<Cluster> clusters, List<Backup> backups) {
        List<SnapshotFacts> snapshots = LiveView.ifInstalled(() -> view.in(VolumeSnapshot.class, namespace)).stream()
                .map(snapshot -> {
                    String bound = snapshot.getStatus() == null
                            ? null
                            : snapshot.getStatus().getBoundVolumeSnapshotContentName();
                    return SnapshotFacts.of(
                            snapshot, bound == null ? null : view.get(VolumeSnapshotContent.class, bound));
                })
                .toList();
        List<VolumeFacts> volumes = view.in(PersistentVolumeClaim.class, namespace).stream()
                .filter(claim -> !CopyClusters.isOfCopy(claim))
                .map(claim -> {
                    String bound =
                            claim.getSpec() == null ? null : claim.getSpec().getVolumeName();
                    return VolumeFacts.of(
                            claim, bound == null || bound.isEmpty() ? null : view.get(PersistentVolume.class, bound));
                })
                .toList();
        List<ClusterFacts> databases = CopyClusters.withoutCopies(clusters).stream()
                .map(ClusterFacts::of)
                .toList();
        List<BackupFacts> oldestFirst = backups.stream()
                .map(backup -> BackupFacts.of(backup, snapshots))
                .sorted(BackupFacts.OLDEST_FIRST)
                .toList();
        return new NamespaceInventory(databases, volumes, oldestFirst, snapshots);
    }
}
