package com.example.tenant.cli.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeOptionTest {
    private static final Instant NOW = Instant.parse("2026-03-01T14:30:00.700Z");

    @ParameterizedTest
    @CsvSource({
        "10m ago, 2026-03-01T14:20:00Z",
        "2h, 2026-03-01T12:30:00Z",
        "1h30m ago, 2026-03-01T13:00:00Z",
        "2 days ago, 2026-02-27T14:30:00Z",
        "10 seconds ago, 2026-03-01T14:29:50Z",
        "2026-03-01T14:30:00+01:00, 2026-03-01T14:30:00+01:00",
        "' 2026-03-01 14:30:00.123456+00 ', 2026-03-01T14:30:00.123456Z",
        "2026-03-01 14:30:00.25-08, 2026-03-01T22:30:00.250Z",
        "2026-03-01 14:30:00+05:30, 2026-03-01T09:00:00Z",
        "2026-03-01T14:30Z, 2026-03-01T14:30:00Z"
    })
    void aTimeIsReadAsPeopleAndPsqlWriteIt(String text, String time) {
        assertThat(TimeOption.parse(text, NOW)).contains(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ago",
                "10",
                "10 months ago",
                "10ms ago",
                "-5m",
                "2026-03-01 14:30:00",
                "2026-02-30 00:00:00+00",
                "2026-02-30T00:00:00Z"
            })
    void whatCouldMeanAnotherTimeIsRefused(String text) {
        assertThat(TimeOption.parse(text, NOW)).isEmpty();
    }
}
