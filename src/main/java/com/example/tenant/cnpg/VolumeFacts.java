package com.example.tenant.cnpg;

import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.MetadataKeys;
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
 */
public record VolumeFacts(
        ObjectRef ref,
        @Nullable String cluster,
        boolean initializing,
        @Nullable ObjectRef disk,
        boolean diskRetained) {
    public static VolumeFacts of(PersistentVolumeClaim claim, @Nullable PersistentVolume bound) {
        return new VolumeFacts(
                ObjectRef.of(claim),
                MetadataKeys.label(claim, Cnpg.CLUSTER),
                "initializing".equals(MetadataKeys.annotation(claim, Cnpg.PVC_STATUS)),
                bound == null ? null : ObjectRef.of(bound),
                bound != null && "Retain".equals(bound.getSpec().getPersistentVolumeReclaimPolicy()));
    }
}
