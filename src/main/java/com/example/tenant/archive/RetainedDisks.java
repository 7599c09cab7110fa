package com.example.tenant.archive;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.VolumeMarks;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.Optional;

/** Reads the current state of an archive's retained volumes. */
@Shell
public final class RetainedDisks {

    private RetainedDisks() {}

    /** Empty if the volume no longer exists. */
    public static Optional<RetainedDisk> read(View view, RetainedVolume entry) {
        return volume(view, entry).map(volume -> of(view, volume));
    }

    public static Optional<PersistentVolume> volume(View view, RetainedVolume entry) {
        return view.find(PersistentVolume.class, entry.name())
                .filter(volume -> volume.getMetadata().getUid().equals(entry.uid()));
    }

    public static RetainedDisk of(View view, PersistentVolume volume) {
        RetainedDisk.Claim claim = Optional.ofNullable(volume.getSpec().getClaimRef())
                .filter(named -> named.getUid() != null)
                .map(named -> view.get(PersistentVolumeClaim.class, named.getNamespace(), named.getName()))
                .filter(found -> found.getMetadata().getUid().equals(VolumeMarks.claimUid(volume)))
                .map(found -> new RetainedDisk.Claim(ObjectRef.of(found), isInUse(view, found)))
                .orElse(null);
        return new RetainedDisk(
                ObjectRef.of(volume),
                VolumeMarks.retainedFor(volume),
                VolumeMarks.isUntouched(volume),
                VolumeMarks.hasRetainPolicy(volume),
                claim);
    }

    private static boolean isInUse(View view, PersistentVolumeClaim claim) {
        String cluster = MetadataKeys.label(claim, Cnpg.CLUSTER);
        return !claim.isMarkedForDeletion()
                && (cluster == null
                        || view.find(Cluster.class, claim.getMetadata().getNamespace(), cluster)
                                .filter(owner -> !owner.isMarkedForDeletion()
                                        && claim.hasOwnerReferenceFor(owner)
                                        && ClusterFacts.of(owner).everHadPrimary())
                                .isPresent());
    }
}
