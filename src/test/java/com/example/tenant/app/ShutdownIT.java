package com.example.tenant.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ShutdownIT {
    /** The daemons among a group's threads may be those that libraries share with other tests. */
    private static List<String> keepingTheJvmAlive(ThreadGroup group) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> group.equals(thread.getThreadGroup()) && !thread.isDaemon())
                .map(Thread::getName)
                .toList();
    }

    @Test
    void aStoppedOperatorLeavesNoThreadRunning() {
        try (var rig = Rig.withoutOperator()) {
            // The threads that the operator starts inherit the group.
            var group = new ThreadGroup("operator");
            CompletableFuture.runAsync(() -> rig.startOperator(Map.of()), start -> new Thread(group, start).start())
                    .join();
            Sample.on(rig).with("postgres: {enabled: false}").active();
            assertThat(keepingTheJvmAlive(group)).isNotEmpty();

            rig.stopOperator();

            Eventually.holds(() -> assertThat(keepingTheJvmAlive(group)).isEmpty());
        }
    }
}
