package com.example.tenant.util;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Form;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Durations and instants as manifests spell them. */
public final class Times {
    private static final Pattern PART = Pattern.compile("([0-9]{1,6})([hms])");

    private Times() {}

    public static Duration duration(String text) {
        if (!text.matches(requireNonNull(Form.DURATION.pattern()))) {
            throw new IllegalArgumentException("\"" + text + "\" is not a duration: " + Form.DURATION.advice());
        }
        return PART.matcher(text)
                .results()
                .map(part -> Duration.parse("PT" + part.group()))
                .reduce(Duration.ZERO, Duration::plus);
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

    /** Adds a {@link Form#KEEP} or {@link Form#KEEP_VOLUMES} period by the calendar. Null if unlimited or invalid. */
    public static @Nullable Instant after(Instant start, @Nullable String period) {
        Matcher parts = Pattern.compile("([0-9]{1,4})([shdwmy])").matcher(String.valueOf(period));
        if (!parts.matches()) {
            return null;
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "s" -> ChronoUnit.SECONDS;
            case "h" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            case "w" -> ChronoUnit.WEEKS;
            case "m" -> ChronoUnit.MONTHS;
            default -> ChronoUnit.YEARS;
        };
        OffsetDateTime end = start.atOffset(ZoneOffset.UTC).plus(Long.parseLong(parts.group(1)), unit);
        // A timestamp cannot have a later year.
        return end.getYear() > 9999 ? null : end.toInstant();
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
