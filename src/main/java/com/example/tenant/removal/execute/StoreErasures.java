package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Location;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.removal.erasure.FolderClearance;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Eraser;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Optionals;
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

/** Runs the work that deletes from stores off the reconcile threads: one job at a time for each location of an archive. */
public final class StoreErasures {
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    /** {@code subject} identifies the archive, store and date. An outcome is valid only for the same subject. */
    private record Job(
            String subject,
            @Nullable StoreJob<Eraser.Outcome> running,
            Eraser.@Nullable Outcome last,
            int failures,
            Instant notBefore) {
        void cancel() {
            Stream.ofNullable(running).forEach(StoreJob::cancel);
        }
    }

    private final StoreWorkers workers;

    private final Duration firstWait;
    private final Consumer<String> wakeArchive;

    /** By the archive's name, and then by its location's store. */
    private final Map<String, Map<String, Job>> jobs = new ConcurrentHashMap<>();

    public StoreErasures(StoreWorkers workers, Duration firstWait, Consumer<String> wakeArchive) {
        this.workers = workers;

        this.firstWait = firstWait;
        this.wakeArchive = wakeArchive;
    }

    private @Nullable Job job(String archive, StoreConfig store) {
        return jobs.getOrDefault(archive, Map.of()).get(StoreLocation.describe(store));
    }

    private void put(String archive, StoreConfig store, Job job) {
        jobs.computeIfAbsent(archive, name -> new ConcurrentHashMap<>()).put(StoreLocation.describe(store), job);
    }

    /** The outcome of the last job at the view's location that has ended. */
    Eraser.@Nullable Outcome outcome(TenantArchive view, String subject) {
        StoreConfig store = view.getSpec().objectStore();
        Job job = store == null ? null : job(view.name(), store);
        if (store == null || job == null || !job.subject().equals(subject)) {
            forget(view);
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
        put(view.name(), store, new Job(subject, null, outcome, failures, notBefore));
        return outcome;
    }

    /** The outcomes of all the archive's locations as one. Null until each has one. */
    Eraser.@Nullable Outcome outcomeOfAll(TenantArchive archive, String subject) {
        Eraser.Outcome all = outcome(archive, subject);
        for (Location location : archive.getSpec().otherLocations()) {
            TenantArchive view = Locations.view(archive, location);
            Eraser.Outcome one = outcome(view, subject);
            all = all == null || one == null ? null : all.and(one, Locations.title(view));
        }
        return all;
    }

    /** When a store that refused the last job is tried again. Empty once that time has come. */
    Optional<Instant> retryAt(TenantArchive view, String subject) {
        return Optional.ofNullable(view.getSpec().objectStore())
                .map(store -> job(view.name(), store))
                .filter(job -> job.subject().equals(subject))
                .map(Job::notBefore)
                .filter(workers.now()::isBefore);
    }

    void survey(TenantArchive archive, String subject) {
        archive.getSpec()
                .stores()
                .forEach(store -> start(
                        archive,
                        store,
                        subject,
                        bucket -> Eraser.survey(bucket, archive.getSpec().serverName())));
    }

    /** Returns whether a job started. One that queues for over a minute deletes nothing: the gate is asked again. */
    boolean erase(TenantArchive archive, String subject, FolderClearance clearance) {
        Instant expires = workers.now().plus(Duration.ofMinutes(1));
        return start(
                archive,
                clearance.store(),
                subject,
                bucket -> workers.now().isAfter(expires) ? Eraser.Outcome.POSTPONED : Eraser.erase(bucket, clearance));
    }

    private boolean start(
            TenantArchive owner, StoreConfig store, String subject, Function<Bucket, Eraser.Outcome> work) {
        String archive = owner.name();
        Job job = requireNonNullElse(job(archive, store), new Job(subject, null, null, 0, Instant.MIN));
        if (job.running() != null || workers.now().isBefore(job.notBefore())) {
            return false;
        }
        StoreJob<Eraser.Outcome> running = workers.start(
                        StoreWorkers.Target.of(owner.getSpec().withObjectStore(store)),
                        StoreWorkers.Priority.ERASURE,
                        true,
                        work)
                .whenEnded(() -> wakeArchive.accept(archive));
        put(archive, store, new Job(subject, running, job.last(), job.failures(), job.notBefore()));
        return true;
    }

    /** The jobs at all its locations end before their next file. */
    public void forget(String archive) {
        Optionals.orEmpty(jobs.remove(archive)).values().forEach(Job::cancel);
    }

    /** The same for one location. */
    void forget(TenantArchive view) {
        jobs.computeIfPresent(view.name(), (name, own) -> {
            Stream.ofNullable(own.remove(StoreLocation.describe(view.getSpec().objectStore())))
                    .forEach(Job::cancel);
            return own.isEmpty() ? null : own;
        });
    }
}
