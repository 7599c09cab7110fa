package com.example.tenant.app;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What /readyz and /healthz answer: empty while all is well, else the cause. */
final class Probes {
    /** Longer than an API server takes to restart, after which watches mend by themselves. */
    static final Duration LONGEST_WITHOUT_WATCH = Duration.ofMinutes(3);

    private final Supplier<List<String>> deadWatches;
    private boolean started;
    private @Nullable Instant deadSince;

    Probes(Supplier<List<String>> deadWatches) {
        this.deadWatches = deadWatches;
    }

    synchronized void setStarted(boolean started) {
        this.started = started;
    }

    synchronized Optional<String> unready(Instant now) {
        if (!started) {
            return Optional.of("the caches are still being filled");
        }
        List<String> dead = deadWatches.get();
        deadSince = dead.isEmpty() ? null : requireNonNullElse(deadSince, now);
        return dead.isEmpty()
                ? Optional.empty()
                : Optional.of("these watches are down: " + String.join(", ", new TreeSet<>(dead)));
    }

    synchronized Optional<String> unhealthy(Instant now) {
        return unready(now).filter(cause -> deadSince != null && now.isAfter(deadSince.plus(LONGEST_WITHOUT_WATCH)));
    }
}
