package com.example.tenant.removal.erasure;

import java.time.Instant;

/** The time by two clocks. Nothing is due until it is by the earlier, so one clock that jumps erases nothing. */
public record Clocks(Instant earlier, Instant later) {
    public static Clocks of(Instant one, Instant other) {
        return one.isBefore(other) ? new Clocks(one, other) : new Clocks(other, one);
    }
}
