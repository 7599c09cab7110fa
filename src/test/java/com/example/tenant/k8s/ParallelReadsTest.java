package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.rig.Unchecked;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelReadsTest {
    @Test
    void aFailedReadThrowsWhatItThrew() {
        var refusal = new KubernetesClientException("forbidden");

        assertThatThrownBy(() -> ParallelReads.readEach(List.of(1, 2), key -> {
                            if (key == 2) {
                                throw refusal;
                            }
                            return key;
                        })
                        .get())
                .isSameAs(refusal);
    }

    @Test
    void readsRunSideBySide() {
        var bothBegun = new Phaser(2);

        assertThat(ParallelReads.readEach(List.of("a", "b"), key -> {
                            Unchecked.get(() ->
                                    bothBegun.awaitAdvanceInterruptibly(bothBegun.arrive(), 30, TimeUnit.SECONDS));
                            return key;
                        })
                        .get())
                .containsExactly("a", "b");
    }

    @Test
    void moreNestedReadsThanThreadsAllEndInOrder() {
        List<Integer> keys = IntStream.range(0, 50).boxed().toList();

        assertThat(
                        ParallelReads.readEach(
                                        keys,
                                        outer -> ParallelReads.readEach(keys, inner -> outer * 50 + inner)
                                                .get())
                                .get()
                                .stream()
                                .flatMap(List::stream))
                .containsExactlyElementsOf(IntStream.range(0, 2500).boxed().toList());
    }
}
