package com.example.tenant.rig;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The operator's clock in a test. It runs with the real one, and can be put forward. */
public final class TestClock implements InstantSource {
    private volatile Duration ahead = Duration.ZERO;

    @Override
    public Instant instant() {
        return Instant.now().plus(ahead);
    }

    /** The API server's timestamps stay real, so every object looks older by this much. */
    public void advance(Duration time) {
        ahead = ahead.plus(time);
    }
}
