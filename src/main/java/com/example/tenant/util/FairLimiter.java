package com.example.tenant.util;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Limits how many named tasks run at once. The others wait, first come, first served. */
public final class FairLimiter {
    private final int limit;
    private final Consumer<String> wake;
    private final Set<String> holders = new HashSet<>();
    private final Set<String> waiting = new LinkedHashSet<>();

    public FairLimiter(int limit, Consumer<String> wake) {
        this.limit = limit;
        this.wake = wake;
    }

    /** A task that has already begun, for example before an operator restart, gets a slot even above the limit. */
    public synchronized boolean acquire(String name, boolean begun) {
        if (begun || holders.size() < limit) {
            waiting.remove(name);
            holders.add(name);
        } else if (!holders.contains(name)) {
            waiting.add(name);
        }
        return holders.contains(name);
    }

    /** The slot goes straight to whoever has waited longest. */
    public void release(String name) {
        String next;
        synchronized (this) {
            waiting.remove(name);
            if (!holders.remove(name) || waiting.isEmpty() || holders.size() >= limit) {
                return;
            }
            next = waiting.iterator().next();
            waiting.remove(next);
            holders.add(next);
        }
        wake.accept(next);
    }
}
