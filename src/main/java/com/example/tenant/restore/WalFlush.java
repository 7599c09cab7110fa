package com.example.tenant.restore;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.WalSwitch;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Json;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gets a running database's latest commits into its archive before that is read. By itself, PostgreSQL archives a WAL
 * segment only when it is full or minutes old.
 */
@Shell
public record WalFlush(Kube kube) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration UPLOAD = Duration.ofMinutes(1);

    /** A source that stays down for longer is not waited for, since the restore may be what repairs it. */
    private static final Duration RESTART = Duration.ofMinutes(2);

    /** What a reader of the archive must wait for, if anything. {@code occasion} identifies the reader. */
    public Optional<String> awaited(TenantArchive archive, @Nullable Instant target, String occasion) {
        // One that is down is read live, because the cache leaves out since when.
        Cluster source = archivingCluster(kube.caches(), archive)
                .flatMap(cached -> isDown(cached) ? archivingCluster(kube.live(), archive) : Optional.of(cached))
                .orElse(null);
        if (source == null || (target != null && target.isAfter(kube.now()))) {
            return Optional.empty();
        }
        if (isDown(source)) {
            return notReadySince(source)
                    .map(since -> since.plus(RESTART))
                    .filter(kube.now()::isBefore)
                    .map(
                            limit -> "waiting until " + Times.stamp(limit)
                                    + " at most for the source database to be ready again, so that its latest commits can be archived");
        }
        boolean longAgo = target != null && isSurelyArchived(source, target);
        JobResult job;
        try {
            job = switchSegment(archive, source, occasion);
        } catch (KubernetesClientException e) {
            if (!Clients.isRefusal(e)) {
                throw e;
            }
            return Optional.of(
                            "the latest commits cannot be archived, because the Job that switches the WAL segment is refused: "
                                    + Messages.cause(e))
                    .filter(text -> !longAgo);
        }
        if (job.succeeded() || (job.failed() && (longAgo || isSurelyArchived(source, job.createdAt())))) {
            return Optional.empty();
        }
        return job.failure().map(WalFlush::waitsForTimeout).or(() -> Optional.of("archiving the latest commits"));
    }

    /** The archive's Cluster, if it can archive and is meant to take clients. */
    private static Optional<Cluster> archivingCluster(View view, TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.objectStore() == null || spec.phase() != TenantArchive.Phase.LIVE) {
            return Optional.empty();
        }
        return view.find(Cluster.class, spec.namespace(), spec.clusterName()).filter(cluster -> {
            ClusterFacts facts = ClusterFacts.of(cluster);
            return Lineage.isOf(archive, facts)
                    && facts.archivesTo(spec)
                    && facts.everHadPrimary()
                    && !facts.hibernated()
                    && facts.gate().shutOut() == null
                    && !Objects.equals(facts.archiving(), false);
        });
    }

    private static boolean isDown(Cluster cluster) {
        return ClusterFacts.of(cluster).readyInstances() == 0;
    }

    private static Optional<Instant> notReadySince(Cluster cluster) {
        return Optionals.orEmpty(cluster.getStatus().getConditions()).stream()
                .filter(condition -> "Ready".equals(condition.getType()) && "False".equals(condition.getStatus()))
                .findFirst()
                .map(condition -> Times.instant(condition.getLastTransitionTime()));
    }

    /** Once the Job has succeeded, its output is a WAL position that is archived. */
    public JobResult switchSegment(TenantArchive archive, Cluster source, String occasion) {
        return JobResult.of(kube, WalSwitch.job(EnvironmentId.of(archive.getSpec()), source, occasion));
    }

    private static String waitsForTimeout(String cause) {
        return "waiting up to archive_timeout, 5 minutes by default, for the latest commits to be archived, because the WAL segment could not be switched: "
                + cause;
    }

    /** Judged by time, because an idle database archives nothing. */
    private boolean isSurelyArchived(Cluster cluster, Instant committed) {
        Duration timeout = DurationFormat.POSTGRES
                .parse(Json.tree(cluster.getSpec())
                        .at("/postgresql/parameters/archive_timeout")
                        .asText()
                        .strip())
                .orElse(DEFAULT_TIMEOUT);
        // Zero turns the timeout off, so no wait is long enough.
        return !timeout.isZero() && kube.now().isAfter(committed.plus(timeout).plus(UPLOAD));
    }
}
