package com.example.tenant.reconcile;

import com.example.tenant.status.ReconcileContext;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The queues of the Tenants whose pass is running or unfinished. */
public final class EnvironmentQueues implements AutoCloseable {
    private static final Duration USUAL_TIME_OF_AN_ENVIRONMENT = Duration.ofSeconds(4);
    private static final Duration PASS_TIME_BUDGET = Duration.ofSeconds(3);

    /** Revoking access has its own queue, so that it never waits behind other work. */
    public record OfTenant(EnvironmentQueue revocations, EnvironmentQueue environments) {
        Stream<EnvironmentQueue> both() {
            return Stream.of(revocations, environments);
        }
    }

    private final EnvironmentWorkers workers = new EnvironmentWorkers(USUAL_TIME_OF_AN_ENVIRONMENT);
    private final Map<String, OfTenant> queues = new ConcurrentHashMap<>();
    private final Consumer<String> wake;

    public EnvironmentQueues(Consumer<String> wake) {
        this.wake = wake;
    }

    /** Runs one pass with the Tenant's queues, and drops them afterwards unless they are still needed. */
    public boolean withQueues(ReconcileContext context, Predicate<OfTenant> pass) {
        String tenant = context.name();
        OfTenant own = queues.computeIfAbsent(tenant, name -> new OfTenant(queue(name), queue(name)));
        own.both().forEach(queue -> queue.beginPass(context.now()));
        try {
            return pass.test(own);
        } finally {
            if (own.both().noneMatch(EnvironmentQueue::isWorthKeeping)) {
                queues.remove(tenant, own);
            }
        }
    }

    private EnvironmentQueue queue(String tenant) {
        return new EnvironmentQueue(workers, PASS_TIME_BUDGET, () -> wake.accept(tenant));
    }

    public void invalidate(String tenant) {
        Stream.ofNullable(queues.get(tenant)).flatMap(OfTenant::both).forEach(EnvironmentQueue::invalidate);
    }

    public void forget(String tenant) {
        queues.remove(tenant);
    }

    @Override
    public void close() {
        workers.close();
    }
}
