package com.example.tenant.naming;

import io.fabric8.kubernetes.api.model.HasMetadata;

/** Groups a tenant's objects, so that each step prunes only what it made. */
public enum Component {
    TENANCY("tenancy"),
    DATABASE("database"),
    /** The ObjectStore and its credentials, which the guard protects. */
    BACKUP("backup"),
    /** Access to another archive's backups. It exists only while a restore runs. */
    RESTORE("restore"),
    /** A DatabaseCopy's Cluster and Secret. */
    COPY("copy"),
    AUTOSCALING("autoscaling");

    private final String label;

    Component(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean has(HasMetadata object) {
        return label.equals(MetadataKeys.label(object, MetadataKeys.COMPONENT));
    }
}
