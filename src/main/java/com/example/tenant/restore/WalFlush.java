package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Audit;
import com.example.tenant.archive.Inspections;
import com.example.tenant.backup.BackupProgress;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.Installation;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Gets a live database's latest commits into its archive before that is restored. PostgreSQL archives a WAL segment
 * only when it is full or minutes old, and a Backup is the only way to force a WAL switch through Kubernetes.
 */
@Shell
public record WalFlush(
        Kube kube, Inspections inspections, Installation.GateTimeouts timeouts, Map<String, Instant> waitingSince) {
    public WalFlush(Kube kube, Inspections inspections, Installation.GateTimeouts timeouts) {
        this(kube, inspections, timeouts, new ConcurrentHashMap<>());
    }

    /** Twice CNPG's archive_timeout. */
    public static final Duration SURELY_ARCHIVED = Duration.ofMinutes(10);

    private static final Duration POLL = Duration.ofSeconds(5);

    /** What the restore must wait for, if anything. {@code request} identifies the restore, so that it flushes once. */
    public Optional<String> awaited(
            ReconcileContext context, TenantArchive archive, @Nullable String targetTime, String request) {
        ArchiveSpec spec = archive.getSpec();
        Cluster source = kube.caches().get(Cluster.class, spec.namespace(), spec.clusterName());
        Instant target = requireNonNullElse(Times.instant(targetTime), context.now());
        if (source == null
                || spec.objectStore() == null
                || target.isAfter(context.now())
                || target.isBefore(context.now().minus(SURELY_ARCHIVED))) {
            return Optional.empty();
        }
        ClusterFacts facts = ClusterFacts.of(source);
        if (!Lineage.isOf(archive, facts) || facts.hibernated() || facts.phase() != ClusterPhase.HEALTHY) {
            return Optional.empty();
        }
        if (WalArrival.backupStopsPrimary(spec, facts)) {
            return awaitArchiveTimeout(context, archive, source, Times.instant(targetTime), request);
        }
        String purpose = "flush:" + request;
        var backup = new BackupRequest(spec, facts, "flush", purpose);
        BackupProgress progress = backup.progress(InventoryReader.read(kube.caches(), spec.namespace()));
        BackupFacts flush = progress.latest().orElse(null);
        if (flush == null) {
            if (targetTime != null) {
                Optional<String> unseen = inspections.reasonToWait(archive, purpose);
                if (unseen.isPresent()) {
                    context.recheckIn(POLL);
                    return unseen;
                }
            }
            kube.writer().create(backup.toBackup(kube.now()));
        } else if (!flush.unfinished() || flush.isOverdue(timeouts.backup(), timeouts.backup(), context.now())) {
            return Optional.empty();
        }
        // The Backup is still needed: PostgreSQL stops at the first commit after the target, which may not be archived.
        if (targetTime != null && isArchived(archive, target)) {
            return Optional.empty();
        }
        context.recheckIn(POLL);
        return Optional.of("waiting for a fresh backup of " + archive.name() + progress.waitingFor());
    }

    /** Waits instead, because a restore must never stop its source. An operator restart begins the wait again. */
    private Optional<String> awaitArchiveTimeout(
            ReconcileContext context, TenantArchive archive, Cluster source, @Nullable Instant target, String request) {
        waitingSince.values().removeIf(since -> since.isBefore(context.now().minus(Duration.ofDays(1))));
        Instant moment = target != null ? target : waitingSince.computeIfAbsent(request, key -> context.now());
        // Without a target time, PostgreSQL would not fail if earlier segments were still missing.
        if ((target != null && isArchived(archive, target))
                || WalArrival.isSurelyArchived(source, moment, context.now())) {
            return Optional.empty();
        }
        long period = context.now().getEpochSecond() / POLL.multipliedBy(2).toSeconds();
        inspections.reasonToWait(archive, "flush at " + period);
        context.recheckIn(POLL);
        return Optional.of(WalArrival.WAITING);
    }

    /** Identifies one attempt of a drill, so that a drill that is deleted and created again flushes again. */
    public static String attempt(TenantArchive archive, String drill) {
        return drill
                + Audit.last(archive, AuditEntry.Action.DRILL, drill)
                        .map(earlier -> " after " + earlier.at())
                        .orElse("");
    }

    private static boolean isArchived(TenantArchive archive, Instant target) {
        return RestorableRange.ranges(archive).anyMatch(range -> target.isBefore(Instant.parse(range.until())));
    }
}
