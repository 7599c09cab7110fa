package com.example.tenant.standin;

import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** A stand-in Cluster's claims. Only those that get snapshots, or hold a real database with backups, are bound to a PersistentVolume. */
final class Volumes {
    private final Life life;
    private int count;
    private boolean bound;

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
                            .addToAnnotations(Metadata.NODE_SERIAL, String.valueOf(count + 1))
                            .addToAnnotations(Metadata.PVC_STATUS, "initializing")
                            .endMetadata()
                            .withNewSpec()
                            .withAccessModes("ReadWriteOnce")
                            .withStorageClassName(
                                    life.cluster.getSpec().getStorage().getStorageClass())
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
        if (bound || (backup != null && backup.getVolumeSnapshot() != null)) {
            life.cnpg.disks.bind(claim);
        }
        count++;
    }

    /** Returns the folder of the primary's. */
    Path bindAll() {
        PersistentVolumeClaim claim = claim(life.primary).require();
        life.cnpg.disks.bind(claim);
        bound = true;
        return life.cnpg.disks.folderOf(claim);
    }

    /** Takes the claims that have the Cluster's label, a serial and no owner. Returns the primary's serial, if there were any. */
    Optional<Integer> adoptOrphans() {
        List<PersistentVolumeClaim> orphans = life
                .cnpg
                .client
                .persistentVolumeClaims()
                .inNamespace(life.namespace)
                .withLabel(Metadata.CLUSTER, life.name)
                .list()
                .getItems()
                .stream()
                .filter(claim -> claim.getMetadata().getOwnerReferences().isEmpty()
                        && Metadata.annotation(claim, Metadata.NODE_SERIAL) != null)
                .toList();
        orphans.forEach(claim -> patch(
                serialOf(claim), Map.of("metadata", Map.of("ownerReferences", List.of(Life.ownedBy(life.cluster))))));
        return orphans.stream()
                .max(Comparator.comparing(claim -> "primary".equals(Metadata.label(claim, Metadata.INSTANCE_ROLE))))
                .map(Volumes::serialOf);
    }

    private static int serialOf(PersistentVolumeClaim claim) {
        return Integer.parseInt(Metadata.annotation(claim, Metadata.NODE_SERIAL));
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

    void bindEach() {
        bound = true;
        IntStream.rangeClosed(1, count)
                .mapToObj(serial -> claim(serial).get())
                .filter(Objects::nonNull)
                .forEach(life.cnpg.disks::bind);
    }

    /** The name of the primary's PersistentVolume. */
    String ofPrimary() {
        return Disks.nameFor(claim(life.primary).require());
    }

    /** The standbys whose claims have gone get new ones at the next resize. */
    void recount() {
        count = 0;
    }
}
