package com.example.tenant.cli.common;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Form;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The option --time, which every command that takes a point in time shares. */
public final class TimeOption {
    public static final String EXAMPLES = "such as \"10m ago\", 2026-03-01T14:30:00Z or \"2026-03-01 14:30:00.25+01\"";

    private static final Pattern AMOUNT =
            Pattern.compile("([0-9]{1,6}) *(seconds?|secs?|s|minutes?|mins?|m|hours?|h|days?|d) *");
    private static final Pattern AGO = Pattern.compile("(?:" + AMOUNT.pattern() + "){1,4}(?:ago)?");
    private static final Map<Character, ChronoUnit> UNITS =
            Map.of('s', ChronoUnit.SECONDS, 'm', ChronoUnit.MINUTES, 'h', ChronoUnit.HOURS, 'd', ChronoUnit.DAYS);
    private static final DateTimeFormatter PSQL = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendOffset("+HH:mm", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(java.time.format.ResolverStyle.STRICT);

    @Option(
            names = {"--time", "--to-time"},
            paramLabel = "TIME",
            converter = AsTime.class,
            description = "The point in time, " + EXAMPLES + ".")
    private @Nullable String time;

    /** As manifests spell it. Null if the option is not given. */
    public @Nullable String value() {
        return time;
    }

    /** Empty if the text is no time. One without a zone is none, because the zone would be a guess. */
    static Optional<String> parse(String text, Instant now) {
        String time = text.strip();
        if (AGO.matcher(time).matches()) {
            Duration ago = AMOUNT.matcher(time)
                    .results()
                    .map(part -> Duration.of(
                            Long.parseLong(part.group(1)),
                            requireNonNull(UNITS.get(part.group(2).charAt(0)))))
                    .reduce(Duration.ZERO, Duration::plus);
            return Optional.of(Times.stamp(now.minus(ago)));
        }
        if (Form.TIME.matches(time) && Times.instant(time) != null) {
            return Optional.of(time);
        }
        try {
            return Optional.of(OffsetDateTime.parse(time.replace(' ', 'T'), PSQL)
                    .toInstant()
                    .toString());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    public static final class AsTime implements CommandLine.ITypeConverter<String> {
        @Override
        public String convert(String text) {
            return parse(text, Instant.now())
                    .orElseThrow(() -> new CommandLine.TypeConversionException(
                            "\"" + text + "\" is not a valid time: write how long ago it was, or a time with its zone, "
                                    + EXAMPLES));
        }
    }
}
