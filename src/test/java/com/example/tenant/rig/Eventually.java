package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for conditions. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("patience", 150));

    private Eventually() {}

    public static void holds(ThrowingRunnable assertion) {
        within(LIMIT, assertion);
    }

    public static void within(Duration limit, ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(limit)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval((count, last) -> Duration.ofMillis(count < 12 ? 250 : 500))
                .ignoreExceptions()
                .dontCatchUncaughtExceptions()
                .untilAsserted(assertion);
    }

    public static <T> T present(Callable<T> value) {
        var found = new AtomicReference<T>();
        holds(() -> {
            found.set(value.call());
            assertThat(found.get()).isNotNull();
        });
        return found.get();
    }

    /** For showing that something does not happen, where no event could say so. */
    public static void keepsHolding(Duration time, ThrowingRunnable assertion) {
        Instant end = Instant.now().plus(time);
        Awaitility.await()
                .atMost(time.plus(LIMIT))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(250))
                .dontCatchUncaughtExceptions()
                .until(() -> {
                    assertThatCode(assertion::run).doesNotThrowAnyException();
                    return Instant.now().isAfter(end);
                });
    }
}
