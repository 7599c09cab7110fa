package com.example.tenant.model;

/** The conditions of a Tenant that findings are reported under. */
public enum Aspect {
    NAMESPACE("NamespaceReady", true),
    QUOTA("QuotaApplied", true),
    NETWORK("NetworkPolicyApplied", true),
    ACCESS("RBACReady", true),
    DATABASE("DatabaseReady", true),
    BACKUP("BackupHealthy", true),
    REPLICATION("ReplicationActive", false),
    AUTOSCALING("AutoscalingReady", false),
    GUARD("GuardActive", false);

    private final String condition;
    private final boolean partOfReady;

    Aspect(String condition, boolean partOfReady) {
        this.condition = condition;
        this.partOfReady = partOfReady;
    }

    public String condition() {
        return condition;
    }

    public boolean partOfReady() {
        return partOfReady;
    }
}
