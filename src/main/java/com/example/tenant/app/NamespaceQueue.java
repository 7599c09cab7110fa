package com.example.tenant.app;

import static java.util.Objects.requireNonNull;

import com.example.tenant.reconcile.Retries;
import com.example.tenant.util.Messages;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A work queue keyed by namespace, with threads separate from the Tenants' passes. The SDK's controllers queue objects,
 * so a thousand objects in one namespace would delay every other namespace.
 */
final class NamespaceQueue implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(NamespaceQueue.class);
    private static final int THREADS = 2;

    /** Merges a burst of changes into one run, and limits the request rate of a busy namespace. */
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final ScheduledThreadPoolExecutor threads =
            new ScheduledThreadPoolExecutor(THREADS, Utils.daemonThreadFactory(NamespaceQueue.class));
    private final Retries retries = new Retries();
    private final Map<String, ScheduledFuture<?>> waiting = new HashMap<>();
    private final Set<String> running = new HashSet<>();
    private final Set<String> wokenMeanwhile = new HashSet<>();
    private @Nullable Function<String, Optional<Duration>> work;

    /** {@code work} returns when it must run again. Namespaces that were triggered before the start are queued. */
    synchronized void start(Function<String, Optional<Duration>> work) {
        threads.setRemoveOnCancelPolicy(true);
        this.work = work;
        List.copyOf(wokenMeanwhile).forEach(this::wake);
    }

    synchronized void wake(String namespace) {
        if (work == null || running.contains(namespace)) {
            wokenMeanwhile.add(namespace);
        } else {
            schedule(namespace, PAUSE);
        }
    }

    private void schedule(String namespace, Duration wait) {
        long millis = Math.max(wait.toMillis(), PAUSE.toMillis());
        ScheduledFuture<?> earlier = waiting.get(namespace);
        if (!threads.isShutdown()
                && (earlier == null || (earlier.getDelay(TimeUnit.MILLISECONDS) > millis && earlier.cancel(false)))) {
            waiting.put(namespace, threads.schedule(() -> run(namespace), millis, TimeUnit.MILLISECONDS));
        }
    }

    private void run(String namespace) {
        Function<String, Optional<Duration>> task;
        synchronized (this) {
            waiting.remove(namespace);
            wokenMeanwhile.remove(namespace);
            running.add(namespace);
            task = requireNonNull(work);
        }
        Optional<Duration> next;
        try {
            next = task.apply(namespace);
            retries.reset(namespace);
        } catch (RuntimeException e) {
            LOG.info("The work in {} will be tried again: {}", namespace, Messages.printable(Messages.cause(e)));
            next = Optional.of(retries.afterFailure(namespace));
        }
        synchronized (this) {
            running.remove(namespace);
            (wokenMeanwhile.remove(namespace) ? Optional.of(PAUSE) : next).ifPresent(wait -> schedule(namespace, wait));
        }
    }

    @Override
    public synchronized void close() {
        threads.shutdownNow();
    }
}
