package com.example.tenant.model;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Locale;

/** Groups a tenant's objects, so that each step prunes only what it made. */
public enum Component {
    TENANCY,
    DATABASE,
    /** The ObjectStore and its credentials, which the guard protects. */
    BACKUP,
    /** Access to another life's backups, which lasts only while a restore runs. */
    RESTORE,
    AUTOSCALING;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean has(HasMetadata object) {
        return label().equals(Marks.label(object, Marks.COMPONENT));
    }
}
