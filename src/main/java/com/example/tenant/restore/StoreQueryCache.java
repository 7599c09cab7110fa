package com.example.tenant.restore;

import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreWorkers;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs and caches one background query per environment, for stores that no archive describes yet. Never blocks. */
@Shell
public final class StoreQueryCache<T> {

    private record CachedQuery<T>(String occasion, StoreJob<T> job, StoreJob.@Nullable Result<T> earlier) {}

    private final StoreWorkers workers;
    private final Duration retry;
    private final Consumer<String> wakeTenant;

    /** By tenant, then by environment. */
    private final Map<String, Map<String, CachedQuery<T>>> queries = new ConcurrentHashMap<>();

    public StoreQueryCache(StoreWorkers workers, Duration retry, Consumer<String> wakeTenant) {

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
    public Optional<StoreJob.Result<T>> ask(
            EnvironmentId id,
            String occasion,
            StoreWorkers.Target store,
            boolean insist,
            Function<Bucket, T> work,
            Predicate<StoreJob.Result<T>> provisional) {
        Supplier<StoreJob<T>> start = () -> {
            StoreJob<T> job = workers.start(store, StoreWorkers.Priority.URGENT, insist, work);
            // During an outage the job fails at once. This call returns that answer, so no further pass is needed.
            return job.result().isPresent() ? job : job.whenEnded(() -> wakeTenant.accept(id.tenant()));
        };
        CachedQuery<T> query = queries.computeIfAbsent(id.tenant(), tenant -> new ConcurrentHashMap<>())
                .compute(id.environment(), (same, last) -> {
                    if (last == null || !last.occasion().equals(occasion)) {
                        return new CachedQuery<>(occasion, start.get(), null);
                    }
                    StoreJob.Result<T> given = last.job().result().orElse(null);
                    return given != null
                                    && provisional.test(given)
                                    && workers.now().isAfter(given.at().plus(retry))
                            ? new CachedQuery<>(occasion, start.get(), given)
                            : last;
                });
        return query.job().result().or(() -> Optional.ofNullable(query.earlier()));
    }

    public void forget(EnvironmentId id) {
        queries.computeIfPresent(
                id.tenant(), (tenant, own) -> own.remove(id.environment()) != null && own.isEmpty() ? null : own);
    }

    public void forget(String tenant) {
        queries.remove(tenant);
    }
}
