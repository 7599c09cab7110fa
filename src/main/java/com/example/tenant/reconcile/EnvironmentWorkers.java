package com.example.tenant.reconcile;

import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Reconciles each environment on its own thread, so that the pass can continue without a slow one. */
final class EnvironmentWorkers implements AutoCloseable {
    /** With this many slow environments, passes wait for further ones, which bounds threads and connections. */
    private static final int MAX_SLOW = 48;

    private final ExecutorService threads =
            Executors.newCachedThreadPool(Utils.daemonThreadFactory(EnvironmentWorkers.class));
    private final Semaphore slow = new Semaphore(MAX_SLOW);
    private final Duration usualTime;

    EnvironmentWorkers(Duration usualTime) {
        this.usualTime = usualTime;
    }

    /** Waits for the work for up to the usual time. If it takes longer, {@code onLateEnd} runs when it ends. */
    @SuppressWarnings("FutureReturnValueIgnored") // The caller has the same result through the future that is returned.
    <T> CompletableFuture<T> run(Supplier<T> work, Runnable onLateEnd) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, threads);
        try {
            try {
                result.get(usualTime.toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException late) {
                if (!slow.tryAcquire()) {
                    result.get();
                    return result;
                }
                result.whenComplete((ended, failure) -> {
                    slow.release();
                    onLateEnd.run();
                });
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new Problem(Reason.STOPPING, "the operator is stopping");
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
        return result;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
