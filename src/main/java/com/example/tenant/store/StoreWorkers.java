package com.example.tenant.store;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs work on stores off the reconcile threads. Each store has threads of its own, so a slow one holds up no other. */
@Shell
public final class StoreWorkers implements AutoCloseable {
    private static final int THREADS = 4;

    /** A store that answers drop by drop meets no other time limit. */
    private static final Duration LONGEST = Duration.ofMinutes(10);

    /** Urgent work never queues behind the routine inspection of a whole fleet. */
    public enum Priority {
        URGENT,
        ROUTINE,
        /** Deleting is slow, and must hold up no inspection. */
        ERASURE
    }

    private record Lane(String store, Priority priority) {}

    private record Outage(StoreFault fault, Instant until) {}

    private final Buckets buckets;
    private final Duration pause;
    private final Map<Lane, ExecutorService> lanes = new ConcurrentHashMap<>();
    private final Set<String> answered = ConcurrentHashMap.newKeySet();
    private final Map<String, Outage> outages = new ConcurrentHashMap<>();

    /** {@code pause} is how long a store that has never answered is left alone, after a try, by work that need not insist. */
    public StoreWorkers(Buckets buckets, Duration pause) {
        this.buckets = buckets;
        this.pause = pause;
    }

    /**
     * Work that is cancelled, or has run out of time, ends at its next file.
     *
     * @param insist whether to try in any case. Without it, a queue does not wait out one time limit each where the
     *     operator has no way to the store
     */
    public <T> CompletableFuture<T> submit(
            StoreConfig config,
            Function<StoreConfig.SecretKey, String> secrets,
            Priority priority,
            boolean insist,
            Function<Bucket, T> work) {
        String store = storeOf(config);
        var result = new CompletableFuture<T>();
        if (priority == Priority.URGENT) {
            // Someone waits, so the time in the queue counts.
            result.orTimeout(LONGEST.toSeconds(), TimeUnit.SECONDS);
        }
        if (insist || !failedByOutage(store, result)) {
            lanes.computeIfAbsent(new Lane(store, priority), StoreWorkers::threads)
                    .execute(() -> {
                        if (!result.isDone() && (insist || !failedByOutage(store, result))) {
                            run(store, () -> buckets.open(config, secrets), work, result);
                        }
                    });
        }
        return result;
    }

    private <T> void run(String store, Supplier<Bucket> open, Function<Bucket, T> work, CompletableFuture<T> result) {
        result.orTimeout(LONGEST.toSeconds(), TimeUnit.SECONDS);
        try (Bucket bucket = open.get()) {
            T value = work.apply(new WhileWanted(bucket, result));
            answered.add(store);
            outages.remove(store);
            result.complete(value);
        } catch (RuntimeException | LinkageError e) {
            if (!answered.contains(store)
                    && e instanceof StoreFault fault
                    && (fault.kind() == StoreFault.Kind.UNREACHABLE || fault.kind() == StoreFault.Kind.TIMED_OUT)) {
                outages.put(store, new Outage(fault, Instant.now().plus(pause)));
            }
            result.completeExceptionally(e);
        }
    }

    private boolean failedByOutage(String store, CompletableFuture<?> result) {
        Outage outage = outages.get(store);
        return outage != null && Instant.now().isBefore(outage.until()) && result.completeExceptionally(outage.fault());
    }

    /** Whether the failure is one that passes, of a store that the operator is known to have a way to. */
    public boolean isPassing(StoreConfig config, Throwable failure) {
        return answered.contains(storeOf(config))
                && (!(failure instanceof StoreFault fault) || fault.kind().passes());
    }

    /** Why work that has ended failed, if it did. */
    public static Optional<String> faultOf(CompletableFuture<?> ended) {
        return ended.handle((value, failure) -> Optional.ofNullable(failure))
                .join()
                .map(failure -> failure instanceof TimeoutException
                        ? new StoreFault(StoreFault.Kind.TIMED_OUT, "not done after " + Times.text(LONGEST))
                        : failure)
                .map(failure -> Messages.message(Messages.cause(failure)));
    }

    /** The endpoint, or else the provider's bucket or account. */
    private static String storeOf(StoreConfig config) {
        return requireNonNullElse(config.endpointURL(), config.destinationPath().replaceFirst("(://[^/]*).*", "$1"));
    }

    private static ExecutorService threads(Lane lane) {
        var threads =
                new ThreadPoolExecutor(THREADS, THREADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
                    var thread =
                            new Thread(task, "store-" + lane.priority().name().toLowerCase(Locale.ROOT));
                    thread.setDaemon(true);
                    return thread;
                });
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }

    @Override
    public void close() {
        lanes.values().forEach(ExecutorService::shutdownNow);
    }

    private record WhileWanted(Bucket bucket, CompletableFuture<?> result) implements Bucket {
        private Bucket wanted() {
            if (result.isDone()) {
                throw new java.util.concurrent.CancellationException();
            }
            return bucket;
        }

        private <T> Consumer<T> stopping(Consumer<T> each) {
            return each.andThen(entry -> wanted());
        }

        @Override
        public void list(String folder, Consumer<StoredFile> each) {
            wanted().list(folder, stopping(each));
        }

        @Override
        public void folders(String folder, Consumer<String> each) {
            wanted().folders(folder, stopping(each));
        }

        @Override
        public Optional<byte[]> read(String key, long offset, int limit) {
            return wanted().read(key, offset, limit);
        }

        @Override
        public void write(String key, byte[] content) {
            wanted().write(key, content);
        }

        @Override
        public void versions(String folder, Predicate<StoredVersion> each) {
            wanted().versions(folder, version -> {
                wanted();
                return each.test(version);
            });
        }

        @Override
        public void delete(StoredVersion version) {
            wanted().delete(version);
        }
    }
}
