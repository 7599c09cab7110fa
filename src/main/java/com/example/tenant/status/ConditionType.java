package com.example.tenant.status;

/** The conditions of a Tenant that findings are reported under. */
public enum ConditionType {
    NAMESPACE("NamespaceReady", true),
    QUOTA("QuotaApplied", true),
    NETWORK("NetworkPolicyApplied", true),
    ACCESS("RBACReady", true),
    DATABASE("DatabaseReady", true),
    BACKUP("BackupHealthy", true),
    STORE("StoreInspected", false),
    RETENTION("RetentionApplied", false),
    VAULT("VaultCurrent", false),
    REPLICATION("ReplicationActive", false),
    AUTOSCALING("AutoscalingReady", false),
    MAINTENANCE("UpToDate", false),
    GUARD("GuardActive", false);

    private final String condition;
    private final boolean partOfReady;

    ConditionType(String condition, boolean partOfReady) {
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
