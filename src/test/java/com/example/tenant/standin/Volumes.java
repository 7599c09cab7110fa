package com.example.tenant.standin;

import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.PersistentVolumeBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;

/** A stand-in Cluster's claims. Only those that get snapshots are bound to a PersistentVolume. */
final class Volumes {
    private final Life life;
    private int count;

    Volumes(Life life) {
        this.life = life;
    }

    int count() {
        return count;
    }

    void resize(int wanted) {
        while (count < wanted) {
            add();
            mark(count);
        }
        for (; count > wanted; count--) {
            claim(count).delete();
        }
    }

    void add() {
        PersistentVolumeClaim claim = claim(count + 1).get();
        if (claim == null) {
            claim = life.cnpg
                    .client
                    .resource(new PersistentVolumeClaimBuilder()
                            .withMetadata(life.owned(life.instance(count + 1), Map.of("cnpg.io/pvcRole", "PG_DATA")))
                            .editMetadata()
                            .addToAnnotations(Metadata.PVC_STATUS, "initializing")
                            .endMetadata()
                            .withNewSpec()
                            .withAccessModes("ReadWriteOnce")
                            .withNewResources()
                            .addToRequests(
                                    "storage",
                                    new Quantity(
                                            life.cluster.getSpec().getStorage().getSize()))
                            .endResources()
                            .endSpec()
                            .build())
                    .create();
        }
        var backup = life.cluster.getSpec().getBackup();
        if (backup != null
                && backup.getVolumeSnapshot() != null
                && claim.getSpec().getVolumeName() == null) {
            bind(claim);
        }
        count++;
    }

    private void bind(PersistentVolumeClaim claim) {
        String disk = diskOf(claim);
        life.cnpg
                .client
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
                        .withNamespace(life.namespace)
                        .withName(claim.getMetadata().getName())
                        .withUid(claim.getMetadata().getUid())
                        .endClaimRef()
                        .endSpec()
                        .build())
                .serverSideApply();
        patch(count + 1, Map.of("spec", Map.of("volumeName", disk)));
    }

    static String diskOf(PersistentVolumeClaim claim) {
        return "pvc-" + claim.getMetadata().getUid();
    }

    void mark(int serial) {
        patch(
                serial,
                Map.of(
                        "metadata",
                        Map.of(
                                "labels",
                                Map.of(Metadata.INSTANCE_ROLE, serial == life.primary ? "primary" : "replica"),
                                "annotations",
                                Map.of(Metadata.PVC_STATUS, "ready"))));
    }

    private void patch(int serial, Object change) {
        claim(serial).patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(change));
    }

    Resource<PersistentVolumeClaim> claim(int serial) {
        return life.cnpg
                .client
                .persistentVolumeClaims()
                .inNamespace(life.namespace)
                .withName(life.instance(serial));
    }
}
