package com.example.tenant.model;

import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/**
 * A cron schedule. CNPG reads five fields as seconds first, and Quartz numbers weekdays from 1 and cannot restrict both
 * day fields, so each gets a translation of its own.
 */
public final class Schedule {
    private static final Map<String, String> DESCRIPTORS = Map.of(
            "@yearly",
            "0 0 1 1 *",
            "@annually",
            "0 0 1 1 *",
            "@monthly",
            "0 0 1 * *",
            "@weekly",
            "0 0 * * 0",
            "@daily",
            "0 0 * * *",
            "@midnight",
            "0 0 * * *",
            "@hourly",
            "0 * * * *");
    private static final int DAY = CronField.DAY.ordinal();
    private static final int WEEKDAY = CronField.WEEKDAY.ordinal();
    private static final int MINUTES_A_DAY = 24 * 60;

    private final List<SortedSet<Integer>> values;
    private final boolean bothDaysMustMatch;
    private final String forCnpg;

    private Schedule(List<String> fields, boolean crontab) {
        values = Stream.of(CronField.values())
                .map(field -> field.parse(fields.get(field.ordinal())))
                .toList();
        bothDaysMustMatch = isWildcard(fields.get(DAY), crontab) || isWildcard(fields.get(WEEKDAY), crontab);
        List<String> translated = new ArrayList<>(fields);
        for (int day : List.of(DAY, WEEKDAY)) {
            boolean wildcard = isWildcard(fields.get(day), crontab);
            if (wildcard != isWildcard(fields.get(day), false)
                    || (day == WEEKDAY && fields.get(day).contains("7"))) {
                // The step of 99 keeps the field a wildcard for CNPG, and selects only the first value, as any wildcard
                // does.
                translated.set(day, (wildcard ? "*/99," : "") + listed(day, 0));
            }
        }
        forCnpg = String.join(" ", translated);
    }

    /** A crontab looks only at a field's first character; CNPG looks at each term. */
    private static boolean isWildcard(String field, boolean crontab) {
        return field.matches(crontab ? "[*?].*" : "(.*,)?[*?].*");
    }

    public static Schedule parse(String text) {
        String cron = DESCRIPTORS.getOrDefault(text.strip().toLowerCase(Locale.ROOT), text.strip());
        int count = cron.split("\\s+", -1).length;
        try {
            if (count != 5 && count != 6) {
                throw new IllegalArgumentException(
                        "write five fields (0 2 * * * is 02:00 daily), six with seconds first, or one of "
                                + String.join(", ", new TreeSet<>(DESCRIPTORS.keySet())));
            }
            var schedule = new Schedule(List.of((count == 5 ? "0 " + cron : cron).split("\\s+", -1)), count == 5);
            if (!schedule.everFires()) {
                throw new IllegalArgumentException("it never fires; write a day that exists in that month");
            }
            return schedule;
        } catch (IllegalArgumentException e) {
            throw new Problem("InvalidSchedule", "the schedule \"" + text + "\" cannot be used: " + e.getMessage());
        }
    }

    /** Daily, at a minute that depends only on the namespace, which spreads the load. */
    public static Schedule dailyFor(String namespace) {
        int minute = (int) (Long.parseLong(Names.hash(namespace), 16) % MINUTES_A_DAY);
        return parse(minute % 60 + " " + minute / 60 + " * * *");
    }

    private boolean everFires() {
        return !bothDaysMustMatch
                || values.get(CronField.MONTH.ordinal()).stream()
                        .anyMatch(month ->
                                values.get(DAY).first() <= Month.of(month).maxLength());
    }

    /** Six fields, seconds first. */
    public String forCnpg() {
        return forCnpg;
    }

    /**
     * The first fire time after the given one. A time that a change of clocks skips fires that much later, and one that
     * it repeats fires once.
     */
    public Instant next(Instant after, ZoneId zone) {
        // Quartz drops a skipped time altogether, so it works on the wall clock and java.time places the result.
        int offset = Math.min(
                zone.getRules().getOffset(after).getTotalSeconds(),
                zone.getRules().getOffset(after.minus(Duration.ofHours(2))).getTotalSeconds());
        Instant wall = after.plusSeconds(offset);
        while (true) {
            wall = nextInUtc(wall);
            Instant placed =
                    LocalDateTime.ofInstant(wall, ZoneOffset.UTC).atZone(zone).toInstant();
            if (placed.isAfter(after)) {
                return placed;
            }
        }
    }

    private Instant nextInUtc(Instant after) {
        CronExpression byDay = quartz(listed(DAY, 0), "?");
        Instant next = fire(byDay, after);
        if (!bothDaysMustMatch) {
            return Collections.min(List.of(next, fire(quartz("?", listed(WEEKDAY, 1)), after)));
        }
        while (!next.equals(Instant.MAX)
                && !values.get(WEEKDAY)
                        .contains(next.atOffset(ZoneOffset.UTC).getDayOfWeek().getValue() % 7)) {
            next = fire(
                    byDay,
                    next.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)).minusSeconds(1));
        }
        return next;
    }

    private static Instant fire(CronExpression cron, Instant after) {
        return Optional.ofNullable(cron.getTimeAfter(Date.from(after)))
                .map(Date::toInstant)
                .orElse(Instant.MAX);
    }

    private CronExpression quartz(String days, String weekdays) {
        try {
            var cron = new CronExpression(
                    String.join(" ", listed(0, 0), listed(1, 0), listed(2, 0), days, listed(4, 0), weekdays));
            cron.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
            return cron;
        } catch (ParseException e) {
            throw new IllegalStateException(e);
        }
    }

    private String listed(int field, int shift) {
        return values.get(field).stream()
                .map(value -> String.valueOf(value + shift))
                .collect(Collectors.joining(","));
    }
}
