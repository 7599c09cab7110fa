package com.example.tenant.cnpg;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import org.jspecify.annotations.Nullable;

/**
 * A PersistentVolumeClaim.
 *
 * @param cluster the CNPG Cluster that it is labelled for; null for an application's own
 * @param initializing whether CNPG has yet to put a database on it
 * @param disk its PersistentVolume, if bound
 * @param diskRetained whether that volume's reclaim policy keeps the bytes
 * @param entry what an archive would record of it; null if it is not bound, or lives only as long as a pod
 * @param retainedFor the archive that its volume is marked for
 * @param borrowedFromArchive whether a restore created it, and it is unbound or its volume is still retained, so it is safe to delete
 */
public record VolumeFacts(
        ObjectRef ref,
        @Nullable String cluster,
        boolean initializing,
        @Nullable ObjectRef disk,
        boolean diskRetained,
        @Nullable RetainedVolume entry,
        @Nullable String retainedFor,
        boolean borrowedFromArchive) {

    public static VolumeFacts of(PersistentVolumeClaim claim, @Nullable PersistentVolume named) {
        // Anyone can write any volume's name into a claim.
        PersistentVolume bound =
                named != null && claim.getMetadata().getUid().equals(VolumeMarks.claimUid(named)) ? named : null;
        String restoredFrom = MetadataKeys.annotation(claim, MetadataKeys.RESTORED_FROM);
        boolean ofPod = claim.getMetadata().getOwnerReferences().stream()
                .anyMatch(owner -> owner.getKind().equals("Pod"));
        return new VolumeFacts(
                ObjectRef.of(claim),
                MetadataKeys.label(claim, Cnpg.CLUSTER),
                "initializing".equals(MetadataKeys.annotation(claim, Cnpg.PVC_STATUS)),
                bound == null ? null : ObjectRef.of(bound),
                bound != null && VolumeMarks.hasRetainPolicy(bound),
                bound == null || ofPod ? null : Claims.entry(claim, bound),
                bound == null ? null : VolumeMarks.retainedFor(bound),
                restoredFrom != null
                        && (bound == null
                                ? claim.getMetadata().getOwnerReferences().isEmpty()
                                : restoredFrom.equals(VolumeMarks.retainedFor(bound))));
    }
}
