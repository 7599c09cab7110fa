package com.example.tenant.standin;

import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.rig.Programs;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Plays CNPG's snapshot backups and the snapshot controller. A snapshot's bytes are a folder named by its handle. */
record Snapshotter(StandIn cnpg) {

    /** Returns the fields of the Backup's status. */
    Map<String, Object> take(Life life, Backup backup) {
        String name = backup.getMetadata().getName();
        String handle = "snap-" + backup.getMetadata().getUid();
        if (life.postgres == null) {
            Storage.open(cnpg.storage.snapshot(handle));
        } else {
            life.postgres.copyTo(cnpg.storage.snapshot(handle), "fetch");
        }
        VolumeSnapshotContent content = cnpg.client
                .resource(Json.as(
                        Map.of(
                                "metadata",
                                Map.of("name", handle),
                                "spec",
                                Map.of(
                                        "deletionPolicy",
                                        "Delete",
                                        "driver",
                                        "csi.example.com",
                                        "source",
                                        Map.of("volumeHandle", "volume"),
                                        "volumeSnapshotRef",
                                        Map.of("name", name, "namespace", life.namespace))),
                        VolumeSnapshotContent.class))
                .create();
        cnpg.patchStatus(content, Map.of("snapshotHandle", handle, "restoreSize", 1L << 30));

        VolumeSnapshot snapshot = Json.as(
                Map.of("spec", Map.of("source", Map.of("persistentVolumeClaimName", life.name + "-" + life.primary))),
                VolumeSnapshot.class);
        snapshot.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(life.namespace)
                .withLabels(Map.of(
                        Cnpg.CLUSTER,
                        life.name,
                        Cnpg.BACKUP_NAME,
                        name,
                        Cnpg.BACKUP_TIMELINE,
                        String.valueOf(life.timeline)))
                .withAnnotations(Map.of(
                        "cnpg.io/pvcRole",
                        "PG_DATA",
                        Cnpg.CLUSTER_MANIFEST,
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
        if (!"PG_DATA".equals(Marks.annotation(snapshot, "cnpg.io/pvcRole"))
                || !claim.getName().equals(name)
                || !claim.getNamespace().equals(namespace)) {
            throw new IllegalArgumentException("the snapshot " + name + " cannot be restored from");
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
}
