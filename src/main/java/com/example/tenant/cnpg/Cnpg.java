package com.example.tenant.cnpg;

import com.example.tenant.api.BackupConfig;

/** The names, labels, annotations and values that CloudNativePG uses. */
public final class Cnpg {
    public static final String GROUP = "postgresql.cnpg.io";
    public static final String PLUGIN = "barman-cloud.cloudnative-pg.io";
    public static final String STORE_PARAMETER = "barmanObjectName";
    public static final String SERVER_PARAMETER = "serverName";
    // The keys in a Backup's pluginMetadata.
    public static final String CLUSTER_UID = "clusterUID";
    public static final String TIMELINE = "timeline";

    public static final String CLUSTER = "cnpg.io/cluster";
    public static final String POD_ROLE = "cnpg.io/podRole";
    public static final String INSTANCE_NAME = "cnpg.io/instanceName";
    public static final String INSTANCE_ROLE = "cnpg.io/instanceRole";
    public static final String NODE_SERIAL = "cnpg.io/nodeSerial";
    public static final String JOB_ROLE = "cnpg.io/jobRole";
    public static final String PVC_STATUS = "cnpg.io/pvcStatus";
    public static final String PVC_ROLE = "cnpg.io/pvcRole";
    public static final String TABLESPACE = "cnpg.io/tablespaceName";
    public static final String RELOAD = "cnpg.io/reload";
    public static final String HIBERNATION = "cnpg.io/hibernation";
    public static final String RECONCILIATION = "cnpg.io/reconciliationLoop";
    public static final String VALIDATION = "cnpg.io/validation";
    public static final String FENCED = "cnpg.io/fencedInstances";
    public static final String SKIP_WAL_ARCHIVING = "cnpg.io/skipWalArchiving";
    public static final String BACKUP_NAME = "cnpg.io/backupName";
    public static final String BACKUP_TIMELINE = "cnpg.io/backupTimeline";
    public static final String BACKUP_START_WAL = "cnpg.io/backupStartWAL";
    public static final String CONTROL_DATA = "cnpg.io/pgControldata";
    public static final String CLUSTER_MANIFEST = "cnpg.io/clusterManifest";
    public static final String RESTARTED_AT = "kubectl.kubernetes.io/restartedAt";
    public static final String LOGICAL_WORKERS = "max_logical_replication_workers";
    public static final String UPDATE_METHOD = "primaryUpdateMethod";
    public static final String UPGRADE_JOB = "major-upgrade";
    public static final String SWITCHOVER = "switchover";
    public static final String RETAIN = "retain";
    public static final String PRIMARY = "primary";
    public static final String SIDECAR = "plugin-barman-cloud";
    public static final int PORT = 5432;

    public static final int METRICS_PORT = 9187;

    public static final String DISK_FULL_ADVICE =
            "raise postgres.storage.size, or the size of the volume in clusterOverlay that is full";

    private Cnpg() {}

    /** The name of the Secret that CNPG generates if a Cluster names none. */
    public static String applicationSecret(String cluster) {
        return cluster + "-app";
    }

    public static String method(BackupConfig.Method method) {
        return method == BackupConfig.Method.PLUGIN ? "plugin" : "volumeSnapshot";
    }

    /** Turns off CNPG's check that the WAL archive is empty. It tests whether the bucket exists, which credentials limited to one path may be denied. */
    public static final String SKIP_EMPTY_ARCHIVE_CHECK = "cnpg.io/skipEmptyWalArchiveCheck";
}
