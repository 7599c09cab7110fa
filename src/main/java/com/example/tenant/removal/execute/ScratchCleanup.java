package com.example.tenant.removal.execute;

import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.drill.Scratch;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.removal.gate.Clearance;
import com.example.tenant.removal.gate.ScratchClearances;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.Optional;
import java.util.function.Predicate;

/** Deletes the temporary objects of restores, drills and copies. */
public record ScratchCleanup(Kube kube) {
    /** Returns whether everything that was made for the drill or the operation is gone. */
    public boolean delete(Scratch scratch) {
        deleteRestoreSnapshots(scratch.ownerUid(), namespace -> false);
        Optional<Clearance> left = kube.live()
                .find(Namespace.class, scratch.namespace())
                .flatMap(namespace -> ScratchClearances.namespace(scratch, namespace));
        left.filter(clearance -> !clearance.object().deleting()).ifPresent(kube.remover()::remove);
        // The next owner of a shared namespace gives its snapshots the same names.
        return left.isEmpty()
                && kube.caches()
                        .namesOf(VolumeSnapshotContent.class, scratch.ownerUid())
                        .isEmpty();
    }

    public void removeCopy(String namespace, String cluster) {
        kube.live()
                .find(Cluster.class, namespace, cluster)
                .flatMap(ScratchClearances::copy)
                .ifPresent(kube.remover()::remove);
    }

    /** Snapshot contents are cluster-scoped, so they are not deleted with a namespace. */
    public void deleteRestoreSnapshots(String owner, Predicate<String> namespaceStillRestores) {
        for (VolumeSnapshotContent cached : kube.caches().of(VolumeSnapshotContent.class, owner)) {
            if (Component.RESTORE.has(cached)
                    && !namespaceStillRestores.test(
                            cached.getSpec().getVolumeSnapshotRef().getNamespace())) {
                String name = cached.getMetadata().getName();
                kube.live().find(VolumeSnapshotContent.class, name).stream().forEach(this::deleteRestoreSnapshot);
            }
        }
    }

    private void deleteRestoreSnapshot(VolumeSnapshotContent content) {
        var bound = content.getSpec().getVolumeSnapshotRef();
        ScratchClearances.borrowed(
                        content, kube.live().get(VolumeSnapshot.class, bound.getNamespace(), bound.getName()))
                .forEach(kube.remover()::remove);
    }

    /** Deletes the claims of a restore that will not start from retained volumes after all. */
    public void deleteRestoreClaims(String namespace, String cluster) {
        InventoryReader.read(kube.live(), namespace)
                .volumesOf(cluster)
                .forEach(claim -> ScratchClearances.lent(claim).ifPresent(kube.remover()::remove));
    }
}
