package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Maintenance;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Times;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The times in which a restart may begin. It lasts as long on the night that the clocks change as on any other. */
public record Window(Schedule opening, Duration duration, ZoneId zone) {

    /** Empty where there is none. Throws a {@link Problem} if it cannot be used. */
    public static Optional<Window> of(@Nullable Maintenance maintenance) {
        if (maintenance == null || maintenance.window() == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Window(
                    Schedule.parse(maintenance.window()),
                    Times.duration(requireNonNullElse(maintenance.duration(), "1h")),
                    ZoneId.of(requireNonNullElse(maintenance.timeZone(), "UTC"))));
        } catch (DateTimeException e) {
            throw new Problem(
                    "InvalidSchedule",
                    "the window's timeZone \"" + maintenance.timeZone()
                            + "\" is unknown; write one such as Europe/Berlin");
        }
    }

    /** When the one that is open began, or else when the next does. */
    public Instant start(Instant now) {
        return opening.next(now.minus(duration), zone);
    }

    /** When it opens next. Empty while it is open. */
    public Optional<Instant> closedUntil(Instant now) {
        return Optional.of(start(now)).filter(now::isBefore);
    }
}
