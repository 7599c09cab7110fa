package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.rig.Programs;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.util.Map;

/** Plays a storage driver and the volume controller. A PersistentVolume's bytes are a folder with its name. */
record Disks(StandIn cnpg) {
    static String nameFor(PersistentVolumeClaim claim) {
        return requireNonNullElse(
                claim.getSpec().getVolumeName(), "pvc-" + claim.getMetadata().getUid());
    }

    Path folderOf(PersistentVolumeClaim claim) {
        return Storage.open(cnpg.storage.disk(nameFor(claim)));
    }

    void bind(PersistentVolumeClaim claim) {
        if (claim.getSpec().getVolumeName() != null) {
            return;
        }
        String disk = nameFor(claim);
        cnpg.client
                .resource(new PersistentVolumeBuilder()
                        .withNewMetadata()
                        .withName(disk)
                        .endMetadata()
                        .withNewSpec()
                        .withAccessModes("ReadWriteOnce")
                        .withCapacity(claim.getSpec().getResources().getRequests())
                        .withPersistentVolumeReclaimPolicy("Delete")
                        .withNewCsi()
                        .withDriver(Snapshotter.DRIVER)
                        .withVolumeHandle(disk)
                        .endCsi()
                        .withNewClaimRef()
                        .withNamespace(claim.getMetadata().getNamespace())
                        .withName(claim.getMetadata().getName())
                        .withUid(claim.getMetadata().getUid())
                        .endClaimRef()
                        .endSpec()
                        .build())
                .serverSideApply();
        cnpg.client
                .resource(claim)
                .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("spec", Map.of("volumeName", disk))));
    }

    /** A claim that only names a volume gets nothing, and no pod starts with it. */
    boolean isBound(PersistentVolumeClaim claim) {
        PersistentVolume disk =
                cnpg.client.persistentVolumes().withName(nameFor(claim)).get();
        return disk != null
                && disk.getSpec().getClaimRef() != null
                && claim.getMetadata()
                        .getUid()
                        .equals(disk.getSpec().getClaimRef().getUid());
    }

    /** Reclaims the claim's disk. */
    void deleted(PersistentVolumeClaim claim) {
        if (claim.getSpec().getVolumeName() != null && isBound(claim)) {
            cnpg.patchStatus(
                    cnpg.client.persistentVolumes().withName(nameFor(claim)).require(), Map.of("phase", "Released"));
        }
    }

    void reconcile(PersistentVolume disk) {
        ObjectReference had = disk.getSpec().getClaimRef();
        if (had == null
                || disk.getStatus() == null
                || !"Released".equals(disk.getStatus().getPhase())
                || !disk.getSpec().getPersistentVolumeReclaimPolicy().equals("Delete")
                || disk.isMarkedForDeletion()) {
            return;
        }
        PersistentVolumeClaim claim = cnpg.client
                .persistentVolumeClaims()
                .inNamespace(had.getNamespace())
                .withName(had.getName())
                .get();
        if (claim != null && claim.getMetadata().getUid().equals(had.getUid())) {
            cnpg.client
                    .resource(disk)
                    .subresource("status")
                    .patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            Json.write(Map.of(
                                    "metadata",
                                    Map.of("resourceVersion", disk.getMetadata().getResourceVersion()),
                                    "status",
                                    Map.of("phase", "Bound"))));
            return;
        }
        String name = disk.getMetadata().getName();
        if (cnpg.has(had.getNamespace(), Fault.SNAPSHOTS_LIVE_IN_VOLUME)) {
            cnpg.snapshotter().loseThoseOf(name);
        }
        Programs.run("rm", "-rf", cnpg.storage.disk(name).toString());
        cnpg.client.resource(disk).delete();
    }
}
