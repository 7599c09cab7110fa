package com.example.tenant.removal.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Drives the gate through random histories, and holds each deletion against what the backups are really worth. */
class GateModelTest {
    private static final int HISTORIES = 10_000;

    @Test
    void noVolumeGoesWithoutASurvivingBackupAndEveryRemovalEnds() {
        Map<String, Integer> judged = new TreeMap<>();
        for (int seed = 0; seed < HISTORIES; seed++) {
            var history = new History(seed, EnumSet.allOf(BackupRule.class));
            history.run();
            assertThat(history.judge.violations).as("seed %d", seed).isEmpty();
            history.judge.cases.forEach(sort -> judged.merge(sort, 1, Integer::sum));
        }
        assertThat(judged.get("backed up")).isGreaterThan(HISTORIES);
        assertThat(judged)
                .containsKeys(
                        "waived", "lost", "rewound", "let back in", "primary's retained", "application's retained")
                .allSatisfy((sort, count) -> assertThat(count).as(sort).isGreaterThan(50));
    }

    @ParameterizedTest
    @EnumSource(BackupRule.class)
    void dataIsLostWithoutAnyOneRule(BackupRule omitted) {
        assertThat(IntStream.range(0, HISTORIES).anyMatch(seed -> {
                    var history = new History(seed, EnumSet.complementOf(EnumSet.of(omitted)));
                    history.run();
                    return history.judge.violations.stream().anyMatch(violation -> violation.startsWith("data lost"));
                }))
                .isTrue();
    }
}
