package com.example.tenant.removal.execute;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.removal.erasure.FolderClearance;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Eraser;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the work that deletes from stores off the reconcile threads: one job at a time for each archive. */
public final class StoreErasures {
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** {@code subject} identifies the archive, store and date. An outcome is valid only for the same subject. */
    private record Job(
            String subject,
            @Nullable StoreJob<Eraser.Outcome> running,
            Eraser.@Nullable Outcome last,
            int failures,
            Instant notBefore) {}

    private final StoreWorkers workers;

    private final Duration firstWait;
    private final Consumer<String> wakeArchive;
    private final Map<String, Job> jobs = new ConcurrentHashMap<>();

    public StoreErasures(StoreWorkers workers, Duration firstWait, Consumer<String> wakeArchive) {
        this.workers = workers;

        this.firstWait = firstWait;
        this.wakeArchive = wakeArchive;
    }

    /** The outcome of the last job that has ended. */
    Eraser.@Nullable Outcome outcome(String archive, String subject) {
        Job job = jobs.get(archive);
        if (job == null || !job.subject().equals(subject)) {
            forget(archive);
            return null;
        }
        var result = Optional.ofNullable(job.running()).flatMap(StoreJob::result);
        if (result.isEmpty()) {
            return job.last();
        }
        Eraser.Outcome outcome = result.get().orElse(Eraser.Outcome::failed).after(job.last());
        int failures = outcome.stuck() ? job.failures() + 1 : 0;
        Instant notBefore =
                failures == 0 ? Instant.MIN : workers.now().plus(Times.backoff(firstWait, failures, LONGEST_WAIT));
        jobs.put(archive, new Job(subject, null, outcome, failures, notBefore));
        return outcome;
    }

    /** When a store that refused the last job is tried again. Empty once that time has come. */
    Optional<Instant> retryAt(String archive, String subject) {
        return Optional.ofNullable(jobs.get(archive))
                .filter(job -> job.subject().equals(subject))
                .map(Job::notBefore)
                .filter(workers.now()::isBefore);
    }

    void survey(TenantArchive archive, String subject) {
        start(
                archive,
                subject,
                bucket -> Eraser.survey(bucket, archive.getSpec().serverName()));
    }

    /** Returns whether a job started. One that queues for over a minute deletes nothing: the gate is asked again. */
    boolean erase(TenantArchive archive, String subject, FolderClearance clearance) {
        Instant expires = workers.now().plus(Duration.ofMinutes(1));
        return start(
                archive,
                subject,
                bucket -> workers.now().isAfter(expires) ? Eraser.Outcome.POSTPONED : Eraser.erase(bucket, clearance));
    }

    private boolean start(TenantArchive owner, String subject, Function<Bucket, Eraser.Outcome> work) {
        String archive = owner.name();
        Job job = jobs.getOrDefault(archive, new Job(subject, null, null, 0, Instant.MIN));
        if (job.running() != null || workers.now().isBefore(job.notBefore())) {
            return false;
        }
        StoreJob<Eraser.Outcome> running = workers.start(
                StoreWorkers.Target.of(owner.getSpec()),
                StoreWorkers.Priority.ERASURE,
                true,
                work,
                () -> wakeArchive.accept(archive));
        jobs.put(archive, new Job(subject, running, job.last(), job.failures(), job.notBefore()));

        return true;
    }

    /** A job that is running ends before its next file. */
    public void forget(String archive) {
        Stream.ofNullable(jobs.remove(archive))
                .flatMap(job -> Stream.ofNullable(job.running()))
                .forEach(StoreJob::cancel);
    }
}
