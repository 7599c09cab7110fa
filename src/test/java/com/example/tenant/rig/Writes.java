package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Inserts 1, 2, 3 and so on into the table rows. Like an application, it comes back for as long as it is let in. */
public final class Writes implements AutoCloseable {
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicBoolean stop = new AtomicBoolean();
    private final CompletableFuture<Void> writer;

    private volatile Instant lastAcknowledged = Instant.now();
    private volatile Duration longestGap = Duration.ZERO;

    /** With a pause that leaves the database some of the machine. */
    public Writes(Callable<Connection> connect) {
        this(connect, 0.005);
    }

    public Writes(Callable<Connection> connect, double secondsBetween) {
        writer = CompletableFuture.runAsync(
                () -> Eventually.within(Duration.ofHours(1), () -> {
                    try (Connection connection = connect.call()) {
                        while (!stop.get()) {
                            Queries.run(
                                    connection,
                                    "insert into rows values (" + (acknowledged.get() + 1)
                                            + ") on conflict do nothing");
                            acknowledged.incrementAndGet();
                            longestGap = Collections.max(
                                    List.of(longestGap, Duration.between(lastAcknowledged, Instant.now())));
                            lastAcknowledged = Instant.now();
                            Queries.run(connection, "select pg_sleep(" + secondsBetween + ")");
                        }
                    } catch (SQLException | RuntimeException cutOff) {
                        failures.incrementAndGet();
                        assertThat(stop).isTrue();
                    }
                }),
                task -> new Thread(task).start());
    }

    /** Returns the count once some more have been acknowledged. */
    public int awaitMore() {
        int before = acknowledged.get();
        Eventually.holds(() -> assertThat(acknowledged).hasValueGreaterThan(before + 10));
        return acknowledged.get();
    }

    public Instant lastAcknowledged() {
        return lastAcknowledged;
    }

    public Duration longestGap() {
        return longestGap;
    }

    public int failures() {
        return failures.get();
    }

    public int acknowledged() {
        return acknowledged.get();
    }

    @Override
    public void close() {
        stop.set(true);
        writer.join();
    }
}
