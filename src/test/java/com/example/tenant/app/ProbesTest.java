package com.example.tenant.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProbesTest {
    @Test
    void watchesThatAreRenewedInTurnLeaveItReadyAndOneThatStaysDeadDoesNot() {
        List<String> dead = new ArrayList<>();
        var probes = new Probes(() -> dead);
        assertThat(probes.unready(Instant.EPOCH)).contains("the caches are still being filled");
        probes.setStarted(true);
        Instant now = Instant.EPOCH;
        for (String renewed : List.of("Secret", "Backup", "Cluster", "Secret", "Backup")) {
            dead.clear();
            dead.add(renewed);
            now = now.plusSeconds(5);
            assertThat(probes.unready(now)).as(renewed).isEmpty();
        }
        dead.add("Cluster");
        assertThat(probes.unready(now.plusSeconds(10))).isEmpty();
        assertThat(probes.unready(now.plusSeconds(15))).contains("these watches are down: Backup");
        dead.remove("Backup");
        assertThat(probes.unready(now.plusSeconds(16))).isEmpty();
    }

    @Test
    void aWatchThatStaysDeadFailsLivenessAndOneThatMendsDoesNot() {
        List<String> dead = new ArrayList<>(List.of("PostgresClass"));
        var probes = new Probes(() -> dead);
        Function<Integer, Optional<String>> atMinute =
                minute -> probes.unhealthy(Instant.EPOCH.plusSeconds(60L * minute));
        assertThat(Stream.of(0, 10).map(atMinute)).as("while starting").allMatch(Optional::isEmpty);
        probes.setStarted(true);
        assertThat(Stream.of(11, 14).map(atMinute)).allMatch(Optional::isEmpty);
        assertThat(atMinute.apply(15)).contains("these watches are down: PostgresClass");
        dead.clear();
        assertThat(atMinute.apply(16)).isEmpty();
        dead.add("Secret");
        assertThat(atMinute.apply(17)).isEmpty();
    }
}
