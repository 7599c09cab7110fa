package com.example.tenant.removal.execute;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Limits how many tenants take backups for a removal at once. The others wait their turn, and go on serving. */
public final class RemovalLimiter {
    private final int limit;
    private final Consumer<String> wake;
    private final Set<String> holders = new HashSet<>();
    private final Set<String> waiting = new LinkedHashSet<>();

    public RemovalLimiter(int limit, Consumer<String> wake) {
        this.limit = limit;
        this.wake = wake;
    }

    /** A tenant whose clients are already shut out, as after a restart, never waits. */
    public synchronized boolean acquire(String tenant, boolean shutOut) {
        if (shutOut || holders.size() < limit) {
            waiting.remove(tenant);
            holders.add(tenant);
        } else if (!holders.contains(tenant)) {
            waiting.add(tenant);
        }
        return holders.contains(tenant);
    }

    /** The slot goes straight to the tenant that has waited longest. */
    public void release(String tenant) {
        String next;
        synchronized (this) {
            waiting.remove(tenant);
            if (!holders.remove(tenant) || waiting.isEmpty() || holders.size() >= limit) {
                return;
            }
            next = waiting.iterator().next();
            waiting.remove(next);
            holders.add(next);
        }
        wake.accept(next);
    }
}
