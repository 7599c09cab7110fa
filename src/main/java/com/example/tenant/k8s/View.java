package com.example.tenant.k8s;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Read access to the cluster, live or cached. */
public interface View {
    <T extends HasMetadata> @Nullable T get(Class<T> type, @Nullable String namespace, String name);

    <T extends HasMetadata> List<T> in(Class<T> type, String namespace);

    /** The objects of a cluster-scoped kind that belong to an owner. */
    <T extends HasMetadata> List<T> of(Class<T> type, String owner);

    /** For a cluster-scoped kind. */
    default <T extends HasMetadata> @Nullable T get(Class<T> type, String name) {
        return get(type, null, name);
    }

    default <T extends HasMetadata> Optional<T> find(Class<T> type, @Nullable String namespace, String name) {
        return Optional.ofNullable(get(type, namespace, name));
    }

    default <T extends HasMetadata> Optional<T> find(Class<T> type, String name) {
        return find(type, null, name);
    }
}
