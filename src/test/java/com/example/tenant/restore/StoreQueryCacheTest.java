package com.example.tenant.restore;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.store.StoreFault;
import com.example.tenant.store.StoreJob;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.store.StoreWorkers;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StoreQueryCacheTest {
    private final StoreWorkers workers = new StoreWorkers(
            (config, variables, secrets) -> new MemoryBucket(),
            new StoreSecrets(name -> null),
            Duration.ofHours(1),
            InstantSource.system());
    private final List<String> woken = new CopyOnWriteArrayList<>();
    private final StoreQueryCache<String> queries = new StoreQueryCache<>(workers, Duration.ofHours(1), woken::add);
    private final CompletableFuture<String> mayAnswer = new CompletableFuture<>();

    @AfterEach
    void stop() {
        workers.close();
    }

    private Optional<StoreJob.Result<String>> askUnreachableStore(String tenant) {
        return queries.ask(
                new EnvironmentId(tenant, "default", tenant),
                "start",
                new StoreWorkers.Target(tenant, LocalStore.s3("http://down.test", "s3://backups"), List.of()),
                false,
                bucket -> {
                    mayAnswer.join();
                    throw new StoreFault(StoreFault.Kind.UNREACHABLE, "no route");
                },
                answer -> false);
    }

    @Test
    void onlyATenantThatHadToWaitForItsAnswerIsWoken() {
        assertThat(askUnreachableStore("first")).isEmpty();
        mayAnswer.complete("");
        Eventually.holds(() -> assertThat(woken).containsExactly("first"));

        assertThat(askUnreachableStore("second").orElseThrow().fault()).contains("no route");
        assertThat(woken).containsExactly("first");
    }
}
