package com.example.tenant.util;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAmount;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The one parser of durations. The formats differ only in their units: {@code m} is minutes, months or 31 days. */
@SuppressWarnings("ImmutableEnumChecker") // The maps and their values are immutable.
public enum DurationFormat {
    /** Timeouts, grace periods and ttl, as Kubernetes writes them: {@code 1h30m}. */
    CLOCK(Map.of("s", Duration.ofSeconds(1), "m", Duration.ofMinutes(1), "h", Duration.ofHours(1))),
    /** keepBackupsFor and keepVolumesFor. */
    CALENDAR(Map.of(
            "s", Duration.ofSeconds(1),
            "h", Duration.ofHours(1),
            "d", Period.ofDays(1),
            "w", Period.ofWeeks(1),
            "m", Period.ofMonths(1),
            "y", Period.ofYears(1))),
    /** retentionPolicy, as Barman counts it. */
    BARMAN(Map.of("d", Period.ofDays(1), "w", Period.ofWeeks(1), "m", Period.ofDays(31))),
    /** archive_timeout, where a number without a unit means seconds. */
    POSTGRES(Map.of(
            "", Duration.ofSeconds(1),
            "ms", Duration.ofMillis(1),
            "s", Duration.ofSeconds(1),
            "min", Duration.ofMinutes(1),
            "h", Duration.ofHours(1),
            "d", Period.ofDays(1)));

    private static final Pattern PART = Pattern.compile("\\G([0-9]{1,9})(?![0-9]) *([a-z]*)");
    private final Map<String, TemporalAmount> units;

    DurationFormat(Map<String, TemporalAmount> units) {
        this.units = units;
    }

    /** Empty if the text is not in this format, as for {@code forever}. */
    public Optional<Duration> parse(@Nullable String text) {
        return from(Instant.EPOCH, text);
    }

    /** Empty too if the end is past the year 9999, which no timestamp in a resource can express. */
    public Optional<Instant> after(Instant start, @Nullable String text) {
        return from(start, text)
                .map(start::plus)
                .filter(end -> end.atOffset(ZoneOffset.UTC).getYear() <= 9999);
    }

    private Optional<Duration> from(Instant start, @Nullable String text) {
        Matcher part = PART.matcher(requireNonNullElse(text, ""));
        OffsetDateTime end = start.atOffset(ZoneOffset.UTC);
        while (part.find() && units.containsKey(part.group(2))) {
            TemporalAmount unit = units.get(part.group(2));
            int count = Integer.parseInt(part.group(1));
            try {
                end = end.plus(
                        unit instanceof Period period
                                ? period.multipliedBy(count)
                                : ((Duration) unit).multipliedBy(count));
            } catch (ArithmeticException | DateTimeException tooLong) {
                break;
            }
            if (part.end() == part.regionEnd()) {
                return Optional.of(Duration.between(start, end.toInstant()));
            }
        }
        return Optional.empty();
    }
}
