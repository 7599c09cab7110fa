package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.SelfService;
import com.example.tenant.util.Times;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a namespace's admins may ask for. */
public record SelfServiceSettings(int copies, Duration maxAge) {
    public static final SelfServiceSettings NOTHING = new SelfServiceSettings(0, Duration.ofHours(24));

    static @Nullable SelfServiceSettings resolve(@Nullable SelfService given) {
        return given == null
                ? null
                : new SelfServiceSettings(
                        requireNonNullElse(given.copies(), NOTHING.copies),
                        given.maxAge() == null ? NOTHING.maxAge : Times.duration(given.maxAge()));
    }
}
