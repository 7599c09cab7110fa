package com.example.tenant.removal.erasure;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Optionals;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state that the erasure gate decides on.
 *
 * @param related the archives of its tenant and of tenants that may restore it, and any that name the same backups
 * @param backedUp the names of the related archives for which CloudNativePG shows a good backup
 * @param databaseRemains whether its Cluster exists or is still being removed, so that it could be unsealed
 * @param snapshots the VolumeSnapshots of its lineage that are still in its namespace
 * @param contents the VolumeSnapshotContents of its snapshots
 * @param disks the volumes in its seal that still exist, except those that the release gate handles
 * @param store the result of the latest job on its folder since the erasure became due, if any
 * @param installation the ID of this operator installation
 */
public record ErasureEvidence(
        TenantArchive archive,
        List<TenantArchive> related,
        Set<String> backedUp,
        boolean databaseRemains,
        List<String> readers,
        List<SnapshotFacts> snapshots,
        List<Content> contents,
        List<Disk> disks,
        Eraser.@Nullable Outcome store,
        String installation) {

    /**
     * A VolumeSnapshotContent.
     *
     * @param snapshot the VolumeSnapshot that is bound to it, if that exists
     * @param knownToDriver whether the driver has found the snapshot; until then it would not be asked to delete it
     * @param retained whether the snapshot's data would stay if the object were deleted as it is
     */
    public record Content(
            ObjectRef ref, String handle, @Nullable ObjectRef snapshot, boolean knownToDriver, boolean retained) {}

    /**
     * A PersistentVolume.
     *
     * @param releasedBy the UID of its former claim; null while it is Bound or Available
     */
    public record Disk(ObjectRef ref, @Nullable String releasedBy, boolean retained) {}

    public static List<Seal.Snapshot> sealedSnapshots(ArchiveSpec archive) {
        return archive.seal() == null
                ? List.of()
                : Optionals.orEmpty(archive.seal().snapshots());
    }

    /** The storage system's IDs of all the archive's snapshots. */
    public static Set<String> handles(ArchiveSpec archive, List<SnapshotFacts> snapshots) {
        Set<String> handles = new TreeSet<>();
        sealedSnapshots(archive).forEach(snapshot -> handles.add(snapshot.handle()));
        Stream.ofNullable(archive.seal()).forEach(seal -> handles.addAll(Optionals.orEmpty(seal.otherSnapshots())));
        Stream.ofNullable(archive.erasure()).forEach(erasure -> handles.addAll(Optionals.orEmpty(erasure.snapshots())));
        snapshots.stream()
                .flatMap(snapshot -> Stream.ofNullable(snapshot.content()))
                .forEach(content -> handles.add(content.handle()));
        return handles;
    }

    /** Whether erasing one archive could delete files or snapshots of the other. */
    public static boolean overlap(ArchiveSpec one, ArchiveSpec other) {
        return !Collections.disjoint(handles(one, List.of()), handles(other, List.of()))
                || one.stores()
                        .anyMatch(store -> other.stores()
                                .anyMatch(another -> StoreLocation.of(store)
                                        .child(one.serverName())
                                        .overlaps(StoreLocation.of(another).child(other.serverName()))));
    }
}
