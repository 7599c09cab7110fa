package com.example.tenant.removal.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Drives the release gate through random histories. The deletion gate's model shows that the volumes get here. */
class ReleaseModelTest {
    private static final int HISTORIES = 10_000;

    private static Stream<ReleaseWorld> histories(ReleaseRules rules) {
        return IntStream.range(0, HISTORIES).mapToObj(seed -> {
            var world = new ReleaseWorld(seed, rules);
            world.run();
            return world;
        });
    }

    @Test
    void noVolumeGoesWhoseDataIsInNoVerifiedBackupUnlessItsOwnerSaidSoAndAnErasureTakesTheRest() {
        Map<String, Long> reasons = histories(new ReleaseRules())
                .flatMap(world -> Stream.concat(world.violations.stream(), world.reasons.stream()))
                .collect(Collectors.groupingBy(reason -> reason, Collectors.counting()));

        assertThat(reasons)
                .containsOnlyKeys("verified", "released early", "waiver", "given up", "standby", "erasure")
                .allSatisfy((reason, count) -> assertThat(count).as(reason).isGreaterThan(20));
    }

    @Test
    void dataIsLostWithoutVerification() {
        assertThat(histories(new ReleaseRules(false))
                        .anyMatch(world -> world.violations.contains(
                                "data lost on disk-DATABASE, which is in no verified backup")))
                .isTrue();
    }
}
