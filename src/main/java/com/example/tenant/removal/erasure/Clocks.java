package com.example.tenant.removal.erasure;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/** The time by two clocks. Due dates use the earlier one, so one clock that jumps ahead erases nothing. */
public record Clocks(Instant earlier, Instant later) {
    /** For a timestamp from the operator's clock, which may be either of the two. */
    public boolean isWithin(Duration span, Instant stamp) {
        return Stream.of(earlier, later)
                .anyMatch(now -> Duration.between(stamp, now).abs().compareTo(span) < 0);
    }

    public static Clocks of(Instant one, Instant other) {
        return one.isBefore(other) ? new Clocks(one, other) : new Clocks(other, one);
    }
}
