package com.example.tenant.cnpg;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the labels and annotations that retain a PersistentVolume for an archive, and builds patches for them. */
public final class VolumeMarks {
    private VolumeMarks() {}

    public static boolean hasRetainPolicy(PersistentVolume volume) {
        return RetainedVolume.RETAIN.equals(volume.getSpec().getPersistentVolumeReclaimPolicy());
    }

    /** The archive's name. Null unless the Retain policy, the label and the annotation are all in place. */
    public static @Nullable String retainedFor(PersistentVolume volume) {
        return hasRetainPolicy(volume) && MetadataKeys.label(volume, MetadataKeys.RETAINED_DATA) != null
                ? MetadataKeys.annotation(volume, MetadataKeys.ARCHIVE)
                : null;
    }

    /** The UID of the claim that the volume is bound to, or last was. */
    public static @Nullable String claimUid(PersistentVolume volume) {
        return volume.getSpec().getClaimRef() == null
                ? null
                : volume.getSpec().getClaimRef().getUid();
    }

    /** Whether no one but the operator has bound the volume to a claim since it was retained. */
    public static boolean isUntouched(PersistentVolume volume) {
        return claimUid(volume) != null
                && Objects.equals(claimUid(volume), MetadataKeys.annotation(volume, MetadataKeys.CLAIM_UID));
    }

    /** The volume's reclaim policy from before the operator set it to Retain, or else its current one. */
    static String originalReclaimPolicy(PersistentVolume volume) {
        String noted = MetadataKeys.annotation(volume, MetadataKeys.RECLAIM_POLICY);
        return hasRetainPolicy(volume) && noted != null
                ? noted
                : volume.getSpec().getPersistentVolumeReclaimPolicy();
    }

    /** Sets only the Retain policy, for a volume in which snapshots may be stored. */
    public static ObjectNode retainPolicyPatch(RetainedVolume volume) {
        ObjectNode patch = withPolicy(RetainedVolume.RETAIN);
        MergePatch.annotations(patch).put(MetadataKeys.RECLAIM_POLICY, volume.reclaimPolicy());
        return patch;
    }

    public static ObjectNode retainForArchivePatch(RetainedVolume volume, String archive) {
        ObjectNode patch = retainPolicyPatch(volume);
        labels(patch).put(MetadataKeys.RETAINED_DATA, "true");
        MergePatch.annotations(patch)
                .put(MetadataKeys.ARCHIVE, archive)
                .put(MetadataKeys.CLAIM_UID, volume.claim().uid());
        return patch;
    }

    /** Includes the claim's UID, so that the volume binds at once and not at the volume controller's next sync. */
    public static ObjectNode bindPatch(PersistentVolumeClaim claim) {
        ObjectMeta metadata = claim.getMetadata();
        ObjectNode patch = Json.object();
        patch.putObject("spec")
                .putObject("claimRef")
                .put("namespace", metadata.getNamespace())
                .put("name", metadata.getName())
                .put("uid", metadata.getUid())
                .putNull("resourceVersion");
        MergePatch.annotations(patch).put(MetadataKeys.CLAIM_UID, metadata.getUid());
        return patch;
    }

    /** Restores the original reclaim policy. The archive annotation stays, since the archive waits for the deletion. */
    public static ObjectNode releasePatch(RetainedVolume volume) {
        ObjectNode patch = withPolicy(volume.reclaimPolicy());
        labels(patch).putNull(MetadataKeys.RETAINED_DATA);
        MergePatch.annotations(patch).putNull(MetadataKeys.RECLAIM_POLICY).putNull(MetadataKeys.CLAIM_UID);
        return patch;
    }

    /** For a volume that is in use again. It keeps the Retain policy if snapshots may be stored in it. */
    public static ObjectNode backInUsePatch(RetainedVolume volume, boolean holdsSnapshots) {
        ObjectNode patch =
                holdsSnapshots ? Json.merge(releasePatch(volume), retainPolicyPatch(volume)) : releasePatch(volume);
        MergePatch.annotations(patch).putNull(MetadataKeys.ARCHIVE);
        return patch;
    }

    private static ObjectNode withPolicy(String policy) {
        ObjectNode patch = Json.object();
        patch.putObject("spec").put("persistentVolumeReclaimPolicy", policy);
        return patch;
    }

    private static ObjectNode labels(ObjectNode patch) {
        return patch.withObjectProperty("metadata").withObjectProperty("labels");
    }
}
