package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.RolloutRecord;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ClassRevision;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One database's state in a roll-out. It is derived from the Cluster alone, so an operator restart loses nothing.
 *
 * @param revision the digest of the class revision that was last applied to it
 * @param awaitsChangeover whether an upgrade or a move that the class approves has yet to begin
 * @param changing whether it uses one of the roll-out's maxConcurrent slots
 * @param restartingSince when it was changed; null once all its instances are ready again
 * @param failure set if its upgrade or move failed
 */
public record RolloutMember(
        String tenant,
        String namespace,
        String className,
        String revision,
        int wave,
        long instances,
        boolean awaitsChangeover,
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
        Optional<Changeover> staged = staged(cluster);
        Changeover.Step step = staged.map(Changeover::step).orElse(null);
        return new RolloutMember(
                tenant,
                cluster.getMetadata().getNamespace(),
                record.className(),
                ClassRevision.digest(record.revision()),
                record.wave(),
                requireNonNullElse(cluster.getSpec().getInstances(), 1L),
                step == Changeover.Step.WAITING && !"on".equals(MetadataKeys.annotation(cluster, Cnpg.HIBERNATION)),
                record.changedAt() != null
                        || (step != null && step != Changeover.Step.WAITING && step != Changeover.Step.FAILED),
                record.backAt() == null ? Times.instant(record.changedAt()) : null,
                staged.filter(changeover -> changeover.failure() != null)
                        .map(changeover -> changeover.title() + " failed")
                        .orElse(null));
    }

    private static Optional<Changeover> staged(Cluster cluster) {
        try {
            return Changeover.on(cluster).filter(Changeover::staged);
        } catch (Problem garbled) {
            // The Tenant's own reconcile reports the unreadable annotation.
            return Optional.empty();
        }
    }
}
