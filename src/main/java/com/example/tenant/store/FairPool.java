package com.example.tenant.store;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A small thread pool. No tenant gets more than half of it, so one tenant's hung work blocks no other tenant. */
public final class FairPool implements AutoCloseable {
    private static final int THREADS = 4;
    private static final int MAX_PER_TENANT = THREADS / 2;

    private final ThreadPoolExecutor threads;

    /** Each tenant's unfinished work. The first {@link #MAX_PER_TENANT} tasks have been submitted to the threads. */
    private final Map<String, List<Runnable>> unfinished = new HashMap<>();

    public FairPool(String name) {
        threads = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(),
                task -> {
                    var thread = new Thread(task, name);
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        threads.allowCoreThreadTimeOut(true);
    }

    public synchronized void execute(String tenant, Runnable work) {
        List<Runnable> own = unfinished.computeIfAbsent(tenant, name -> new ArrayList<>());
        own.add(work);
        if (own.size() <= MAX_PER_TENANT) {
            start(tenant, work);
        }
    }

    private void start(String tenant, Runnable work) {
        threads.execute(() -> {
            try {
                work.run();
            } finally {
                ended(tenant, work);
            }
        });
    }

    private synchronized void ended(String tenant, Runnable work) {
        List<Runnable> own = requireNonNull(unfinished.get(tenant));
        own.remove(work);
        if (own.size() >= MAX_PER_TENANT) {
            start(tenant, own.get(MAX_PER_TENANT - 1));
        } else if (own.isEmpty()) {
            unfinished.remove(tenant);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
