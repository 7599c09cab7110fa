package com.example.tenant.util;

import com.example.tenant.api.Form;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Durations and instants as manifests spell them. */
public final class Times {

    private Times() {}

    public static Duration duration(String text) {
        return DurationFormat.CLOCK
                .parse(text)
                .orElseThrow(() ->
                        new IllegalArgumentException("\"" + text + "\" is not a duration: " + Form.DURATION.advice()));
    }

    public static String text(Duration duration) {
        return duration.truncatedTo(ChronoUnit.SECONDS).toString().substring(2).toLowerCase(Locale.ROOT);
    }

    /** Null for text that is not a timestamp, so that a malformed one is treated as unknown. */
    public static @Nullable Instant instant(@Nullable String text) {
        try {
            return text == null ? null : OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    public static String stamp(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static Instant roundedUp(Instant time) {
        return time.plusNanos(999_999_999).truncatedTo(ChronoUnit.SECONDS);
    }

    public static Instant created(HasMetadata object) {
        return Instant.parse(object.getMetadata().getCreationTimestamp());
    }

    /** The first wait, doubled for each failure after the first, up to the longest. */
    public static Duration backoff(Duration first, int failures, Duration longest) {
        Duration wait = first.multipliedBy(1L << Math.min(Math.max(failures - 1, 0), 20));
        return wait.compareTo(longest) < 0 ? wait : longest;
    }
}
