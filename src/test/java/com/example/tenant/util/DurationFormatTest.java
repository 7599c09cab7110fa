package com.example.tenant.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationFormatTest {
    @ParameterizedTest
    @CsvSource({
        "CLOCK, 1h30m, PT1H30M",
        "CLOCK, 0s, PT0S",
        "CLOCK, 999999h, PT999999H",
        "BARMAN, 2m, P62D",
        "BARMAN, 4w, P28D",
        "POSTGRES, 300, PT5M",
        "POSTGRES, 2 min, PT2M",
        "POSTGRES, 90000ms, PT90S",
        "POSTGRES, 1d, P1D",
        "POSTGRES, 31536000, P365D"
    })
    void eachFormatHasItsOwnUnits(DurationFormat format, String text, Duration expected) {
        assertThat(format.parse(text)).contains(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "CLOCK, 1d",
        "CLOCK, 10",
        "CLOCK, 1h-",
        "CLOCK, -1h",
        "CLOCK, ''",
        "CLOCK,",
        "CALENDAR, forever",
        "BARMAN, 1y",
        "POSTGRES, 5m",
        "POSTGRES, 1234567890",
        "CALENDAR, 999999999y",
        "BARMAN, 999999999m"
    })
    void otherTextIsNoDuration(DurationFormat format, String text) {
        assertThat(format.parse(text)).isEmpty();
    }

    @Test
    void monthsAndYearsFollowTheCalendar() {
        Instant start = Instant.parse("2028-01-31T10:00:00Z");
        assertThat(DurationFormat.CALENDAR.after(start, "1m")).contains(Instant.parse("2028-02-29T10:00:00Z"));
        assertThat(DurationFormat.CALENDAR.after(start, "7y")).contains(Instant.parse("2035-01-31T10:00:00Z"));
        assertThat(DurationFormat.CALENDAR.after(start, "9999y")).isEmpty();
    }
}
