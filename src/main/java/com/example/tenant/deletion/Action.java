package com.example.tenant.deletion;

import com.example.tenant.api.DrillConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Ref;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One write that the gate asks for. */
public sealed interface Action {
    record Wake(ClusterFacts cluster) implements Action {}

    record Unfence(ClusterFacts cluster) implements Action {}

    record ShutOut(ClusterFacts cluster, List<String> formerPods) implements Action {}

    /** Hibernates the database. */
    record Stop(ClusterFacts cluster) implements Action {}

    /** Lets clients back in if they were out, and records the failure so far. */
    record Lift(ClusterFacts cluster, GateState.@Nullable Failure failure) implements Action {}

    /** Takes back all that the gate did to a Cluster. */
    record CallOff(ClusterFacts cluster) implements Action {}

    record TakeBackup(ClusterFacts cluster, TenantArchive archive, String word, String purpose) implements Action {}

    /** Deletes a Backup object that never completed. */
    record ClearBackup(Ref backup) implements Action {}

    record Drill(
            String name,
            TenantArchive archive,
            String backupId,
            @Nullable DrillConfig check) implements Action {}

    /** Takes the owner references off. */
    record Detach(Ref object) implements Action {}

    record RetainContent(Ref content) implements Action {}

    record RetainVolume(Ref disk) implements Action {}

    /** Writes the archive, sealed or opened again. */
    record WriteArchive(TenantArchive archive) implements Action {}

    /** Marks the point of no return. */
    record Commit() implements Action {}

    record Delete(Clearance clearance) implements Action {}
}
