package com.example.tenant.reconcile;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.rig.Specs;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EnvironmentQueueTest {
    private final EnvironmentWorkers workers = new EnvironmentWorkers(Duration.ofMillis(300));
    private final Semaphore woken = new Semaphore(0);
    private final CompletableFuture<Void> answer = new CompletableFuture<>();
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final Tenant tenant = Specs.tenant("");
    private EnvironmentQueue queue = new EnvironmentQueue(workers, Duration.ofHours(1), woken::release);

    @AfterEach
    void stop() {
        answer.complete(null);
        workers.close();
    }

    /** Each reports a failure with its name. The one called slow waits for the answer first. */
    private ReconcileContext pass(long generation, String... namespaces) {
        tenant.getMetadata().setGeneration(generation);
        var context = new ReconcileContext(tenant, InstantSource.system());
        queue.beginPass(context.now());
        queue.run(
                        context,
                        Stream.of(namespaces)
                                .map(name -> new EnvironmentQueue.Work(
                                        new EnvironmentId("acme", name, name), List.of(generation), own -> {
                                            started.add(name);
                                            if (name.equals("slow")) {
                                                answer.join();
                                            }
                                            own.report()
                                                    .add(Finding.failed(
                                                                    ConditionType.QUOTA,
                                                                    Reason.ENTRY_REFUSED,
                                                                    "at " + generation)
                                                            .in(name));
                                        }))
                                .toList())
                .forEach(unknown -> context.report().carryOver(TenantStatus.of(tenant), unknown));
        return context;
    }

    private String quota(ReconcileContext context) {
        return context.report()
                .status(tenant, context.now())
                .condition("QuotaApplied")
                .orElseThrow()
                .message();
    }

    private void letSlowEnd() throws InterruptedException {
        woken.drainPermits();
        answer.complete(null);
        assertThat(woken.tryAcquire(30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aSlowEnvironmentHoldsUpNoOtherAndIsNeverRunTwiceAtOnce() throws InterruptedException {
        assertThat(quota(pass(1, "slow", "b")))
                .isEqualTo("b: at 1 | 1 of 2 environments are applied; waiting for slow");
        queue.invalidate();
        assertThat(pass(1, "slow", "b").nextCheck())
                .as("its end wakes the Tenant")
                .isNull();
        assertThat(started).containsExactly("slow", "b", "b");
        assertThat(queue.isSettled()).isFalse();

        letSlowEnd();

        assertThat(quota(pass(1, "slow", "b"))).isEqualTo("slow: at 1 | b: at 1");
        assertThat(started).as("it has not seen the change yet").containsExactly("slow", "b", "b", "slow");
        assertThat(queue.isSettled()).isTrue();
    }

    @Test
    void aResultOfAnEarlierSpecIsNeverReported() throws InterruptedException {
        pass(1, "slow");
        assertThat(quota(pass(2, "slow"))).startsWith("0 of 1");
        letSlowEnd();

        assertThat(quota(pass(2, "slow"))).isEqualTo("slow: at 2");
    }

    @Test
    void passesThatRunOutOfTimeTakeTurnsEvenIfThingsKeepChangingAndThenRest() {
        queue = new EnvironmentQueue(workers, Duration.ZERO, woken::release);
        for (int i = 0; i < 3; i++) {
            queue.invalidate();
            assertThat(pass(1, "a", "b", "c").nextCheck()).isNotNull();
        }
        pass(1, "a", "b", "c");

        assertThat(pass(1, "a", "b", "c").nextCheck()).isNull();
        assertThat(started).containsExactly("a", "b", "c", "a", "b");
    }

    @Test
    void aRemovalWaitsForRunningWorkAndGoesBeforeTheNext() throws InterruptedException {
        pass(1, "slow", "b");
        assertThat(queue.reserve(List.of("b"))).isTrue();
        assertThat(queue.reserve(List.of("slow", "b"))).isFalse();
        letSlowEnd();
        queue.invalidate();

        pass(1, "slow", "b");

        assertThat(started).containsExactly("slow", "b");
        assertThat(queue.reserve(List.of("slow", "b"))).isTrue();
    }

    @Test
    void afterARestartAGoodStatusStaysAndAnOutdatedOneKeepsItsDatabases() {
        tenant.setStatus(Specs.of(
                TenantStatus.class,
                "{observedGeneration: 1, postgres: [{environment: slow, namespace: slow, cluster: db}]}"));
        assertThat(pass(1, "slow").statusWithheld()).isTrue();

        ReconcileContext edited = pass(2, "slow");

        assertThat(edited.statusWithheld()).isFalse();
        assertThat(edited.report().status(tenant, edited.now()).postgres())
                .isEqualTo(tenant.getStatus().postgres());
    }
}
