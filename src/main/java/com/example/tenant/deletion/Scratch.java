package com.example.tenant.deletion;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.model.Component;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Ref;
import io.fabric8.kubernetes.api.model.Namespace;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clearances for what a restore makes for itself. None of it is the only home of any data. */
public final class Scratch {
    private Scratch() {}

    /** Only for a namespace that this very drill made and no tenant has. */
    public static Optional<Clearance> namespace(RestoreDrill drill, Namespace namespace) {
        boolean own = drill.getMetadata().getUid().equals(Marks.label(namespace, Marks.DRILL_UID));
        return own && Marks.label(namespace, Marks.TENANT) == null
                ? Optional.of(Clearance.of(Ref.of(namespace)))
                : Optional.empty();
    }

    /** For a restore's own content and the snapshot bound to it, as long as deleting them leaves the bytes alone. */
    public static List<Clearance> borrowed(VolumeSnapshotContent content, @Nullable VolumeSnapshot snapshot) {
        if (!Component.RESTORE.has(content)
                || !"Retain".equals(content.getSpec().getDeletionPolicy())) {
            return List.of();
        }
        return Stream.concat(Stream.ofNullable(snapshot).filter(Component.RESTORE::has), Stream.of(content))
                .map(Ref::of)
                .filter(object -> !object.deleting())
                .map(Clearance::of)
                .toList();
    }
}
