package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.Installation;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Starts inspections and records what they find. No caller waits for a store. Requests are kept in memory only, since
 * a caller that needs an inspection asks again until it has the result.
 */
@Shell
public final class Inspections {

    private record Requests(@Nullable String ofGate, Set<String> occasions) {
        static final Requests NONE = new Requests(null, Set.of());

        Requests and(Requests more) {
            return new Requests(
                    more.ofGate != null ? more.ofGate : ofGate,
                    Stream.concat(occasions.stream(), more.occasions.stream()).collect(Collectors.toSet()));
        }

        Requests without(Requests answered) {
            return new Requests(
                    Objects.equals(ofGate, answered.ofGate) ? null : ofGate,
                    occasions.stream()
                            .filter(occasion -> !answered.occasions.contains(occasion))
                            .collect(Collectors.toSet()));
        }
    }

    /** A running inspection, with the requests that arrived before it began. */
    private record RunningInspection(
            InspectionJob job, Requests requests, @Nullable String annotation, StoreJob<Inspection> work) {
        boolean urgent() {
            return annotation != null || !requests.equals(Requests.NONE);
        }
    }

    /** Each location is inspected by itself, so that one which does not answer delays no other. */
    private static final class AtLocation {
        final AtomicReference<Requests> pending = new AtomicReference<>(Requests.NONE);
        volatile @Nullable RunningInspection running;

        void cancel() {
            Stream.ofNullable(running).forEach(run -> run.work().cancel());
            running = null;
        }
    }

    private final Kube kube;
    private final StoreWorkers workers;
    private final InstallationId identity;
    private final Installation.InspectionTiming settings;
    private final InspectionSchedule schedule;
    private final Consumer<String> wakeArchive;
    private final Consumer<TenantArchive> onResult;

    /** By the archive's name. */
    private final Map<String, Map<String, AtLocation>> archives = new ConcurrentHashMap<>();

    public Inspections(
            Kube kube,
            StoreWorkers workers,
            Installation installation,
            InstallationId identity,
            Consumer<String> wakeArchive,
            Consumer<TenantArchive> onResult) {
        this.kube = kube;
        this.identity = identity;
        this.workers = workers;
        this.settings = installation.inspectionTiming();
        this.schedule = new InspectionSchedule(
                settings.interval(), installation.timeouts().storeRetry());
        this.wakeArchive = wakeArchive;
        this.onResult = onResult;
    }

    /** The resulting inspection records the request, so that the gate can recognize it in its evidence. */
    public void requestForGate(TenantArchive archive, String request) {
        ask(archive, new Requests(request, Set.of()));
    }

    /** What a restore must wait for before it can rely on the inspection. {@code occasion} identifies the restore. */
    public Optional<String> reasonToWait(TenantArchive archive, String occasion) {
        String name = archive.name();
        LastInspection seen = LastInspection.of(archive);
        if (!archive.getSpec().inspects() || !archive.getSpec().mayHaveData()) {
            return Optional.empty();
        }
        String digest = Hashes.of(occasion);
        // A later routine inspection may have found more WAL, without reading the position at which it ends.
        boolean answered = seen.hasAnswered(occasion)
                && seen.contents().stream()
                        .flatMap(found -> found.ranges().stream())
                        .allMatch(Inspection.Range::endWasRead);
        // Workers reach the stores of an archive that has several, so not being able to read one is no normal state.
        boolean blocked =
                (seen.authoritative() || !archive.getSpec().otherLocations().isEmpty())
                        && seen.fault().isPresent();
        if (!answered
                || (blocked && Duration.between(seen.at(), kube.now()).abs().compareTo(schedule.retry()) > 0)) {
            ask(archive, new Requests(null, Set.of(digest)));
        }
        if (!answered) {
            return Optional.of("inspecting the archive " + name);
        }
        return seen.fault()
                .filter(cause -> blocked)
                .map(cause -> "the archive " + name + " cannot be inspected: " + cause
                        + "; fix that, or set its spec.inspection to \"Off\"")
                .or(() -> seen.contents()
                        .map(Inspection.Contents::lateWAL)
                        .map(segment -> "waiting for the WAL segment " + segment + " to reach the archive " + name));
    }

    private AtLocation at(TenantArchive view) {
        return archives.computeIfAbsent(view.name(), name -> new ConcurrentHashMap<>(2))
                .computeIfAbsent(Locations.id(view), id -> new AtLocation());
    }

    private void ask(TenantArchive view, Requests more) {
        Requests before = at(view).pending.getAndAccumulate(more, Requests::and);
        if (!before.and(more).equals(before)) {
            wakeArchive.accept(view.name());
        }
    }

    /**
     * Records finished inspections, starts those that are due, and returns when to call again. Calls for the same archive
     * must not overlap.
     */
    public Optional<Instant> advance(TenantArchive seen) {
        if (!seen.getSpec().inspects()) {
            forget(seen.name());
            kube.writer()
                    .change(
                            seen,
                            Locations.withStatuses(
                                    Archives.inspected(seen, null, true), status -> status.withInspection(null)));
            return Optional.empty();
        }
        TenantArchive archive = seen;
        for (TenantArchive view : Locations.views(seen)) {
            AtLocation place = at(view);
            RunningInspection run = place.running;
            if (run != null && !run.job().archive().uid().equals(seen.uid())) {
                place.cancel();
            } else if (run != null && run.work().result().isPresent()) {
                archive = record(archive, run, place);
            }
        }
        return Locations.views(archive).stream()
                .flatMap(view -> startIfDue(view).stream())
                .min(Comparator.naturalOrder());
    }

    private Optional<Instant> startIfDue(TenantArchive view) {
        AtLocation place = at(view);
        RunningInspection run = place.running;
        Requests requests = requireNonNull(place.pending.get());
        String annotation = Locations.of(view).isEmpty() ? MetadataKeys.annotation(view, MetadataKeys.INSPECT) : null;
        boolean urgent = annotation != null || !requests.equals(Requests.NONE);
        if (run != null && (run.urgent() || !urgent)) {
            return Optional.empty();
        }
        ExpectedContents expected = expectation(view, urgent);
        Optional<Instant> due = schedule.next(view, expected, kube.now());
        if (!urgent && due.filter(time -> !time.isAfter(kube.now())).isEmpty()) {
            return due;
        }
        // Replace a routine inspection, which may be far back in its queue.
        place.cancel();
        if (annotation != null) {
            // The first store's result removes the annotation. The others answer it as a request.
            Locations.views(view).stream().skip(1).forEach(other -> ask(other, new Requests(annotation, Set.of())));
        }
        var job = new InspectionJob(
                view, expected, requests.ofGate(), requests.occasions(), settings.walGrace(), identity.get());
        StoreJob<Inspection> result = workers.start(
                        StoreWorkers.Target.of(view.getSpec()),
                        urgent ? StoreWorkers.Priority.URGENT : StoreWorkers.Priority.ROUTINE,
                        annotation != null
                                || requests.ofGate() != null
                                || (urgent && LastInspection.of(view).authoritative()),
                        bucket -> job.run(bucket, kube.clock()))
                .whenEnded(() -> wakeArchive.accept(view.name()));
        place.running = new RunningInspection(job, requests, annotation, result);
        return Optional.empty();
    }

    /** An urgent inspection reads snapshots from the API server, since the cache may not have the newest yet. */
    private ExpectedContents expectation(TenantArchive archive, boolean urgent) {
        ArchiveSpec spec = archive.getSpec();
        View view = urgent && spec.method() == BackupConfig.Method.VOLUME_SNAPSHOT ? kube.live() : kube.caches();
        ObjectStore store = kube.caches().get(ObjectStore.class, spec.namespace(), spec.clusterName());
        ExpectedContents ofDatabase = ExpectedContents.of(
                spec,
                Lineage.of(archive, kube.caches().of(TenantArchive.class, spec.tenant(), spec.namespace())),
                InventoryReader.readIfInstalled(view, spec.namespace()),
                kube.now());
        return Locations.of(archive).isPresent()
                ? ofDatabase.atOtherLocation(archive)
                : ofDatabase.underRetentionPolicy(
                        store == null ? null : store.getSpec().getRetentionPolicy());
    }

    /** If the write fails with a conflict, the result is kept for the next attempt. */
    private TenantArchive record(TenantArchive seen, RunningInspection run, AtLocation place) {
        Inspection found =
                run.work().result().orElseThrow().orElse(cause -> run.job().failed(cause, kube.now()));
        TenantArchive view = run.job().archive();
        TenantArchive wanted = Locations.withStatus(
                Holds.add(seen, run.job().newHolds(found)),
                requireNonNull(view.getSpec().objectStore()),
                status -> status.withInspection(found));
        boolean answersRequest = run.annotation() != null
                && run.annotation().equals(MetadataKeys.annotation(seen, MetadataKeys.INSPECT));
        TenantArchive written = kube.writer()
                .change(seen, answersRequest ? Archives.withoutAnnotation(wanted, MetadataKeys.INSPECT) : wanted);
        place.running = null;
        place.pending.updateAndGet(requests -> requests.without(run.requests()));
        Locations.find(written, Locations.id(view))
                .flatMap(after -> ArchiveHealth.newDamageEvent(view, after))
                .ifPresent(notice -> kube.events().record(written, notice));
        onResult.accept(written);
        return written;
    }

    public void forget(String archive) {
        Optionals.orEmpty(archives.remove(archive)).values().forEach(AtLocation::cancel);
    }
}
