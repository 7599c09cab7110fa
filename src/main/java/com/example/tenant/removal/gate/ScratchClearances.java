package com.example.tenant.removal.gate;

import com.example.tenant.cnpg.CopyClusters;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.drill.Scratch;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.Component;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clearances for the temporary objects of restores, drills and copies. None of them has the only copy of any data. */
public final class ScratchClearances {
    private ScratchClearances() {}

    /** Only for a namespace that was made for this drill or operation, and that no tenant owns. */
    public static Optional<Clearance> namespace(Scratch scratch, Namespace namespace) {
        return scratch.owns(namespace)
                ? Optional.of(new Clearance(ObjectRef.of(namespace), Clearance.Rule.DRILL_SCRATCH))
                : Optional.empty();
    }

    /** The copy's volumes are deleted with it. */
    public static Optional<Clearance> copy(Cluster cluster) {
        return CopyClusters.isCopy(cluster) && !cluster.isMarkedForDeletion()
                ? Optional.of(new Clearance(ObjectRef.of(cluster), Clearance.Rule.DATABASE_COPY))
                : Optional.empty();
    }

    /** For a claim that a restore made and no Cluster has taken. Its volume stays. */
    public static Optional<Clearance> lent(VolumeFacts claim) {
        return claim.borrowedFromArchive()
                        && claim.ref().owners().isEmpty()
                        && !claim.ref().deleting()
                ? Optional.of(new Clearance(claim.ref(), Clearance.Rule.LENT_CLAIM))
                : Optional.empty();
    }

    /** For a snapshot content that a restore created, and its snapshot, if deleting them keeps the snapshot's data. */
    public static List<Clearance> borrowed(VolumeSnapshotContent content, @Nullable VolumeSnapshot snapshot) {
        if (!Component.RESTORE.has(content)
                || !"Retain".equals(content.getSpec().getDeletionPolicy())) {
            return List.of();
        }
        return Stream.concat(Stream.ofNullable(snapshot).filter(Component.RESTORE::has), Stream.of(content))
                .map(ObjectRef::of)
                .filter(object -> !object.deleting())
                .map(object -> new Clearance(object, Clearance.Rule.BORROWED_SNAPSHOT))
                .toList();
    }
}
