package com.example.tenant.restore;

import com.example.tenant.api.Seal;
import com.example.tenant.naming.Names;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContentSpec;
import io.k8s.storage.snapshot.v1.VolumeSnapshotSpec;
import io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.VolumeSnapshotRef;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Recreates a recorded snapshot in a namespace, with a new VolumeSnapshotContent: the old one cannot be rebound. */
public final class RestoredSnapshots {
    private RestoredSnapshots() {}

    public static String name(String namespace, String cluster, Seal.Snapshot snapshot) {
        return Names.origin(cluster) + "-" + Hashes.of(namespace, snapshot.handle());
    }

    public static List<HasMetadata> desired(
            String cluster, Seal.Snapshot recorded, @Nullable String className, Function<String, ObjectMeta> metadata) {
        String namespace = metadata.apply(cluster).getNamespace();
        String name = name(namespace, cluster, recorded);

        VolumeSnapshotContent content =
                content(metadata.apply(namespace + "-" + name), recorded, className, namespace, name);

        var snapshot = new VolumeSnapshot();
        snapshot.setMetadata(metadata.apply(name));
        snapshot.getMetadata().getLabels().putAll(recorded.labels());
        snapshot.getMetadata().getAnnotations().putAll(recorded.annotations());
        snapshot.setSpec(new VolumeSnapshotSpec());
        snapshot.getSpec().setSource(new io.k8s.storage.snapshot.v1.volumesnapshotspec.Source());
        snapshot.getSpec()
                .getSource()
                .setVolumeSnapshotContentName(content.getMetadata().getName());
        return List.of(content, snapshot);
    }

    /** The content for the VolumeSnapshot with that namespace and name. Deleting it keeps the snapshot's data. */
    public static VolumeSnapshotContent content(
            ObjectMeta metadata, Seal.Snapshot recorded, @Nullable String className, String namespace, String name) {
        var content = new VolumeSnapshotContent();
        content.setMetadata(metadata);
        content.getMetadata().setNamespace(null);
        content.setSpec(new VolumeSnapshotContentSpec());
        content.getSpec().setDeletionPolicy("Retain");
        content.getSpec().setDriver(recorded.driver());
        content.getSpec().setVolumeSnapshotClassName(className);
        content.getSpec().setSource(new io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.Source());
        content.getSpec().getSource().setSnapshotHandle(recorded.handle());
        content.getSpec()
                .setVolumeSnapshotRef(Json.as(Map.of("name", name, "namespace", namespace), VolumeSnapshotRef.class));
        return content;
    }
}
