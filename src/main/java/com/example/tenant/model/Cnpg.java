package com.example.tenant.model;

import com.example.tenant.api.BackupConfig;

/** The words that CloudNativePG uses. */
public final class Cnpg {
    public static final String GROUP = "postgresql.cnpg.io";
    public static final String PLUGIN = "barman-cloud.cloudnative-pg.io";
    public static final String STORE_PARAMETER = "barmanObjectName";
    public static final String SERVER_PARAMETER = "serverName";
    public static final String CLUSTER = "cnpg.io/cluster";
    public static final String POD_ROLE = "cnpg.io/podRole";
    public static final String JOB_ROLE = "cnpg.io/jobRole";
    public static final String PVC_STATUS = "cnpg.io/pvcStatus";
    public static final String RELOAD = "cnpg.io/reload";
    public static final String HIBERNATION = "cnpg.io/hibernation";
    public static final String FENCED = "cnpg.io/fencedInstances";
    public static final String SKIP_WAL_ARCHIVING = "cnpg.io/skipWalArchiving";
    public static final String BACKUP_NAME = "cnpg.io/backupName";
    public static final String BACKUP_TIMELINE = "cnpg.io/backupTimeline";
    public static final String CLUSTER_MANIFEST = "cnpg.io/clusterManifest";
    public static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
    public static final String LOGICAL_WORKERS = "max_logical_replication_workers";
    public static final String RETAIN = "retain";
    public static final String PRIMARY = "primary";
    public static final String SIDECAR = "plugin-barman-cloud";
    public static final int PORT = 5432;

    /** CNPG resizes no claim while a disk is full. */
    public static final String DISK_FULL_ADVICE =
            "enlarge the request of each full PersistentVolumeClaim, then raise postgres.storage.size to match";

    private Cnpg() {}

    public static String method(BackupConfig.Method method) {
        return method == BackupConfig.Method.PLUGIN ? "plugin" : "volumeSnapshot";
    }
}
