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
 * All that the erasure gate goes by.
 *
 * @param related the archives of its tenant and of those that may restore it, and any other that names the same backups
 * @param backedUp the names of those among them for which CloudNativePG shows a good backup
 * @param databaseRemains whether its Cluster or a removal of it is still there, so that its seal can be opened again
 * @param snapshots those of its lineage that are still in its namespace
 * @param contents whichever hold the bytes of its snapshots
 * @param disks the volumes of its seal that still exist, apart from those that the release gate looks after
 * @param store the last look at its folder since this erasure was last due, if there was one
 * @param installation this one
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
     * @param watched whether the driver has found the bytes, without which it would not be asked to delete them
     * @param retained whether the bytes would stay if the object were deleted as it is
     */
    public record Content(
            ObjectRef ref, String handle, @Nullable ObjectRef snapshot, boolean watched, boolean retained) {}

    /**
     * A PersistentVolume.
     *
     * @param releasedBy the UID of the claim that had it; null while it is in use or on offer
     */
    public record Disk(ObjectRef ref, @Nullable String releasedBy, boolean retained) {}

    public static List<Seal.Snapshot> sealedSnapshots(ArchiveSpec archive) {
        return archive.seal() == null
                ? List.of()
                : Optionals.orEmpty(archive.seal().snapshots());
    }

    /** The storage system's IDs of all the snapshots that are the archive's. */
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

    /** Whether erasing one could take anything of the other.  */
    public static boolean overlap(ArchiveSpec one, ArchiveSpec other) {
        return !Collections.disjoint(handles(one, List.of()), handles(other, List.of()))
                || StoreLocation.folderOf(one)
                        .flatMap(folder -> StoreLocation.folderOf(other).filter(folder::overlaps))
                        .isPresent();
    }
}
