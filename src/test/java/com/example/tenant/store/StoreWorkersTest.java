package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import java.time.Duration;
import java.time.InstantSource;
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

    private final StoreWorkers workers = new StoreWorkers(
            (config, variables, secrets) -> new MemoryBucket(),
            new StoreSecrets(name -> null),
            Duration.ofHours(1),
            InstantSource.system());

    @AfterEach
    void stop() {
        workers.close();
    }

    private CompletableFuture<StoreJob.Result<String>> submit(
            StoreConfig store, StoreWorkers.Priority priority, boolean insist, Supplier<String> work) {
        return submit("acme", store, priority, insist, work);
    }

    /** Completes when the job's owner is woken. */
    private CompletableFuture<StoreJob.Result<String>> submit(
            String tenant, StoreConfig store, StoreWorkers.Priority priority, boolean insist, Supplier<String> work) {
        var woken = new CompletableFuture<String>();
        StoreJob<String> job = workers.start(
                        new StoreWorkers.Target(tenant, store, List.of()), priority, insist, bucket -> work.get())
                .whenEnded(() -> woken.complete(""));
        return woken.thenApply(any -> job.result().orElseThrow());
    }

    private StoreJob.Result<String> failing(StoreFault fault) {
        return submit(SLOW, StoreWorkers.Priority.ROUTINE, true, () -> {
                    throw fault;
                })
                .join();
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
        StoreJob<String> endless = workers.start(
                new StoreWorkers.Target("acme", SLOW, List.of()), StoreWorkers.Priority.ROUTINE, true, bucket -> {
                    try {
                        while (true) {
                            begun.complete(bucket.read("file", 1).toString());
                        }
                    } finally {
                        ended.complete("");
                    }
                });
        begun.join();
        endless.cancel();
        assertThat(ended).succeedsWithin(Duration.ofSeconds(30));
    }

    @Test
    void oneTimeOutOfAStoreThatHasAnsweredSparesNoOneElseTheirLook() {
        var timeOut = new StoreFault(StoreFault.Kind.TIMED_OUT, "detail");
        assertThat(failing(timeOut).transientFault()).isFalse();
        submit(SLOW, StoreWorkers.Priority.ROUTINE, true, () -> "read").join();
        assertThat(failing(timeOut).fault()).isNotNull();
        assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, false, () -> "read")
                        .join()
                        .value())
                .isEqualTo("read");
        assertThat(failing(timeOut).transientFault()).isTrue();
        assertThat(failing(new StoreFault(StoreFault.Kind.DENIED, "detail")).transientFault())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({"TIMED_OUT, true", "UNREACHABLE, true", "DENIED, false"})
    void aStoreThatGaveNoAnswerIsLeftAloneUntilWorkThatInsistsGetsOne(StoreFault.Kind kind, boolean leftAlone) {
        Supplier<Optional<String>> next =
                () -> Optional.ofNullable(submit(SLOW, StoreWorkers.Priority.ROUTINE, false, () -> "read")
                        .join()
                        .fault());
        assertThat(failing(new StoreFault(kind, "detail")).fault()).isNotNull();
        assertThat(next.get().isPresent()).isEqualTo(leftAlone);
        assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, true, () -> "read")
                        .join()
                        .value())
                .isEqualTo("read");
        assertThat(next.get()).isEmpty();
    }

    @Test
    void oneTenantsHangingWorkHoldsUpNoOtherTenantAtThatStore() {
        var answer = new CompletableFuture<String>();
        IntStream.range(0, 8)
                .forEach(count -> assertThat(submit(SLOW, StoreWorkers.Priority.URGENT, true, answer::join))
                        .isNotDone());

        assertThat(submit("other", SLOW, StoreWorkers.Priority.URGENT, true, () -> "read"))
                .succeedsWithin(Duration.ofSeconds(30));
        answer.complete("read");
    }

    @Test
    void anInternalErrorPassesEvenAtTheFirstRequest() {
        assertThat(failing(StoreFault.ofHttpResponse(502, null)).transientFault())
                .isTrue();
    }
}
