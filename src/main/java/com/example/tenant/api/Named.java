package com.example.tenant.api;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** The name and UID of one of this project's resources. */
public interface Named extends HasMetadata {
    default String name() {
        return getMetadata().getName();
    }

    default String uid() {
        return getMetadata().getUid();
    }
}
