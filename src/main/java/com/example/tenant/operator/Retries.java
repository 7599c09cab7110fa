package com.example.tenant.operator;

import com.example.tenant.model.Times;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** How long each object waits after a failure: 1, 2, 4 and up to 30 seconds, for ever. */
final class Retries {
    static final Duration FIRST = Duration.ofSeconds(1);
    static final Duration LONGEST = Duration.ofSeconds(30);

    private final Map<String, Integer> failures = new ConcurrentHashMap<>();

    Duration afterFailure(String name) {
        return Times.backoff(
                FIRST, failures.merge(name, 1, (count, one) -> Math.min(count + one, Short.MAX_VALUE)), LONGEST);
    }

    int failures(String name) {
        return failures.getOrDefault(name, 0);
    }

    void reset(String name) {
        failures.remove(name);
    }
}
