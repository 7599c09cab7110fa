package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.RetentionStatusBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.archive.Locations;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.ServerClock;
import com.example.tenant.removal.erasure.Clocks;
import com.example.tenant.removal.erasure.FolderClearance;
import com.example.tenant.removal.erasure.LocationExpiry;
import com.example.tenant.settings.Installation;
import com.example.tenant.store.Eraser;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import com.example.tenant.vault.Expired;
import com.example.tenant.vault.RetentionJob;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies each location's retention rule after each of its inspections: plan and mark, record, and only then delete. */
public final class RetentionStep {
    /** No event says that a restore has stopped reading. */
    private static final Duration POLL = Duration.ofMinutes(10);

    /** The evidence that a plan rests on is valid for this long. */
    private static final Duration MAX_QUEUE_TIME = Duration.ofMinutes(1);

    /** One planning of one location. It is repeated when its {@code subject} changes, or at {@code againAt}. */
    private static final class Run {
        final String subject;
        final StoreJob<RetentionJob.Result> job;
        volatile Instant againAt = Instant.MAX;
        boolean recorded;
        boolean done;

        Run(String subject, Function<Run, StoreJob<RetentionJob.Result>> start) {
            this.subject = subject;
            this.job = start.apply(this);
        }
    }

    private final Kube kube;
    private final StoreWorkers workers;
    private final StoreErasures erasures;
    private final Duration warning;
    private final Duration retry;
    private final Consumer<String> wakeArchive;
    private final Consumer<String> wakeTenant;

    /** By the archive's name, and then by its location. */
    private final Map<String, Map<String, Run>> runs = new ConcurrentHashMap<>();

    public RetentionStep(
            Kube kube,
            StoreWorkers workers,
            Installation installation,
            Consumer<String> wakeArchive,
            Consumer<String> wakeTenant) {
        this.kube = kube;
        this.workers = workers;
        this.warning = installation.erasureWarning();
        this.retry = installation.timeouts().storeRetry();
        this.erasures = new StoreErasures(workers, retry, wakeArchive);
        this.wakeArchive = wakeArchive;
        this.wakeTenant = wakeTenant;
    }

    /** Returns when to run again. */
    public Optional<Instant> run(TenantArchive cached) {
        List<TenantArchive> views =
                Locations.views(cached).stream().filter(LocationExpiry::hasRule).toList();
        if (views.isEmpty()) {
            forget(cached.name());
        }
        return views.stream().map(this::advance).filter(Instant.MAX::isAfter).min(Comparator.naturalOrder());
    }

    private Instant advance(TenantArchive view) {
        Map<String, Run> own = runs.computeIfAbsent(view.name(), name -> new ConcurrentHashMap<>());
        Run run = own.get(Locations.id(view));
        if (run == null || !run.subject.equals(subject(view)) || !kube.now().isBefore(run.againAt)) {
            Stream.ofNullable(run).forEach(earlier -> earlier.job.cancel());
            erasures.forget(view);
            own.put(Locations.id(view), start(view));
            return Instant.MAX;
        }
        StoreJob.Result<RetentionJob.Result> ended = run.job.result().orElse(null);
        if (ended == null || run.done) {
            return ended == null ? Instant.MAX : run.againAt;
        }
        RetentionJob.Result planned = ended.value();
        if (planned == null) {
            RetentionStatus known = Archives.state(view).retention();
            record(
                    view,
                    requireNonNullElse(
                                    known,
                                    RetentionStatusBuilder.builder()
                                            .applied(RetentionRule.FOREVER)
                                            .build())
                            .withProblem("the keep marks cannot be set: " + ended.fault()));
            run.againAt = kube.now().plus(retry.multipliedBy(10));
        } else if (!run.recorded) {
            recordPlan(view, planned, run);
        }
        run.done = planned == null || planned.expired().equals(Expired.NOTHING) || expire(view, planned, run);
        return run.againAt;
    }

    private static String subject(TenantArchive view) {
        return Hashes.ofJson(
                view.uid(),
                LastInspection.of(view).at().toString(),
                view.getSpec().retention(),
                view.getSpec().holds(),
                Locations.title(view));
    }

    private Run start(TenantArchive view) {
        boolean inUse = LocationExpiry.isInUse(
                view, new ErasureReads(kube).tenantsWithAccess(view).readers());
        Instant queuedAt = kube.now();
        Instant now =
                Clocks.of(queuedAt, new ServerClock(kube.live().client()).now()).earlier();
        return new Run(
                subject(view),
                run -> workers.start(
                                StoreWorkers.Target.of(view.getSpec()), StoreWorkers.Priority.ROUTINE, true, bucket -> {
                                    boolean waits = inUse || kube.now().isAfter(queuedAt.plus(MAX_QUEUE_TIME));
                                    if (waits && !view.getSpec().onHold()) {
                                        run.againAt = kube.now().plus(POLL);
                                    }
                                    return new RetentionJob(view, waits, warning).run(bucket, now);
                                })
                        .whenEnded(() -> wakeArchive.accept(view.name())));
    }

    private void recordPlan(TenantArchive view, RetentionJob.Result planned, Run run) {
        RetentionStatus status = planned.status();
        RetentionStatus before = Archives.state(view).retention();
        TenantArchive written = record(view, status);
        run.recorded = true;
        Instant warnedAt = Times.instant(status.warnedAt());
        if (warnedAt == null) {
            return;
        }
        Instant due = warnedAt.plus(warning);
        run.againAt = Collections.min(
                List.of(run.againAt, Collections.max(List.of(due, kube.now().plus(retry)))));
        if (before == null || !Objects.equals(before.warnedAt(), status.warnedAt())) {
            kube.warn(
                    written,
                    Reason.ERASURE_IMMINENT,
                    "from " + due + ", the new retention rule removes from " + Locations.title(view) + " "
                            + planned.lost().size() + " base backups or the WAL after them, such as "
                            + planned.lost().stream().limit(3).collect(Collectors.joining(", "))
                            + "; changing it back, or kubectl tenant archive hold " + view.name() + ", keeps them");
        }
    }

    private TenantArchive record(TenantArchive view, RetentionStatus status) {
        TenantArchive archive = kube.caches()
                .find(TenantArchive.class, view.name())
                .orElseThrow(() -> new Problem("the archive has gone"));
        TenantArchive written = kube.writer()
                .change(
                        archive,
                        Locations.withStatus(
                                archive,
                                requireNonNull(view.getSpec().objectStore()),
                                known -> known.withRetention(status)));
        if (!status.equals(Archives.state(view).retention())) {
            wakeTenant.accept(view.tenant());
        }
        return written;
    }

    /** Deletes one batch from a vault, on live evidence. Returns whether there is nothing more to do for this plan. */
    private boolean expire(TenantArchive cached, RetentionJob.Result planned, Run run) {
        Eraser.Outcome outcome = erasures.outcome(cached, run.subject);
        if (outcome != null && (outcome.empty() || outcome.stuck())) {
            record(
                    cached,
                    planned.status()
                            .withProblem(
                                    outcome.empty()
                                            ? null
                                            : Messages.message(
                                                    outcome.refusal() + "; it is tried again after the next backup")));
            return true;
        }
        Optional<FolderClearance> clearance = kube.live()
                .find(TenantArchive.class, cached.name())
                .flatMap(archive -> Locations.find(archive, Locations.id(cached)))
                .flatMap(view -> LocationExpiry.ofVault(
                        view,
                        planned.status(),
                        planned.expired(),
                        new ErasureReads(kube).tenantsWithAccess(view).readers()));
        if (clearance.isEmpty()) {
            erasures.forget(cached);
            run.againAt = kube.now().plus(POLL);
            return true;
        }
        erasures.erase(cached, run.subject, clearance.get());
        return false;
    }

    public void forget(String archive) {
        Optionals.orEmpty(runs.remove(archive)).values().forEach(run -> run.job.cancel());
        erasures.forget(archive);
    }
}
