package com.example.tenant.operation;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that {@link OperationGate} decides on.
 *
 * @param leaving whether the database is to be removed, or no longer managed
 * @param waived whether a person has given the database up as well
 * @param database null once the Cluster has gone
 * @param oldVolumes those that the database had before, until they are handed back
 * @param newVolumes the prepared ones, and any other that the Cluster has got since the switch
 * @param strayClaims whether the Cluster has claims without a volume, or claims that are being deleted
 * @param oldArchiveSealed whether the archive from before is sealed
 * @param newArchivePending whether the next archive exists, and is neither the Cluster's nor sealed
 * @param copyRuns whether the prepared copy still has a server
 */
@RecordBuilder
record OperationFacts(
        boolean leaving,
        boolean waived,
        @Nullable Database database,
        List<Volume> oldVolumes,
        List<Volume> newVolumes,
        boolean strayClaims,
        boolean oldArchiveSealed,
        boolean newArchivePending,
        ScratchState scratch,
        boolean copyRuns,
        BackupState firstBackup)
        implements OperationFactsBuilder.With {

    /**
     * The Cluster and its pods.
     *
     * @param pausedAt when CloudNativePG was told to leave it alone; null if it has not been, or no longer is
     * @param switched whether its spec names the next archive
     * @param hasPods whether an instance or one of CloudNativePG's Jobs has a pod, however it is doing
     * @param serving whether the primary is ready, and behind its Service
     * @param crashing whether the primary's container keeps ending
     * @param otherDataVersion whether CloudNativePG takes the data for another major version than the image's
     * @param upgradeFailure why pg_upgrade failed
     * @param upgradeRuns whether a pod of pg_upgrade has started
     * @param appliedChildren whether there are Databases, roles and their like, which CloudNativePG has applied to the old data
     */
    @RecordBuilder
    record Database(
            @Nullable Instant pausedAt,
            boolean switched,
            boolean hibernated,
            boolean failingOver,
            boolean hasPods,
            boolean serving,
            boolean crashing,
            boolean rejectsClients,
            boolean otherDataVersion,
            @Nullable String upgradeFailure,
            boolean upgradeRuns,
            boolean appliedChildren,
            Pooler pooler) {
        boolean paused() {
            return pausedAt != null;
        }

        /** Nothing runs on its volumes, and nothing will be started. */
        boolean isStopped() {
            return paused() && !hasPods;
        }
    }

    enum ScratchState {
        PRESENT,
        TERMINATING,
        GONE
    }

    enum Pooler {
        NONE,
        RUNNING,
        PAUSED
    }

    /**
     * A PersistentVolume.
     *
     * @param recorded whether its archive lists it: the old archive for an old volume, and the next for a new one
     * @param retained whether it is marked for that archive, and so outlives its claim
     * @param claimed whether one of the Cluster's claims names it
     * @param bound whether it is bound to that claim
     */
    record Volume(boolean recorded, boolean retained, boolean claimed, boolean bound) {}

    /** The Cluster's first base backup in the next archive. */
    enum BackupState {
        DUE,
        AWAITED,
        DONE,
        GIVEN_UP
    }
}
