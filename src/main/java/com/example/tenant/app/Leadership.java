package com.example.tenant.app;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.k8s.Clients;
import com.example.tenant.naming.MetadataKeys;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.Utils;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acquires the leader lease, and blocks every write without it. The client's elector notices a lost lease only between
 * its own requests, which is too late after a process pause, so the time since the last renewal is checked separately.
 */
public final class Leadership implements Interceptor, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
    private static final Duration LEASE = Duration.ofSeconds(15);
    /** Shorter than the lease, so that a write sent at the last moment lands before another replica takes over. */
    private static final Duration RENEW_WITHIN = Duration.ofSeconds(10);

    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(3);

    private final KubernetesClient client;
    private final String namespace;
    private final Runnable onLoss;
    private final CompletableFuture<Boolean> acquired = new CompletableFuture<>();
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(2, Utils.daemonThreadFactory(Leadership.class));
    private volatile long renewedAt = System.nanoTime() - LEASE.toNanos();
    private volatile boolean closed;
    private volatile @Nullable CompletableFuture<?> election;

    /** {@code onLoss} must end the process without waiting for anything. */
    public Leadership(Config config, String namespace, Runnable onLoss) {
        this.client = Clients.connect(new ConfigBuilder(config)
                .withUserAgent(MetadataKeys.OPERATOR)
                .withRequestTimeout((int) REQUEST_TIMEOUT.toMillis())
                .withRequestRetryBackoffLimit(0)
                .build());
        this.namespace = namespace;
        this.onLoss = onLoss;
    }

    /** Blocks until this replica is the leader. */
    @SuppressWarnings("FutureReturnValueIgnored") // The check runs until the process ends.
    public void acquire() {
        String identity = requireNonNullElse(System.getenv("HOSTNAME"), "operator") + "-" + UUID.randomUUID();
        var callbacks = new LeaderCallbacks(
                () -> acquired.complete(true),
                this::onLeaseLost,
                leader -> LOG.info("The lease is held by {}", requireNonNullElse(leader, "no one")));
        var config = new LeaderElectionConfig(
                new TimedLock(identity), LEASE, RENEW_WITHIN, RENEW_EVERY, callbacks, true, MetadataKeys.OPERATOR);
        election = new LeaderElector(client, config, threads).start();
        acquired.join();
        threads.scheduleWithFixedDelay(this::checkLease, 1, 1, TimeUnit.SECONDS);
    }

    private void checkLease() {
        if (!hasLease()) {
            onLeaseLost();
        }
    }

    private boolean hasLease() {
        return !closed && System.nanoTime() - renewedAt < RENEW_WITHIN.toNanos();
    }

    private void onLeaseLost() {
        if (!closed) {
            closed = true;
            LOG.error("The leader lease is lost, so this replica exits");
            onLoss.run();
        }
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        if (!request.method().equals("GET") && !hasLease()) {
            throw new KubernetesClientException("this replica does not hold the lease");
        }
    }

    /** Releases the lease, so that a standby need not wait for it to expire. */
    @Override
    public void close() {
        closed = true;
        Stream.ofNullable(election).forEach(running -> running.cancel(false));
        client.close();
    }

    /** Measures the lease's age from before each renewal was sent, as the other replicas do. */
    private final class TimedLock extends LeaseLock {
        TimedLock(String identity) {
            super(namespace, MetadataKeys.OPERATOR, identity);
        }

        @Override
        public synchronized void create(KubernetesClient through, LeaderElectionRecord record) {
            super.create(through, record);
            renewed(record);
        }

        @Override
        public synchronized void update(KubernetesClient through, LeaderElectionRecord record) {
            // The client's merge patch omits a null holder, so a released lease would still name this replica.
            super.update(
                    through,
                    new LeaderElectionRecord(
                            requireNonNullElse(record.getHolderIdentity(), ""),
                            record.getLeaseDuration(),
                            record.getAcquireTime(),
                            record.getRenewTime(),
                            record.getLeaderTransitions()));
            renewed(record);
        }

        private void renewed(LeaderElectionRecord record) {
            renewedAt = System.nanoTime()
                    - Duration.between(record.getRenewTime().toInstant(), Instant.now())
                            .toNanos();
        }
    }
}
