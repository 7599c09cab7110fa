package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Maintenance;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A maintenance window, in which a restart may begin. A daylight saving change does not alter its duration. */
public record MaintenanceWindow(Schedule opening, Duration duration, ZoneId zone) {

    /** Empty if no window is set. Throws a {@link Problem} if the window is invalid. */
    public static Optional<MaintenanceWindow> of(@Nullable Maintenance maintenance) {
        if (maintenance == null || maintenance.window() == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(new MaintenanceWindow(
                    Schedule.parse(maintenance.window()),
                    Times.duration(requireNonNullElse(maintenance.duration(), "1h")),
                    ZoneId.of(requireNonNullElse(maintenance.timeZone(), "UTC"))));
        } catch (DateTimeException e) {
            throw new Problem(
                    Reason.INVALID_SCHEDULE,
                    "the window's timeZone \"" + maintenance.timeZone()
                            + "\" is unknown; write one such as Europe/Berlin");
        }
    }

    /** The start of the open window, or else of the next one. */
    public Instant start(Instant now) {
        return opening.next(now.minus(duration), zone);
    }

    /** When the window next opens. Empty while it is open. */
    public Optional<Instant> closedUntil(Instant now) {
        return Optional.of(start(now)).filter(now::isBefore);
    }
}
