package com.example.tenant.removal.gate;

import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.RetainedData;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import io.fabric8.kubernetes.api.model.Namespace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step that the gate asks for. */
public sealed interface Action {
    /** Whether it only sets something going, whose end an event or the next poll shows. Reading again at once would show nothing new. */
    default boolean takesTime() {
        return this instanceof Inspect
                || this instanceof TakeBackup
                || this instanceof ShutOut
                || this instanceof Stop
                || this instanceof ReadEnd
                || this instanceof KeepSecrets
                || (this instanceof Delete delete && delete.clearance().object().type() == Namespace.class);
    }

    record Wake(ClusterFacts cluster) implements Action {}

    record Unfence(ClusterFacts cluster) implements Action {}

    record ShutOut(ClusterFacts cluster, List<String> formerPods) implements Action {}

    /** Hibernates the database. */
    record Stop(ClusterFacts cluster) implements Action {}

    /** Reads from the stopped database where its WAL ends, and notes that on its Cluster. */
    record ReadEnd(ClusterFacts cluster) implements Action {}

    /** Lets clients back in if they were out, and records the failure so far. */
    record Lift(ClusterFacts cluster, GateState.@Nullable Failure failure) implements Action {}

    /** Takes back all that the gate did to a Cluster. */
    record CallOff(ClusterFacts cluster) implements Action {}

    record TakeBackup(ClusterFacts cluster, TenantArchive archive, String word, String purpose) implements Action {}

    /** Deletes a Backup object that never completed. */
    record ClearBackup(Clearance clearance) implements Action {
        ClearBackup(ObjectRef backup) {
            this(new Clearance(backup, Clearance.Rule.UNFINISHED_BACKUP));
        }

        public ObjectRef backup() {
            return clearance.object();
        }
    }

    record Drill(
            String name,
            TenantArchive archive,
            String backupId,
            @Nullable WalPosition end,
            @Nullable DrillConfig check) implements Action {}

    /** Asks for a look in the store, whose result will carry the request. */
    record Inspect(TenantArchive archive, String request) implements Action {}

    /** Takes the owner references off. */
    record Detach(ObjectRef object) implements Action {}

    record RetainContent(ObjectRef content) implements Action {}

    /** Sets its PersistentVolume to Retain, and marks it for the archive if one is named. */
    record RetainVolume(VolumeFacts volume, @Nullable String archive) implements Action {}

    /** Writes down the volumes that stay. Without an archive, it makes one that has no database. */
    record RecordVolumes(Removal.Target target, @Nullable TenantArchive archive, RetainedData retained)
            implements Action {}

    /** Copies the Secrets that are about to go. Without an archive, it makes one if there are any. */
    record KeepSecrets(Removal.Target target, @Nullable TenantArchive archive, RetainedData retained)
            implements Action {}

    /** Writes the archive, sealed or opened again. */
    record WriteArchive(TenantArchive seen, TenantArchive wanted) implements Action {}

    /** Marks the point of no return. */
    record Commit() implements Action {}

    record Delete(Clearance clearance) implements Action {}
}
