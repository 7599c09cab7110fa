package com.example.tenant.k8s;

import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The identity and version of an object as it was read, with its owners' UIDs and its finalizers. */
public record ObjectRef(
        Class<? extends HasMetadata> type,
        @Nullable String namespace,
        String name,
        String uid,
        String resourceVersion,
        Instant createdAt,
        @Nullable Instant deletingSince,
        List<String> owners,
        List<String> finalizers) {
    public static ObjectRef of(HasMetadata object) {
        return of(object.getClass(), object.getMetadata());
    }

    public static ObjectRef of(Class<? extends HasMetadata> type, ObjectMeta meta) {
        return new ObjectRef(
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
