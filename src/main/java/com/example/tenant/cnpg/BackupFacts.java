package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.BackupSpec;
import io.cnpg.postgresql.v1.BackupStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Facts read from a CNPG Backup.
 *
 * @param clusterUid the Cluster that it was taken from, if that is proven
 * @param cold whether the server was stopped for it
 * @param purpose why the operator took it; null if someone else did
 */
public record BackupFacts(
        ObjectRef ref,
        String cluster,
        String method,
        boolean onPrimary,
        boolean cold,
        String phase,
        String error,
        @Nullable String id,
        @Nullable Instant stoppedAt,
        @Nullable String clusterUid,
        @Nullable String pod,
        @Nullable Long timeline,
        List<String> snapshots,
        @Nullable String purpose,
        @Nullable String endLsn) {
    /** The clock of the database's node may differ from the operator's. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    public static final Comparator<BackupFacts> OLDEST_FIRST =
            Comparator.comparing(BackupFacts::createdAt).thenComparing(BackupFacts::name);

    /** A snapshot Backup does not record its Cluster's UID, so that is read from its snapshots. */
    public static BackupFacts of(Backup backup, List<SnapshotFacts> namespaceSnapshots) {
        BackupSpec spec = backup.getSpec();
        BackupStatus status = requireNonNullElse(backup.getStatus(), new BackupStatus());
        List<String> names = status.getSnapshotBackupStatus() == null
                ? List.of()
                : Optionals.orEmpty(status.getSnapshotBackupStatus().getElements()).stream()
                        .map(element -> element.getName())
                        .toList();
        Optional<SnapshotFacts> snapshot = namespaceSnapshots.stream()
                .filter(candidate -> names.contains(candidate.ref().name()))
                .findFirst();
        Map<String, String> plugin = Optionals.orEmpty(status.getPluginMetadata());
        String timeline = snapshot.map(found -> found.labels().get(Cnpg.BACKUP_TIMELINE))
                .orElse(plugin.getOrDefault(Cnpg.TIMELINE, ""));
        return new BackupFacts(
                ObjectRef.of(backup),
                spec.getCluster() == null ? "" : spec.getCluster().getName(),
                requireNonNullElse(spec.getMethod(), "barmanObjectStore"),
                Cnpg.PRIMARY.equals(spec.getTarget()),
                !requireNonNullElse(spec.getOnline(), true),
                requireNonNullElse(status.getPhase(), ""),
                requireNonNullElse(status.getError(), "no cause given"),
                status.getBackupId(),
                Times.instant(status.getStoppedAt()),
                snapshot.map(SnapshotFacts::clusterUid).orElse(plugin.get(Cnpg.CLUSTER_UID)),
                status.getInstanceID() == null ? null : status.getInstanceID().getPodName(),
                timeline.matches("[0-9]{1,10}") ? Long.valueOf(timeline) : null,
                names,
                MetadataKeys.annotation(backup, MetadataKeys.PURPOSE),
                status.getEndLSN());
    }

    /** Stands in for a Backup that was deleted, for example with its Cluster. {@code names} are its snapshots. */
    static BackupFacts fromSnapshot(SnapshotFacts snapshot, List<String> names) {
        ObjectRef ref = snapshot.ref();
        return new BackupFacts(
                ref,
                snapshot.labels().getOrDefault(Cnpg.CLUSTER, ""),
                Cnpg.method(BackupConfig.Method.VOLUME_SNAPSHOT),
                false,
                false,
                "completed",
                "",
                ref.name(),
                ref.createdAt(),
                snapshot.clusterUid(),
                null,
                null,
                names,
                null,
                null);
    }

    /** The LSN up to which an online snapshot needs WAL to start. Null for a cold snapshot, or if unknown. */
    public @Nullable String walNeededUntil() {
        return cold || snapshots.isEmpty() ? null : endLsn;
    }

    public boolean completed() {
        return phase.equals("completed");
    }

    public boolean failed() {
        return phase.equals("failed");
    }

    public boolean running() {
        return Set.of("started", "running", "finalizing").contains(phase);
    }

    /** CNPG runs one Backup of a Cluster at a time, so an unfinished one blocks the later ones. */
    public boolean unfinished() {
        return !completed() && !failed();
    }

    /** Whether it completed on the primary of that lineage. A removal requires more than this. */
    public boolean goodFor(Lineage lineage, Instant now) {
        return completed() && onPrimary && hasKnownAge(now) && lineage.includes(this);
    }

    public boolean hasKnownAge(Instant now) {
        return stoppedAt != null && !stoppedAt.isAfter(now.plus(CLOCK_SKEW));
    }

    public Instant endedAt() {
        return requireNonNullElse(stoppedAt, ref.createdAt());
    }

    /** Whether it has waited to start, or has run, for longer than allowed. Both limits count from its creation. */
    public boolean isOverdue(Duration toStart, Duration toRun, Instant now) {
        return unfinished() && now.isAfter(ref.createdAt().plus(running() ? toRun : toStart));
    }

    public String name() {
        return ref.name();
    }

    public Instant createdAt() {
        return ref.createdAt();
    }
}
