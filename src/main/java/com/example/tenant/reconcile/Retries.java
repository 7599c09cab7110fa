package com.example.tenant.reconcile;

import com.example.tenant.util.Times;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The backoff after a failed pass: 1, 2, 4 and up to 30 seconds, for ever. The SDK's retry is unsuitable: it would
 * replace an earlier scheduled check, such as the one that lets clients back in, and it uses its first delay twice.
 */
public final class Retries {
    public static final Duration FIRST = Duration.ofSeconds(1);
    public static final Duration LONGEST = Duration.ofSeconds(30);

    private final Map<String, Integer> failures = new ConcurrentHashMap<>();

    public Duration afterFailure(String name) {
        return Times.backoff(
                FIRST, failures.merge(name, 1, (count, one) -> Math.min(count + one, Short.MAX_VALUE)), LONGEST);
    }

    public int failures(String name) {
        return failures.getOrDefault(name, 0);
    }

    public void reset(String name) {
        failures.remove(name);
    }
}
