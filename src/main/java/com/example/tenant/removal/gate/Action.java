package com.example.tenant.removal.gate;

import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step that the gate asks for. */
public sealed interface Action {
    /** Whether it only starts work whose end a later event or poll shows. */
    default boolean isAsynchronous() {
        return this instanceof Inspect
                || this instanceof TakeBackup
                || this instanceof ShutOut
                || this instanceof Stop
                || this instanceof ReadEnd;
    }

    record Wake(ClusterFacts cluster) implements Action {}

    record Unfence(ClusterFacts cluster) implements Action {}

    record ShutOut(ClusterFacts cluster, List<String> formerPods) implements Action {}

    /** Hibernates the database. */
    record Stop(ClusterFacts cluster) implements Action {}

    /** Reads the stopped database's last WAL position, and records it on the Cluster. */
    record ReadEnd(ClusterFacts cluster) implements Action {}

    /** Lets clients back in if they were shut out, and records the latest failure. */
    record LetClientsIn(ClusterFacts cluster, GateState.@Nullable Failure failure) implements Action {}

    /** Undoes all of the gate's changes to a Cluster. */
    record CallOff(ClusterFacts cluster) implements Action {}

    record TakeBackup(BackupRequest request) implements Action {}

    /** Deletes a Backup object that never completed. */
    record DeleteUnfinishedBackup(Clearance clearance) implements Action {
        DeleteUnfinishedBackup(ObjectRef backup) {
            this(new Clearance(backup, Clearance.Rule.UNFINISHED_BACKUP));
        }
    }

    record Drill(
            String name,
            TenantArchive archive,
            String backupId,
            @Nullable WalPosition end,
            @Nullable DrillConfig check) implements Action {}

    /** Requests an inspection of the store. Its result repeats {@code request}. */
    record Inspect(TenantArchive archive, String request) implements Action {}

    record RemoveOwnerReferences(ObjectRef object) implements Action {}

    record RetainContent(ObjectRef content) implements Action {}

    /** Sets its PersistentVolume to Retain, and marks it for the archive if one is named. */
    record RetainVolume(VolumeFacts volume, @Nullable String archive) implements Action {}

    /** Records the volumes that stay. If there is no archive, it creates one without a database. */
    record RecordVolumes(Removal.Target target, @Nullable TenantArchive archive, RetainedData retained)
            implements Action {}

    /** Copies the Secrets that are about to be deleted. If there are any and there is no archive, it creates one. */
    record KeepSecrets(Removal.Target target, @Nullable TenantArchive archive, RetainedData retained)
            implements Action {}

    /** Updates the archive, such as to seal or unseal it. */
    record WriteArchive(TenantArchive seen, TenantArchive wanted) implements Action {}

    /** Marks the point of no return. */
    record Commit() implements Action {}

    record Delete(Clearance clearance) implements Action {}
}
