package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Runs operators that get only so many writes through. All that one tries afterwards is refused, and it is stopped. */
public final class Crashes {
    private static final Map<String, String> PATIENT =
            Map.of("RESTART_TIMEOUT", "10m", "BACKUP_START_TIMEOUT", "10m", "BACKUP_TIMEOUT", "10m");

    /** The models stop the gates after every write. {@code -DwritesBetweenCrashes=1} does the same here. */
    public static final int WRITES_BETWEEN = Integer.getInteger("writesBetweenCrashes", 3);

    private final InProcessOperator operator;
    private final List<String> writes = new CopyOnWriteArrayList<>();

    public Crashes(InProcessOperator operator) {
        this.operator = operator;
    }

    public void repeatedlyUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            afterWrites(WRITES_BETWEEN, done);
            assertThat(writes.size())
                    .as(
                            "writes, in case they go round in circles; the last were %s",
                            writes.subList(Math.max(0, writes.size() - 3), writes.size()))
                    .isLessThan(200);
        }
    }

    /** Stops sooner if the job is done with fewer. */
    public void afterWrites(int allowed, BooleanSupplier done) {
        var tried = new AtomicInteger();
        try (var tap = new Wiretap(operator.account(), (method, uri) -> {
            // Events are no part of the job, and nothing depends on one.
            if (method.equals("GET") || uri.getPath().endsWith("/events")) {
                return Wiretap.Fate.SENT;
            }
            if (tried.incrementAndGet() > allowed) {
                return Wiretap.Fate.CONFLICT;
            }
            writes.add(method + " " + uri.getPath());
            return Wiretap.Fate.SENT;
        })) {
            operator.start(PATIENT, tap);
            Eventually.holds(() ->
                    assertThat(tried.get() >= allowed || done.getAsBoolean()).isTrue());
        } finally {
            operator.stop();
        }
    }

    /** Those that got through, each as its method and path. */
    public List<String> writes() {
        return writes;
    }
}
