package com.example.tenant.postgres;

import com.example.tenant.api.Seal;
import com.example.tenant.model.Json;
import com.example.tenant.model.Names;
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

/** Makes a recorded snapshot usable in a namespace. Its old content cannot be bound again, so it gets a new one. */
public final class RestoredSnapshots {
    private RestoredSnapshots() {}

    static String name(String namespace, String cluster, Seal.Snapshot snapshot) {
        return Names.origin(cluster) + "-" + Names.hash(namespace, snapshot.handle());
    }

    public static List<HasMetadata> desired(
            String cluster, Seal.Snapshot recorded, @Nullable String className, Function<String, ObjectMeta> metadata) {
        String namespace = metadata.apply(cluster).getNamespace();
        String name = name(namespace, cluster, recorded);

        var content = new VolumeSnapshotContent();
        content.setMetadata(metadata.apply(namespace + "-" + name));
        content.getMetadata().setNamespace(null);
        content.setSpec(new VolumeSnapshotContentSpec());
        content.getSpec().setDeletionPolicy("Retain");
        content.getSpec().setDriver(recorded.driver());
        content.getSpec().setVolumeSnapshotClassName(className);
        content.getSpec().setSource(new io.k8s.storage.snapshot.v1.volumesnapshotcontentspec.Source());
        content.getSpec().getSource().setSnapshotHandle(recorded.handle());
        content.getSpec()
                .setVolumeSnapshotRef(Json.as(Map.of("name", name, "namespace", namespace), VolumeSnapshotRef.class));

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
}
