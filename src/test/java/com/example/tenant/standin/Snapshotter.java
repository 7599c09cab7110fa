package com.example.tenant.standin;

import com.example.tenant.model.Json;
import com.example.tenant.rig.Programs;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Plays CNPG's snapshot backups and the snapshot controller. A snapshot's bytes are a folder named by its handle. */
record Snapshotter(StandIn cnpg) {
    static final String DRIVER = "csi.example.com";

    /** Returns the fields of the Backup's status. */
    Map<String, Object> take(Life life, Backup backup) {
        String name = backup.getMetadata().getName();
        String handle = "snap-" + backup.getMetadata().getUid();
        if (life.postgres == null) {
            Storage.open(cnpg.storage.snapshot(handle));
        } else {
            life.postgres.copyTo(cnpg.storage.snapshot(handle), "fetch");
        }
        VolumeSnapshotContent content = Json.as(
                Map.of(
                        "metadata",
                        Map.of("name", handle),
                        "spec",
                        Map.of(
                                "deletionPolicy",
                                "Delete",
                                "driver",
                                DRIVER,
                                "source",
                                Map.of(
                                        "volumeHandle",
                                        Volumes.diskOf(
                                                life.volumes.claim(life.primary).require())),
                                "volumeSnapshotRef",
                                Map.of("name", name, "namespace", life.namespace))),
                VolumeSnapshotContent.class);
        content.getSpec()
                .setVolumeSnapshotClassName(
                        life.cluster.getSpec().getBackup().getVolumeSnapshot().getClassName());
        cnpg.patchStatus(
                cnpg.client.resource(content).create(), Map.of("snapshotHandle", handle, "restoreSize", 1L << 30));

        VolumeSnapshot snapshot = Json.as(
                Map.of("spec", Map.of("source", Map.of("persistentVolumeClaimName", life.name + "-" + life.primary))),
                VolumeSnapshot.class);
        snapshot.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(life.namespace)
                .withLabels(Map.of(
                        Metadata.CLUSTER,
                        life.name,
                        "cnpg.io/backupName",
                        name,
                        "cnpg.io/backupTimeline",
                        String.valueOf(life.timeline)))
                .withAnnotations(Map.of(
                        "cnpg.io/pvcRole",
                        "PG_DATA",
                        "cnpg.io/clusterManifest",
                        Json.write(Map.of("metadata", Map.of("uid", life.uid)))))
                .build());
        String owner = life.cluster.getSpec().getBackup().getVolumeSnapshot().getSnapshotOwnerReference();
        if (!owner.equals("none")) {
            snapshot.getMetadata()
                    .setOwnerReferences(List.of(Life.ownedBy(owner.equals("backup") ? backup : life.cluster)));
        }
        cnpg.patchStatus(
                cnpg.client.resource(snapshot).create(),
                Map.of("readyToUse", true, "boundVolumeSnapshotContentName", handle));
        return Map.of(
                "backupId",
                name,
                "snapshotBackupStatus",
                Map.of("elements", List.of(Map.of("name", name, "type", "PG_DATA"))));
    }

    /** Follows a pre-provisioned snapshot to its bytes, checking what CNPG and the controller would. */
    Path bytesOf(String namespace, String name) {
        VolumeSnapshot snapshot = cnpg.client
                .resources(VolumeSnapshot.class)
                .inNamespace(namespace)
                .withName(name)
                .require();
        VolumeSnapshotContent content = cnpg.client
                .resources(VolumeSnapshotContent.class)
                .withName(snapshot.getSpec().getSource().getVolumeSnapshotContentName())
                .require();
        var claim = content.getSpec().getVolumeSnapshotRef();
        if (!"PG_DATA".equals(Metadata.annotation(snapshot, "cnpg.io/pvcRole"))
                || !claim.getName().equals(name)
                || !claim.getNamespace().equals(namespace)) {
            throw new IllegalArgumentException("the snapshot " + name + " cannot be restored from");
        }
        String className = content.getSpec().getVolumeSnapshotClassName();
        if (className != null
                && cnpg.client.raw("/apis/snapshot.storage.k8s.io/v1/volumesnapshotclasses/" + className) == null) {
            throw new IllegalArgumentException(
                    "the snapshot " + name + " is not ready: its class " + className + " is missing");
        }
        return cnpg.storage.snapshot(content.getSpec().getSource().getSnapshotHandle());
    }

    void deleted(VolumeSnapshot snapshot) {
        String bound = snapshot.getStatus() == null
                ? snapshot.getSpec().getSource().getVolumeSnapshotContentName()
                : snapshot.getStatus().getBoundVolumeSnapshotContentName();
        VolumeSnapshotContent content = bound == null
                ? null
                : cnpg.client
                        .resources(VolumeSnapshotContent.class)
                        .withName(bound)
                        .get();
        if (content != null && content.getSpec().getDeletionPolicy().equals("Delete")) {
            String handle = content.getStatus() == null
                    ? content.getSpec().getSource().getSnapshotHandle()
                    : content.getStatus().getSnapshotHandle();
            Programs.run("rm", "-rf", cnpg.storage.snapshot(handle).toString());
            cnpg.client.resource(content).delete();
        }
    }

    /** Reclaims the claim's disk. */
    void deleted(PersistentVolumeClaim claim) {
        String name = claim.getSpec().getVolumeName();
        PersistentVolume disk = name == null
                ? null
                : cnpg.client.persistentVolumes().withName(name).get();
        if (disk == null || !disk.getSpec().getPersistentVolumeReclaimPolicy().equals("Delete")) {
            return;
        }
        if (cnpg.has(claim.getMetadata().getNamespace(), Fault.SNAPSHOTS_LIVE_IN_VOLUME)) {
            cnpg.client.resources(VolumeSnapshotContent.class).list().getItems().stream()
                    .filter(content -> name.equals(
                            Json.tree(content).at("/spec/source/volumeHandle").asText()))
                    .forEach(content -> Programs.run(
                            "rm",
                            "-rf",
                            cnpg.storage
                                    .snapshot(content.getStatus().getSnapshotHandle())
                                    .toString()));
        }
        cnpg.client.resource(disk).delete();
    }
}
