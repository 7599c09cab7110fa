package com.example.tenant.app;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import org.jspecify.annotations.Nullable;

/** Picks the later of two copies of an object. */
final class Newest {
    private Newest() {}

    /** An object with the same name but another UID is ignored, because it gets its own reconcile. */
    static <T extends HasMetadata> T of(T one, @Nullable T other) {
        boolean later = other != null
                && other.getMetadata().getUid().equals(one.getMetadata().getUid())
                && Long.parseLong(other.getMetadata().getResourceVersion())
                        > Long.parseLong(one.getMetadata().getResourceVersion());
        return later ? requireNonNull(other) : one;
    }
}
