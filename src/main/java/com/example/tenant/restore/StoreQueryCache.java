package com.example.tenant.restore;

import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.EnvironmentId;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs and caches one background query per environment, for stores that no archive describes yet. Never blocks. */
@Shell
public final class StoreQueryCache<T> {

    /** The result or the fault. {@code transientFault} marks a transient fault of a store that is known to be reachable. */
    public record Answer<T>(@Nullable T found, @Nullable String fault, boolean transientFault, Instant at) {}

    private record CachedQuery<T>(
            String occasion,
            CompletableFuture<Answer<T>> result,
            @Nullable Answer<T> earlier) {}

    private final Kube kube;
    private final StoreWorkers workers;
    private final Duration retry;
    private final Consumer<String> wakeTenant;

    /** By tenant, then by environment. */
    private final Map<String, Map<String, CachedQuery<T>>> queries = new ConcurrentHashMap<>();

    public StoreQueryCache(Kube kube, StoreWorkers workers, Duration retry, Consumer<String> wakeTenant) {
        this.kube = kube;
        this.workers = workers;
        this.retry = retry;
        this.wakeTenant = wakeTenant;
    }

    Duration retry() {
        return retry;
    }

    /**
     * Returns empty until the first query for this {@code occasion} has finished.
     *
     * @param provisional whether to repeat the query after the retry interval. The old answer is returned meanwhile
     */
    public Optional<Answer<T>> ask(
            EnvironmentId id,
            String occasion,
            StoreWorkers.Target store,
            boolean insist,
            Function<Bucket, T> work,
            Predicate<Answer<T>> provisional) {
        Supplier<CompletableFuture<Answer<T>>> start = () -> start(store, insist, work);
        CachedQuery<T> look = queries.computeIfAbsent(id.tenant(), tenant -> new ConcurrentHashMap<>())
                .compute(id.environment(), (same, last) -> {
                    if (last == null || !last.occasion().equals(occasion)) {
                        return new CachedQuery<>(occasion, start.get(), null);
                    }
                    Answer<T> given = last.result().getNow(null);
                    return given != null
                                    && provisional.test(given)
                                    && Instant.now().isAfter(given.at().plus(retry))
                            ? new CachedQuery<>(occasion, start.get(), given)
                            : last;
                });
        return Optional.ofNullable(look.result().getNow(look.earlier()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    private CompletableFuture<Answer<T>> start(StoreWorkers.Target store, boolean insist, Function<Bucket, T> work) {
        CompletableFuture<T> found = workers.submit(
                store, new StoreSecrets(kube.caches()::sourceSecret), StoreWorkers.Priority.URGENT, insist, work);
        CompletableFuture<Answer<T>> answer = found.handle((value, failure) -> new Answer<>(
                value,
                StoreWorkers.faultOf(found).orElse(null),
                failure != null && workers.isTransient(store.config(), failure),
                Instant.now()));
        if (!answer.isDone()) {
            answer.thenRun(() -> wakeTenant.accept(store.tenant()));
        }
        return answer;
    }

    public void forget(EnvironmentId id) {
        queries.computeIfPresent(
                id.tenant(), (tenant, own) -> own.remove(id.environment()) != null && own.isEmpty() ? null : own);
    }

    public void forget(String tenant) {
        queries.remove(tenant);
    }
}
