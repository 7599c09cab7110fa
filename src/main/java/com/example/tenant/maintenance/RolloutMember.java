package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One database's state in a roll-out. It is derived from the Cluster and its operation, so an operator restart loses nothing.
 *
 * @param revision the digest of the class revision that was last applied to it
 * @param awaitsOperation whether an upgrade or a change of storage that the class approves has yet to begin
 * @param changing whether it uses one of the roll-out's maxConcurrent slots
 * @param restartingSince when it was changed; null once all its instances are ready again
 * @param failure set if that operation failed
 */
public record RolloutMember(
        String tenant,
        String namespace,
        String className,
        String revision,
        int wave,
        long instances,
        boolean hibernated,
        boolean awaitsOperation,
        boolean changing,
        @Nullable Instant restartingSince,
        @Nullable String failure) {

    /** Null for a drill's copy, and for a Cluster that has no record yet. */
    public static @Nullable RolloutMember of(Cluster cluster) {
        String tenant = MetadataKeys.owner(cluster);
        RolloutRecord record = RolloutRecord.on(cluster).orElse(null);
        if (tenant == null || record == null || cluster.getSpec() == null) {
            return null;
        }
        return new RolloutMember(
                tenant,
                cluster.getMetadata().getNamespace(),
                record.className(),
                ClassRevision.digest(record.revision()),
                record.wave(),
                requireNonNullElse(cluster.getSpec().getInstances(), 1L),
                "on".equals(MetadataKeys.annotation(cluster, Cnpg.HIBERNATION)),
                false,
                record.changedAt() != null,
                record.backAt() == null ? Times.instant(record.changedAt()) : null,
                null);
    }

    /** An operation that the class has approved, and that has not ended or has failed. */
    public record Staged(
            String namespace,
            boolean waiting,
            boolean running,
            @Nullable String failure) {
        /** Null for any other operation. */
        public static @Nullable Staged of(DatabaseOperation operation) {
            DatabaseOperation.State state = operation.getStatus();
            if (state == null
                    || !operation.getSpec().staged()
                    || state.withdrawn()
                    || (state.phase().ended() && state.failure() == null)) {
                return null;
            }
            boolean waiting = state.phase() == DatabaseOperation.Phase.PREPARING
                    && state.step() == DatabaseOperation.Step.WAITING;
            return new Staged(
                    operation.getSpec().namespace(),
                    waiting,
                    !waiting && !state.phase().ended(),
                    state.failure() == null ? null : operation.getSpec().title() + " failed");
        }
    }

    RolloutMember with(@Nullable Staged operation) {
        return operation == null
                ? this
                : new RolloutMember(
                        tenant,
                        namespace,
                        className,
                        revision,
                        wave,
                        instances,
                        hibernated,
                        operation.waiting() && !hibernated,
                        changing || operation.running(),
                        restartingSince,
                        operation.failure());
    }
}
