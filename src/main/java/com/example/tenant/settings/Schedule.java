package com.example.tenant.settings;

import static com.example.tenant.settings.CronField.DAY;
import static com.example.tenant.settings.CronField.HOUR;
import static com.example.tenant.settings.CronField.MINUTE;
import static com.example.tenant.settings.CronField.MONTH;
import static com.example.tenant.settings.CronField.SECOND;
import static com.example.tenant.settings.CronField.WEEKDAY;

import com.example.tenant.util.Hashes;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.quartz.CronExpression;

/**
 * A cron schedule. CNPG reads five fields as seconds first, and Quartz numbers weekdays from 1 and cannot restrict both
 * day fields, so each gets a translation of its own.
 */
public final class Schedule {
    private static final Map<String, String> DESCRIPTORS = Map.ofEntries(
            Map.entry("@yearly", "0 0 1 1 *"),
            Map.entry("@annually", "0 0 1 1 *"),
            Map.entry("@monthly", "0 0 1 * *"),
            Map.entry("@weekly", "0 0 * * 0"),
            Map.entry("@daily", "0 0 * * *"),
            Map.entry("@midnight", "0 0 * * *"),
            Map.entry("@hourly", "0 * * * *"));
    private static final int MINUTES_A_DAY = 24 * 60;

    private record Quartz(CronExpression byDay, CronExpression byWeekday) {}

    /** Second, minute, hour, day, month and weekday. */
    private final String[] fields;

    private final boolean crontab;

    /** Built when it is first needed, since settings are often resolved without asking when the schedule fires. */
    private @Nullable Quartz quartz;

    private Schedule(String[] fields, boolean crontab) {
        this.fields = fields;
        this.crontab = crontab;
    }

    private Quartz quartz() {
        if (quartz == null) {
            String time = String.join(
                    " ", SECOND.expand(fields[0], 0), MINUTE.expand(fields[1], 0), HOUR.expand(fields[2], 0));
            String months = MONTH.expand(fields[4], 0);
            quartz = new Quartz(
                    inUtc(time, DAY.expand(fields[3], 0), months, "?"),
                    inUtc(time, "?", months, WEEKDAY.expand(fields[5], 1)));
        }
        return quartz;
    }

    private static CronExpression inUtc(String... fields) {
        try {
            var cron = new CronExpression(String.join(" ", fields));
            cron.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
            return cron;
        } catch (ParseException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static String translated(CronField day, String text, boolean crontab) {
        boolean wildcard = isWildcard(text, crontab);
        if (wildcard == isWildcard(text, false) && !(day == WEEKDAY && text.contains("7"))) {
            return text;
        }
        // The step of 99 keeps the field a wildcard for CNPG, and selects only the first value, as any wildcard does.
        return (wildcard ? "*/99," : "") + day.expand(text, 0);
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
            var schedule = new Schedule((count == 5 ? "0 " + cron : cron).split("\\s+", -1), count == 5);
            if (schedule.nextInUtc(Instant.EPOCH).equals(Instant.MAX)) {
                throw new IllegalArgumentException("it never fires; write a day that exists in that month");
            }
            return schedule;
        } catch (IllegalArgumentException e) {
            throw new Problem(
                    Reason.INVALID_SCHEDULE, "the schedule \"" + text + "\" cannot be used: " + e.getMessage());
        }
    }

    /** Daily, at a minute that depends only on the namespace, which spreads the load. */
    public static Schedule dailyFor(String namespace) {
        int minute = (int) (Long.parseLong(Hashes.of(namespace), 16) % MINUTES_A_DAY);
        return new Schedule(("0 " + minute % 60 + " " + minute / 60 + " * * *").split(" ", -1), true);
    }

    /** Six fields, seconds first. */
    public String forCnpg() {
        String days = translated(DAY, fields[3], crontab);
        String weekdays = translated(WEEKDAY, fields[5], crontab);
        return String.join(" ", fields[0], fields[1], fields[2], days, fields[4], weekdays);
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
        CronExpression byDay = quartz().byDay();
        CronExpression byWeekday = quartz().byWeekday();
        boolean bothDaysMustMatch = isWildcard(fields[3], crontab) || isWildcard(fields[5], crontab);
        Instant next = fire(byDay, after);
        while (bothDaysMustMatch && !next.equals(Instant.MAX) && !byWeekday.isSatisfiedBy(Date.from(next))) {
            next = fire(
                    byDay,
                    next.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)).minusSeconds(1));
        }
        return bothDaysMustMatch ? next : Collections.min(List.of(next, fire(byWeekday, after)));
    }

    private static Instant fire(CronExpression cron, Instant after) {
        return Optional.ofNullable(cron.getTimeAfter(Date.from(after)))
                .map(Date::toInstant)
                .orElse(Instant.MAX);
    }
}
