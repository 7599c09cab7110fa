package com.example.tenant.api;

import io.fabric8.kubernetes.api.model.ObjectMeta;

/** The name and UID of one of this project's resources. */
public interface Named {
    ObjectMeta getMetadata();

    default String name() {
        return getMetadata().getName();
    }

    default String uid() {
        return getMetadata().getUid();
    }
}
