package com.example.tenant.restore;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.archive.RetainedDisk;
import com.example.tenant.archive.RetainedDisks;
import com.example.tenant.cnpg.VolumeMarks;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.Optional;

/** Creates a claim for a retained volume and binds the two. Every step is idempotent. */
@Shell
public record ClaimBinder(Kube kube) {
    /** Returns the reason if the volume cannot be bound to the claim. The volume is then unchanged. */
    public Optional<String> bind(String archive, RetainedVolume entry, PersistentVolumeClaim wanted) {
        ObjectMeta name = wanted.getMetadata();
        PersistentVolumeClaim cached =
                kube.caches().get(PersistentVolumeClaim.class, name.getNamespace(), name.getName());
        if (cached != null
                && RetainedDisks.volume(kube.caches(), entry)
                        .filter(volume -> cached.getMetadata().getUid().equals(VolumeMarks.claimUid(volume)))
                        .isPresent()) {
            return Optional.empty();
        }
        PersistentVolume volume = RetainedDisks.volume(kube.live(), entry).orElse(null);
        if (volume == null) {
            return Optional.of(RetainedDisk.GONE);
        }
        RetainedDisk disk = RetainedDisks.of(kube.live(), volume);
        PersistentVolumeClaim present =
                kube.live().get(PersistentVolumeClaim.class, name.getNamespace(), name.getName());
        if (present != null
                && disk.claim() != null
                && disk.claim().ref().uid().equals(present.getMetadata().getUid())) {
            return Optional.empty();
        }
        Optional<String> obstacle = disk.lossReason(archive)
                .or(() -> Undeletes.missingNode(volume, kube.caches().all(Node.class)))
                .or(() -> Optional.ofNullable(disk.claim()).map(claim -> "it is bound to the " + claim.ref()))
                .or(() -> Optional.ofNullable(present)
                        .filter(other -> !entry.name().equals(other.getSpec().getVolumeName()))
                        .map(other -> "another claim is called " + name.getName()));
        if (obstacle.isEmpty()) {
            point(volume, present != null ? present : kube.writer().create(wanted));
        }
        return obstacle;
    }

    /** Binds a retained volume to the claim that names it, whichever claim it had before. */
    public void point(PersistentVolume volume, PersistentVolumeClaim claim) {
        // The patch fails if the volume has changed, so this and a concurrent release cannot both succeed.
        kube.writer().patchIfUnchanged(ObjectRef.of(volume), VolumeMarks.bindPatch(claim));
        // Changing the claim makes the volume controller sync it at once.
        kube.writer()
                .annotate(claim, MetadataKeys.CLAIM_UID, claim.getMetadata().getUid());
    }
}
