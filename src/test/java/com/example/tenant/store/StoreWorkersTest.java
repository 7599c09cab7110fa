package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreWorkersTest {
    private static final StoreConfig SLOW = LocalStore.s3("http://slow.test", "s3://backups");
    private static final StoreConfig OTHER = LocalStore.s3("http://other.test", "s3://backups");

    private final StoreWorkers workers =
            new StoreWorkers((config, variables, secrets) -> new MemoryBucket(), Duration.ofHours(1));

    @AfterEach
    void stop() {
        workers.close();
    }

    private CompletableFuture<String> submit(
            StoreConfig store, StoreWorkers.Priority priority, boolean insist, Supplier<String> work) {
        return workers.submit(
                new StoreWorkers.Target("acme", store, List.of()),
                StoreConfig.SecretKey::name,
                priority,
                insist,
                bucket -> work.get());
    }

    @Test
    void routineWorkOnASlowStoreHoldsUpNeitherAnotherStoreNorUrgentWork() {
        var answer = new CompletableFuture<String>();
        var queue = IntStream.range(0, 50)
                .mapToObj(count -> submit(SLOW, StoreWorkers.Priority.ROUTINE, false, answer::join))
                .toList();
        assertThat(submit(OTHER, StoreWorkers.Priority.ROUTINE, false, () -> "read"))
                .succeedsWithin(Duration.ofSeconds(30));
        assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, false, () -> "read"))
                .succeedsWithin(Duration.ofSeconds(30));
        assertThat(queue).noneMatch(CompletableFuture::isDone);
        answer.complete("read");
        assertThat(queue.get(49)).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void workThatIsNoLongerWantedEndsAtItsNextRequest() {
        var begun = new CompletableFuture<String>();
        var ended = new CompletableFuture<String>();
        CompletableFuture<String> endless = workers.submit(
                new StoreWorkers.Target("acme", SLOW, List.of()),
                StoreConfig.SecretKey::name,
                StoreWorkers.Priority.ROUTINE,
                true,
                bucket -> {
                    try {
                        while (true) {
                            begun.complete(bucket.read("file", 1).toString());
                        }
                    } finally {
                        ended.complete("");
                    }
                });
        begun.join();
        endless.cancel(false);
        assertThat(ended).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void oneTimeOutOfAStoreThatHasAnsweredSparesNoOneElseTheirLook() {
        var timeOut = new StoreFault(StoreFault.Kind.TIMED_OUT, "detail");
        assertThat(workers.isTransient(SLOW, timeOut)).isFalse();
        submit(SLOW, StoreWorkers.Priority.ROUTINE, false, () -> "read").join();
        assertThat(StoreWorkers.faultOf(submit(SLOW, StoreWorkers.Priority.ROUTINE, false, () -> {
                    throw timeOut;
                })))
                .isPresent();
        assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, false, () -> "read")
                        .join())
                .isEqualTo("read");
        assertThat(workers.isTransient(SLOW, timeOut)).isTrue();
        assertThat(workers.isTransient(SLOW, new StoreFault(StoreFault.Kind.DENIED, "detail")))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"TIMED_OUT, true", "UNREACHABLE, true", "DENIED, false"})
    void aStoreThatGaveNoAnswerIsLeftAloneUntilWorkThatInsistsGetsOne(StoreFault.Kind kind, boolean leftAlone) {
        Supplier<Optional<String>> next =
                () -> StoreWorkers.faultOf(submit(SLOW, StoreWorkers.Priority.ROUTINE, false, () -> "read"));
        assertThat(StoreWorkers.faultOf(submit(SLOW, StoreWorkers.Priority.ROUTINE, false, () -> {
                    throw new StoreFault(kind, "detail");
                })))
                .isPresent();
        assertThat(next.get().isPresent()).isEqualTo(leftAlone);
        assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, true, () -> "read")
                        .join())
                .isEqualTo("read");
        assertThat(next.get()).isEmpty();
    }

    @Test
    void oneTenantsHangingWorkHoldsUpNoOtherTenantAtThatStore() {
        var answer = new CompletableFuture<String>();
        IntStream.range(0, 8)
                .forEach(count -> assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, true, answer::join))
                        .isNotDone());

        assertThat(workers.submit(
                        new StoreWorkers.Target("other", SLOW, List.of()),
                        StoreConfig.SecretKey::name,
                        StoreWorkers.Priority.URGENT,
                        true,
                        bucket -> "read"))
                .succeedsWithin(Duration.ofSeconds(30));
        answer.complete("read");
    }

    @Test
    void anInternalErrorPassesEvenAtTheFirstRequest() {
        assertThat(workers.isTransient(SLOW, StoreFault.ofHttpResponse(502, null)))
                .isTrue();
    }
}
