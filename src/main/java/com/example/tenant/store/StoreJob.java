package com.example.tenant.store;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Work on a store's threads. Its owner asks to be woken when it ends, and reads the result then. */
public final class StoreJob<T> {
    /**
     * Has either a value or a fault.
     *
     * @param transientFault whether the fault may pass, at a store that the operator is known to reach
     */
    public record Result<T>(@Nullable T value, @Nullable String fault, boolean transientFault, Instant at) {
        public T orElse(Function<String, T> onFault) {
            return fault != null ? onFault.apply(fault) : requireNonNull(value);
        }
    }

    private final CompletableFuture<T> work;
    private final CompletableFuture<Result<T>> result;

    StoreJob(CompletableFuture<T> work, CompletableFuture<Result<T>> result) {
        this.work = work;
        this.result = result;
    }

    /** Runs {@code wake} when the job ends, or at once if it has ended. */
    @SuppressWarnings("FutureReturnValueIgnored") // Waking cannot fail.
    public StoreJob<T> whenEnded(Runnable wake) {
        result.thenRun(wake);
        return this;
    }

    /** Empty until the job has ended. */
    public Optional<Result<T>> result() {
        return result.isDone() ? Optional.of(result.join()) : Optional.empty();
    }

    /** A job that is running stops before its next file. */
    public void cancel() {
        work.cancel(false);
    }
}
