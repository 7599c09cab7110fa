package com.example.tenant.standin;

import com.example.tenant.rig.Programs;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Backup;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plays CNPG's snapshot backups and the snapshot controller. A snapshot's bytes are a folder named by its handle. */
record Snapshotter(StandIn cnpg) {
    static final String DRIVER = "csi.example.com";
    private static final String BEING_DELETED = "snapshot.storage.kubernetes.io/volumesnapshot-being-deleted";
    private static final String FINALIZER = "snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection";

    /** Returns the fields of the Backup's status. */
    Map<String, Object> take(Life life, Backup backup) {
        String name = backup.getMetadata().getName();
        String handle = "snap-" + backup.getMetadata().getUid();
        Map<String, String> ofServer = life.postgres == null ? Map.of() : life.postgres.snapshotAnnotations();
        Map<String, Object> status = new HashMap<>();
        if (life.postgres == null) {
            Storage.open(cnpg.storage.snapshot(handle));
        } else if (Boolean.TRUE.equals(backup.getSpec().getOnline())) {
            status.put("endLSN", life.postgres.snapshotOnline(cnpg.storage.snapshot(handle)));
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
                                        Disks.nameFor(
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
                .addToAnnotations(ofServer)
                .build());
        String owner = life.cluster.getSpec().getBackup().getVolumeSnapshot().getSnapshotOwnerReference();
        if (!owner.equals("none")) {
            snapshot.getMetadata()
                    .setOwnerReferences(List.of(Life.ownedBy(owner.equals("backup") ? backup : life.cluster)));
        }
        cnpg.patchStatus(
                cnpg.client.resource(snapshot).create(),
                Map.of("readyToUse", true, "boundVolumeSnapshotContentName", handle));
        status.put("backupId", name);
        status.put("snapshotBackupStatus", Map.of("elements", List.of(Map.of("name", name, "type", "PG_DATA"))));
        return status;
    }

    /** Follows a snapshot to its bytes, checking what CNPG and the controller would. */
    Path bytesOf(String namespace, String name) {
        VolumeSnapshot snapshot = cnpg.client
                .resources(VolumeSnapshot.class)
                .inNamespace(namespace)
                .withName(name)
                .require();
        VolumeSnapshotContent content = cnpg.client
                .resources(VolumeSnapshotContent.class)
                .withName(contentOf(snapshot))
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
        return cnpg.storage.snapshot(handleOf(content));
    }

    private static String contentOf(VolumeSnapshot snapshot) {
        return snapshot.getStatus() == null
                ? snapshot.getSpec().getSource().getVolumeSnapshotContentName()
                : snapshot.getStatus().getBoundVolumeSnapshotContentName();
    }

    private static String handleOf(VolumeSnapshotContent content) {
        return content.getStatus() == null
                ? content.getSpec().getSource().getSnapshotHandle()
                : content.getStatus().getSnapshotHandle();
    }

    void deleted(VolumeSnapshot snapshot) {
        String bound = contentOf(snapshot);
        VolumeSnapshotContent content = bound == null
                ? null
                : cnpg.client
                        .resources(VolumeSnapshotContent.class)
                        .withName(bound)
                        .get();
        if (content != null) {
            cnpg.client
                    .resource(content)
                    .patch(
                            PatchContext.of(PatchType.JSON_MERGE),
                            "{\"metadata\": {\"annotations\": {\"" + BEING_DELETED + "\": \"yes\"}}}");
        }
        if (content != null && content.getSpec().getDeletionPolicy().equals("Delete")) {
            Programs.run("rm", "-rf", cnpg.storage.snapshot(handleOf(content)).toString());
            cnpg.client.resource(content).delete();
        }
    }

    /** The driver deletes the bytes only for a content that it has taken on, and whose snapshot is known to have gone. */
    void reconcile(VolumeSnapshotContent content) {
        String given = content.getSpec().getSource().getSnapshotHandle();
        if (!content.isMarkedForDeletion()) {
            // The controller gives no finalizer to a content that no snapshot is bound to.
            if (!content.hasFinalizer(FINALIZER) && given == null) {
                Children.setFinalizers(cnpg.client, content, List.of(FINALIZER));
            } else if (given != null && content.getStatus() == null) {
                cnpg.patchStatus(content, Map.of("snapshotHandle", given));
            }
        } else if (content.hasFinalizer(FINALIZER)
                && (given != null || Metadata.annotation(content, BEING_DELETED) != null)) {
            if (content.getSpec().getDeletionPolicy().equals("Delete") && content.getStatus() != null) {
                Programs.run(
                        "rm",
                        "-rf",
                        cnpg.storage
                                .snapshot(content.getStatus().getSnapshotHandle())
                                .toString());
            }
            Children.setFinalizers(cnpg.client, content, List.of());
        }
    }

    /** For a driver that keeps snapshots inside their volume. */
    void loseThoseOf(String disk) {
        cnpg.client.resources(VolumeSnapshotContent.class).list().getItems().stream()
                .filter(content -> disk.equals(
                        Json.tree(content).at("/spec/source/volumeHandle").asText()))
                .forEach(content -> Programs.run(
                        "rm",
                        "-rf",
                        cnpg.storage
                                .snapshot(content.getStatus().getSnapshotHandle())
                                .toString()));
    }
}
