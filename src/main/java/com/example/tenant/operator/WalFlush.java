package com.example.tenant.operator;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.kube.HoldingsReader;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Archives;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Times;
import com.example.tenant.postgres.Backups;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gets a live database's latest commits into its archive before that is restored. PostgreSQL archives a WAL segment
 * only when it is full or minutes old, and a Backup is the one way to hurry that through Kubernetes.
 */
record WalFlush(Kube kube, Installation.Patience patience) {
    /** Twice CNPG's archive_timeout. */
    private static final Duration SURELY_ARCHIVED = Duration.ofMinutes(10);

    private static final Duration POLL = Duration.ofSeconds(5);

    /** What the restore should wait for, if anything. The request names it, so that each restore flushes once. */
    Optional<String> awaited(Pass pass, TenantArchive archive, @Nullable String targetTime, String request) {
        ArchiveSpec spec = archive.getSpec();
        Cluster source = kube.caches().get(Cluster.class, spec.namespace(), spec.clusterName());
        Instant target = requireNonNullElse(Times.instant(targetTime), pass.now);
        if (source == null
                || spec.objectStore() == null
                || target.isAfter(pass.now)
                || target.isBefore(pass.now.minus(SURELY_ARCHIVED))) {
            return Optional.empty();
        }
        ClusterFacts facts = ClusterFacts.of(source);
        if (!Archives.describes(archive, facts) || facts.hibernated() || facts.phase() != ClusterPhase.HEALTHY) {
            return Optional.empty();
        }
        String purpose = "flush:" + request;
        List<BackupFacts> backups =
                HoldingsReader.read(kube.caches(), spec.namespace()).backupsOf(spec.clusterName());
        Optional<BackupFacts> flush = backups.stream()
                .filter(backup -> purpose.equals(backup.purpose()))
                .findFirst();
        if (flush.isEmpty()) {
            kube.writer().create(Backups.once(spec, facts, "flush", purpose, Instant.now()));
        } else if (!flush.get().unfinished()
                || pass.now.isAfter(flush.get().ref().createdAt().plus(patience.backup()))) {
            return Optional.empty();
        }
        pass.recheckIn(POLL);
        return Optional.of("waiting for a fresh backup of "
                + archive.getMetadata().getName()
                + backups.stream()
                        .filter(BackupFacts::unfinished)
                        .findFirst()
                        .map(head -> (purpose.equals(head.purpose()) ? ", the " : ", which is queued behind the ")
                                + head.ref() + " (phase \"" + head.phase() + "\")")
                        .orElse(""));
    }
}
