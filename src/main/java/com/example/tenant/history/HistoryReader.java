package com.example.tenant.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveUpkeep;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.PsqlJobs;
import com.example.tenant.database.WalSwitch;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Image;
import com.example.tenant.store.ArchivedWal;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Buckets;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.GuardedBucket;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Answers one query. It blocks: on two short Jobs in the database's namespace, and on the store. */
@Shell
record HistoryReader(Kube kube, BooleanSupplier stillAsked, Buckets buckets, StoreSecrets secrets, HistoryQuery query) {
    private static final Duration JOB_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration JOB_POLL = Duration.ofMillis(250);
    private static final int MAX_LOG = 32 << 20;
    private static final int MAX_NOTES = 16;

    /** A transaction is looked for in ever longer spans, since most that are asked for are recent. */
    private static final List<Duration> SPANS =
            List.of(Duration.ofMinutes(15), Duration.ofHours(3), Duration.ofDays(2), Duration.ofDays(36_500));

    /** Throws a {@link Problem} if there is no WAL to read. */
    HistoryQuery.Answer answer() {
        String namespace = query.getMetadata().getNamespace();
        Cluster cluster = kube.live().in(Cluster.class, namespace).stream()
                .filter(found -> MetadataKeys.owner(found) != null && Component.DATABASE.has(found))
                .findFirst()
                .orElseThrow(() -> new Problem("no Tenant has a database in the namespace " + namespace));
        List<TenantArchive> archives = archivesOf(cluster);
        List<String> notes = new ArrayList<>();
        Catalog catalog = askDatabase(cluster, EnvironmentId.of(archives.get(0).getSpec()), notes);
        HistoryQuery.Spec spec = query.getSpec();
        // A standby's archive begins with the same commits as its source's.
        Map<List<Object>, HistoryQuery.Commit> found = new HashMap<>();
        for (TenantArchive archive : archives) {
            if (spec.transaction() == null || found.isEmpty()) {
                read(archive, archive.name().equals(ClusterFacts.of(cluster).archive()), catalog, notes)
                        .forEach(commit -> found.put(List.of(commit.transaction(), commit.time()), commit));
            }
        }
        if (found.size() > HistoryQuery.MAX_COMMITS) {
            notes.add(
                    0,
                    "there are more commits than these " + HistoryQuery.MAX_COMMITS
                            + ", which have the drops, the truncations and the most rows; name a table or a shorter time");
        }
        List<HistoryQuery.Commit> commits = found.values().stream()
                .sorted(ArchiveScan.LEAST_FIRST.reversed())
                .limit(HistoryQuery.MAX_COMMITS)
                .sorted(Comparator.comparing(commit -> Instant.parse(commit.time())))
                .toList();
        return new HistoryQuery.Answer(
                HistoryQuery.Phase.ANSWERED,
                Times.stamp(kube.now()),
                Optionals.nullIfEmpty(notes.stream()
                        .distinct()
                        .limit(MAX_NOTES)
                        .map(Messages::message)
                        .toList()),
                commits);
    }

    /** Newest first. Only this Cluster's, since whoever may ask here has no right to any other. */
    private List<TenantArchive> archivesOf(Cluster cluster) {
        String named = query.getSpec().archive();
        List<TenantArchive> own =
                kube.live().of(TenantArchive.class, requireNonNull(MetadataKeys.owner(cluster))).stream()
                        .filter(archive -> ArchiveUpkeep.isOf(archive.getSpec(), cluster)
                                && archive.getSpec().inspects()
                                && (named == null || named.equals(archive.name())))
                        .sorted(Lineage.OLDEST_FIRST.reversed())
                        .toList();
        if (own.isEmpty()) {
            throw new Problem(
                    named != null
                            ? "the archive " + named + " is not of this database, or its WAL cannot be read"
                            : "this database archives no WAL, or backup.inspection is Off");
        }
        return own;
    }

    private List<HistoryQuery.Commit> read(
            TenantArchive archive, boolean running, Catalog catalog, List<String> notes) {
        HistoryQuery.Spec spec = query.getSpec();
        Instant since = Times.instant(spec.since());
        Seal seal = archive.seal();
        if (since != null
                && seal != null
                && Instant.parse(seal.sealedAt()).plus(ArchiveScan.LEAD).isBefore(since)) {
            return List.of();
        }
        StoreWorkers.Target store = StoreWorkers.Target.of(archive.getSpec());
        try (Bucket bucket = buckets.open(store.config(), store.variables(), secrets)) {
            var folder = new BarmanFolder(
                    new GuardedBucket(bucket, this::requireAsked, failure -> failure),
                    archive.getSpec().serverName());
            FolderListing listing = folder.read(archive.getSpec().systemID(), WalSegment.DEFAULT_SIZE);
            int major = requireNonNullElse(
                    listing.major(),
                    requireNonNullElse(new Image(archive.getSpec().imageName(), null).major(), 17));
            for (Instant start : since != null
                    ? List.of(since.minus(ArchiveScan.LEAD))
                    : SPANS.stream().map(kube.now()::minus).toList()) {
                var scan = new ArchiveScan(archive.name(), running, spec, catalog, major);
                notes.addAll(scan.read(new ArchivedWal(folder, listing.segmentSize(), start)));
                List<HistoryQuery.Commit> commits = scan.commits().toList();
                if (!commits.isEmpty()) {
                    return commits;
                }
            }
            return List.of();
        }
    }

    /** Has the latest commits archived, and reads the tables' names. Without either, the answer says what it lacks. */
    private Catalog askDatabase(Cluster cluster, EnvironmentId id, List<String> notes) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        if (facts.hibernated() || facts.readyInstances() == 0) {
            notes.add("the database is not running, so most tables have no names, and its last commits may be missing");
            return new Catalog("");
        }
        // While workers come and go, two can answer the same query. Neither may delete a Job that the other reads.
        String attempt = UUID.randomUUID().toString();
        Job names = PsqlJobs.asOwner(
                id.metadata("catalog-" + Hashes.of(attempt), Component.DATABASE), cluster, Catalog.script(), Map.of());
        names.getSpec().setActiveDeadlineSeconds(JOB_TIMEOUT.toSeconds());
        run(WalSwitch.job(id, cluster, attempt), "the last minutes' commits may be missing: ", notes);
        Optional<Job> listed = query.getSpec().transaction() != null
                ? Optional.empty()
                : run(names, "most tables have no names: ", notes);
        String output = listed.stream()
                .flatMap(job ->
                        kube
                                .live()
                                .labelled(
                                        Pod.class,
                                        id.namespace(),
                                        "job-name=" + job.getMetadata().getName())
                                .stream())
                .map(pod -> kube.live()
                        .client()
                        .raw(Clients.path(Pod.class, id.namespace()) + "/"
                                + pod.getMetadata().getName() + "/log?limitBytes=" + MAX_LOG))
                .filter(Objects::nonNull)
                .collect(Collectors.joining("\n"));
        listed.ifPresent(kube.remover()::discard);
        return new Catalog(output);
    }

    /** Returns the Job once it has succeeded. */
    private Optional<Job> run(Job wanted, String consequence, List<String> notes) {
        ObjectMeta name = wanted.getMetadata();
        wanted.getSpec().setTtlSecondsAfterFinished(Math.toIntExact(JOB_TIMEOUT.toSeconds()));
        String cause;
        try {
            var result = new JobResult(kube.live(), kube.writer().create(wanted));
            Instant deadline = kube.now().plus(JOB_TIMEOUT);
            while (!result.succeeded()
                    && !result.failed()
                    && kube.now().isBefore(deadline)
                    && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(JOB_POLL.toNanos());
                result = new JobResult(
                        kube.live(), kube.live().client().resource(result.job()).require());
            }
            if (result.succeeded()) {
                return Optional.of(result.job());
            }
            cause = result.failure().orElse("the Job " + name.getName() + " did not end in time");
        } catch (KubernetesClientException e) {
            cause = Messages.cause(e);
        }
        notes.add(consequence + cause);
        return Optional.empty();
    }

    /** Deleting a query ends the reading, at the next file. */
    private void requireAsked() {
        if (!stillAsked.getAsBoolean()) {
            throw new CancellationException("the query was deleted");
        }
    }
}
