package com.example.tenant.app;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The answers of /readyz and /healthz: empty if the probe passes, otherwise the cause. */
final class Probes {
    /** The client renews each watch every five to ten minutes, which leaves it down for a second or more. */
    private static final Duration LONGEST_RENEWAL = Duration.ofSeconds(10);
    /** Longer than an API server restart, after which watches reconnect by themselves. */
    static final Duration LONGEST_WITHOUT_WATCH = Duration.ofMinutes(3);

    private final Supplier<List<String>> deadWatches;
    private final Map<String, Instant> deadSince = new TreeMap<>();
    private boolean started;

    Probes(Supplier<List<String>> deadWatches) {
        this.deadWatches = deadWatches;
    }

    synchronized void setStarted(boolean started) {
        this.started = started;
    }

    synchronized Optional<String> unready(Instant now) {
        return started ? deadFor(LONGEST_RENEWAL, now) : Optional.of("the caches are still being filled");
    }

    synchronized Optional<String> unhealthy(Instant now) {
        return started ? deadFor(LONGEST_WITHOUT_WATCH, now) : Optional.empty();
    }

    private Optional<String> deadFor(Duration limit, Instant now) {
        List<String> dead = deadWatches.get();
        deadSince.keySet().retainAll(dead);
        dead.forEach(watch -> deadSince.putIfAbsent(watch, now));
        List<String> overdue = deadSince.entrySet().stream()
                .filter(since -> now.isAfter(since.getValue().plus(limit)))
                .map(Map.Entry::getKey)
                .toList();
        return overdue.isEmpty()
                ? Optional.empty()
                : Optional.of("these watches are down: " + String.join(", ", overdue));
    }
}
