package com.example.tenant.model;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object as it was seen, with what ties it to others. */
public record Ref(
        Class<? extends HasMetadata> type,
        @Nullable String namespace,
        String name,
        String uid,
        String resourceVersion,
        Instant createdAt,
        @Nullable Instant deletingSince,
        List<String> owners,
        List<String> finalizers) {
    public static Ref of(HasMetadata object) {
        return of(object.getClass(), object.getMetadata());
    }

    public static Ref of(Class<? extends HasMetadata> type, ObjectMeta meta) {
        return new Ref(
                type,
                meta.getNamespace(),
                meta.getName(),
                meta.getUid(),
                meta.getResourceVersion(),
                Instant.parse(meta.getCreationTimestamp()),
                Times.instant(meta.getDeletionTimestamp()),
                Optionals.orEmpty(meta.getOwnerReferences()).stream()
                        .map(OwnerReference::getUid)
                        .toList(),
                List.copyOf(Optionals.orEmpty(meta.getFinalizers())));
    }

    public boolean deleting() {
        return deletingSince != null;
    }

    @Override
    public String toString() {
        return type.getSimpleName() + " " + (namespace == null ? "" : namespace + "/") + name;
    }
}
