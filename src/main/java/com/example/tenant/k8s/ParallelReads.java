package com.example.tenant.k8s;

import io.fabric8.kubernetes.client.utils.Utils;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs independent reads in parallel. */
public final class ParallelReads {
    /** If every thread is busy the caller runs the read. That bounds connections, and nested reads cannot deadlock. */
    private static final Executor THREADS = new ThreadPoolExecutor(
            0,
            8,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            Utils.daemonThreadFactory(ParallelReads.class),
            new ThreadPoolExecutor.CallerRunsPolicy());

    private ParallelReads() {}

    /** Starts the read. The returned supplier waits for the result, or rethrows the read's exception. */
    public static <T> Supplier<T> read(Supplier<T> read) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(read, THREADS);
        return () -> {
            try {
                return result.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        };
    }

    /** The results come in the order of the keys. */
    public static <K, T> Supplier<List<T>> readEach(Collection<K> keys, Function<K, T> read) {
        List<Supplier<T>> begun = keys.stream()
                .map(key -> ParallelReads.<T>read(() -> read.apply(key)))
                .toList();
        return () -> begun.stream().map(Supplier::get).toList();
    }
}
