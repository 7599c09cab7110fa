package com.example.tenant.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs store requests off the reconcile threads. Each store has its own threads, so a slow one delays no other. */
@Shell
public final class StoreWorkers implements AutoCloseable {

    /** A store that sends its answer very slowly would never hit the read timeout. */
    private static final Duration WORK_TIMEOUT = Duration.ofMinutes(10);

    /** Urgent work never queues behind the routine inspection of a whole fleet. */
    public enum Priority {
        URGENT,
        ROUTINE,
        /** Deleting is slow, and must not delay inspections. */
        ERASURE
    }

    /** A store, with the tenant whose work it is and the variables of its backup sidecar. */
    public record Target(String tenant, StoreConfig config, List<Variable> variables) {
        public static Target of(ArchiveSpec archive) {
            return new Target(
                    archive.tenant(), requireNonNull(archive.objectStore()), Optionals.orEmpty(archive.sidecarEnv()));
        }
    }

    private record Lane(String store, Priority priority) {}

    private record Outage(StoreFault fault, Instant until) {}

    private final Buckets buckets;
    private final StoreSecrets secrets;
    private final Duration pause;
    private final InstantSource clock;
    private final Map<Lane, FairPool> lanes = new ConcurrentHashMap<>();
    private final Set<String> reachedStores = ConcurrentHashMap.newKeySet();
    private final Map<String, Outage> outages = new ConcurrentHashMap<>();

    /** {@code pause} is how long work without {@code insist} skips a store that has never answered, after a failure. */
    public StoreWorkers(Buckets buckets, StoreSecrets secrets, Duration pause, InstantSource clock) {
        this.clock = clock;
        this.secrets = secrets;
        this.buckets = buckets;
        this.pause = pause;
    }

    /**
     * Work that is cancelled or has timed out stops at its next file.
     *
     * @param insist whether to try even during an outage. Other work fails at once then, so that the queued tasks do
     * not each wait for a timeout while the store is unreachable
     */
    public <T> StoreJob<T> start(Target target, Priority priority, boolean insist, Function<Bucket, T> work) {
        var keys = priority == Priority.ERASURE ? secrets.forErasure() : secrets;
        String store = storeOf(target.config());
        var result = new CompletableFuture<T>();
        if (priority == Priority.URGENT) {
            // A caller is waiting, so the timeout includes the time in the queue.
            result.orTimeout(WORK_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        }
        if (insist || !failedByOutage(store, result)) {
            lanes.computeIfAbsent(
                            new Lane(store, priority),
                            lane -> new FairPool("store-" + priority.name().toLowerCase(Locale.ROOT)))
                    .execute(target.tenant(), () -> {
                        if (!result.isDone() && (insist || !failedByOutage(store, result))) {
                            run(store, () -> buckets.open(target.config(), target.variables(), keys), work, result);
                        }
                    });
        }
        CompletableFuture<StoreJob.Result<T>> ended = result.handle((value, failure) -> new StoreJob.Result<>(
                value,
                failure == null ? null : describe(failure),
                failure != null && isTransient(store, failure),
                now()));

        return new StoreJob<>(result, ended);
    }

    private <T> void run(String store, Supplier<Bucket> open, Function<Bucket, T> work, CompletableFuture<T> result) {
        result.orTimeout(WORK_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        try (Bucket bucket = open.get()) {
            Runnable stopIfUnwanted = () -> {
                if (result.isDone()) {
                    throw new CancellationException();
                }
            };
            T value = work.apply(new GuardedBucket(bucket, stopIfUnwanted, failure -> failure));
            reachedStores.add(store);
            outages.remove(store);
            result.complete(value);
        } catch (RuntimeException | LinkageError e) {
            if (!reachedStores.contains(store)
                    && e instanceof StoreFault fault
                    && (fault.kind() == StoreFault.Kind.UNREACHABLE || fault.kind() == StoreFault.Kind.TIMED_OUT)) {
                outages.put(store, new Outage(fault, now().plus(pause)));
            }
            result.completeExceptionally(e);
        }
    }

    private boolean failedByOutage(String store, CompletableFuture<?> result) {
        Outage outage = outages.get(store);
        return outage != null && now().isBefore(outage.until()) && result.completeExceptionally(outage.fault());
    }

    /** Whether the failure is transient, and the store is known to be reachable from the operator. */
    private boolean isTransient(String store, Throwable failure) {
        return failure instanceof StoreFault fault
                ? fault.kind().isBusyResponse() || (fault.kind().isTransient() && reachedStores.contains(store))
                : reachedStores.contains(store);
    }

    private static String describe(Throwable failure) {
        return Messages.message(Messages.cause(
                failure instanceof TimeoutException
                        ? new StoreFault(StoreFault.Kind.TIMED_OUT, "not done after " + Times.text(WORK_TIMEOUT))
                        : failure));
    }

    /** The endpoint, or else the provider's bucket or account. */
    private static String storeOf(StoreConfig config) {
        StoreLocation location = StoreLocation.of(config);
        return requireNonNullElse(location.endpoint(), location.path().replaceFirst("/.*", ""));
    }

    @Override
    public void close() {
        lanes.values().forEach(FairPool::close);
    }

    public Instant now() {
        return clock.instant();
    }
}
