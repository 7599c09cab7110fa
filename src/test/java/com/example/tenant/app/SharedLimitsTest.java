package com.example.tenant.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.reconcile.Retries;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.settings.Installation;
import com.example.tenant.tenancy.CapacityLedger;
import com.example.tenant.util.FairLimiter;
import com.example.tenant.util.Quantities;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What tenants compete for. */
class SharedLimitsTest {
    @Test
    void ofManyTenantsArrivingTogetherOnlyOneTakesTheLastCapacity() {
        var ledger = new CapacityLedger(
                Installation.from(Map.of("CAPACITY_CPU", "100")).capacity());
        var start = new CyclicBarrier(8);
        ExecutorService threads = Executors.newFixedThreadPool(8);
        List<Future<Boolean>> refused = IntStream.range(0, 8)
                .mapToObj(i -> threads.submit(() -> {
                    start.await();
                    return ledger.admit("ns" + i, Quantities.of("requests.cpu", "60"), null)
                            .refused();
                }))
                .toList();
        assertThat(refused.stream().map(answer -> Unchecked.get(answer::get))).containsOnlyOnce(false);
        threads.shutdown();
    }

    @Test
    void aWaitingRemovalGetsTheNextFreeSlotAndAShutOutOneNeverWaits() {
        List<String> woken = new ArrayList<>();
        var slots = new FairLimiter(1, woken::add);
        assertThat(List.of(
                        slots.acquire("a", false),
                        slots.acquire("b", false),
                        slots.acquire("c", false),
                        slots.acquire("shut", true)))
                .containsExactly(true, false, false, true);
        slots.release("a");
        assertThat(woken).isEmpty();
        slots.release("shut");
        assertThat(woken).containsExactly("b");
        assertThat(List.of(slots.acquire("c", false), slots.acquire("b", false)))
                .containsExactly(false, true);
    }

    @Test
    void retriesWaitOneToThirtySecondsForEver() {
        var retries = new Retries();
        List<Long> waits = Stream.generate(() -> retries.afterFailure("a").toSeconds())
                .limit(100)
                .toList();
        assertThat(waits).startsWith(1L, 2L, 4L, 8L, 16L, 30L).endsWith(30L);
    }
}
