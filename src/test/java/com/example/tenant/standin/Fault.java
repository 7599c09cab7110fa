package com.example.tenant.standin;

/** The ways in which the stand-in can be told to fail, as CNPG does. */
public enum Fault {
    /** Nothing more is done in the namespace, as when CNPG is uninstalled. */
    ABANDONED,
    NEVER_STARTS,
    /** Nothing is backed up, applied or released, as when the primary's pod is not ready. */
    PRIMARY_DOWN,
    /** Replicas are not ready, while the phase says that all is well. */
    REPLICA_DOWN,
    REPLICA_CANNOT_JOIN,
    DISK_FULL,
    /** The storage system keeps snapshots inside their volume, and loses them with it. */
    SNAPSHOTS_LIVE_IN_VOLUME,
    /** Pods ignore a restart, as behind an unready replica. */
    NO_RESTART,
    UNFAMILIAR_PHASE,
    /** It is a release that cannot undo an upgrade, or share a service account. */
    OLD_VERSION,
    /** pg_upgrade is killed once it has begun to link, so neither version starts as it is. */
    UPGRADE_KILLED,
    /** The primary does not start on any volume but the one that it has had. */
    OTHER_VOLUMES_FAIL,
    ARCHIVING_FAILS,
    /** Archiving works, but is so far behind that a stop gives up waiting for it. */
    ARCHIVER_LAGS,
    BACKUP_FAILS,
    BACKUP_HANGS,
    BACKUP_GETS_NO_STATUS,
    BACKUP_GETS_UNKNOWN_PHASE,
    FINAL_BACKUP_FAILS,
    FINAL_BACKUP_HANGS,
    FAILOVER_DURING_FINAL_BACKUP,
    CHILDREN_FAIL,
    /** The finalizers of Databases and their like stay after the Cluster has gone, as when CNPG is down. */
    KEEPS_FINALIZERS
}
