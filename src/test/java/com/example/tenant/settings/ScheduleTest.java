package com.example.tenant.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.util.Problem;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    private static final List<String> WEEKDAYS = List.of("sun", "mon", "tue", "wed", "thu", "fri", "sat");

    @Test
    void fireTimesAreTheSameAsWrittenAsSentToCnpgAndAsComputed() {
        var random = new Random(20_260_301);
        int compared = 0;
        for (int i = 0; i < 3000; i++) {
            String crontab = String.join(
                    " ",
                    field(random, 0, 59),
                    field(random, 0, 23),
                    field(random, 1, 31),
                    field(random, 1, 12),
                    random.nextInt(5) == 0
                            ? WEEKDAYS.get(random.nextInt(7)).toUpperCase(Locale.ROOT)
                            : field(random, 0, 7));
            Instant after = Instant.parse("2026-01-01T00:00:00Z").plusSeconds(random.nextInt(100_000_000));
            Instant expected = new Oracle("0 " + crontab, true).next(after);
            if (expected == null) {
                assertThatThrownBy(() -> Schedule.parse(crontab), crontab).hasMessageContaining("never fires");
                continue;
            }
            Schedule schedule = Schedule.parse(crontab);
            assertThat(new Oracle(schedule.forCnpg(), false).next(after))
                    .as("%s sent as %s", crontab, schedule.forCnpg())
                    .isEqualTo(expected);
            assertThat(schedule.next(after, ZoneOffset.UTC)).as(crontab).isEqualTo(expected);
            assertThat(Schedule.parse(schedule.forCnpg()).next(after, ZoneOffset.UTC))
                    .as(schedule.forCnpg())
                    .isEqualTo(expected);
            compared++;
        }
        assertThat(compared).isGreaterThan(2900);
    }

    private static String field(Random random, int min, int max) {
        return IntStream.range(0, 1 + random.nextInt(4) / 3)
                .mapToObj(i -> {
                    int low = min + random.nextInt(max - min + 1);
                    int high = low + random.nextInt(max - low + 1);
                    return List.of(
                                    "*",
                                    "*/" + (2 + random.nextInt(5)),
                                    "" + low,
                                    low + "-" + high,
                                    low + "-" + high + "/2")
                            .get(random.nextInt(5));
                })
                .collect(Collectors.joining(","));
    }

    /** Tries every day and minute, by the rules of a crontab or by those of CNPG's parser. */
    private record Oracle(List<String> fields, boolean crontab) {
        Oracle(String text, boolean crontab) {
            this(List.of(text.split(" ")), crontab);
        }

        Instant next(Instant after) {
            assertThat(fields).hasSize(6).startsWith("0");
            assertThat(crontab || !fields.get(5).matches(".*\\b7.*"))
                    .as("CNPG refuses weekday 7")
                    .isTrue();
            LocalDate first = LocalDate.ofInstant(after, ZoneOffset.UTC);
            return first.datesUntil(first.plusYears(45))
                    .filter(this::firesOn)
                    .flatMap(day -> IntStream.range(0, 24)
                            .filter(hour -> has(2, hour, 0))
                            .boxed()
                            .flatMap(hour -> IntStream.range(0, 60)
                                    .filter(minute -> has(1, minute, 0))
                                    .mapToObj(minute -> day.atTime(hour, minute).toInstant(ZoneOffset.UTC))))
                    .filter(time -> time.isAfter(after))
                    .findFirst()
                    .orElse(null);
        }

        private boolean firesOn(LocalDate day) {
            int weekday = day.getDayOfWeek().getValue();
            boolean byDay = has(3, day.getDayOfMonth(), 1);
            boolean byWeekday = has(5, weekday % 7, 0) || (crontab && has(5, weekday, 0));
            boolean both = Stream.of(fields.get(3), fields.get(5))
                    .anyMatch(text -> crontab ? text.startsWith("*") : text.contains("*"));
            return has(4, day.getMonthValue(), 1) && (both ? byDay && byWeekday : byDay || byWeekday);
        }

        private boolean has(int field, int value, int min) {
            return Stream.of(fields.get(field).split(",")).anyMatch(term -> {
                if (WEEKDAYS.contains(term.toLowerCase(Locale.ROOT))) {
                    return WEEKDAYS.indexOf(term.toLowerCase(Locale.ROOT)) == value;
                }
                String[] stepped = term.split("/");
                String[] range = stepped[0].replace("*", min + "-99").split("-");
                int low = Integer.parseInt(range[0]);
                return value >= low
                        && value <= Integer.parseInt(range[range.length - 1])
                        && (stepped.length == 1 || (value - low) % Integer.parseInt(stepped[1]) == 0);
            });
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 2 * * *|0 0 2 * * *",
                "@daily|0 0 0 * * *",
                "@weekly|0 0 0 * * 0",
                "0 4 * * 7|0 0 4 * * 0",
                "30 0 2 ? * MON-FRI|30 0 2 ? * MON-FRI"
            })
    void cnpgGetsSixFields(String written, String sent) {
        assertThat(Schedule.parse(written).forCnpg()).isEqualTo(sent);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "0 2 * *|five fields",
                "@every 1h|@daily",
                "61 * * * *|0 to 59",
                "0 0 30 2 *|never fires",
                "0 0 L * *|no day",
                "0 0 * * fri-mon|runs backwards",
                "*/0 * * * *|no minute",
                "1,,2 * * * *|no minute"
            })
    void aBadScheduleNamesItsFault(String written, String words) {
        assertThatThrownBy(() -> Schedule.parse(written))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-28T01:30:00Z, 2026-03-29T01:30:00Z",
        "2026-03-29T01:10:00Z, 2026-03-29T01:30:00Z",
        "2026-03-29T01:30:00Z, 2026-03-30T00:30:00Z",
        "2026-10-24T00:30:00Z, 2026-10-25T00:30:00Z",
        "2026-10-25T00:30:00Z, 2026-10-26T01:30:00Z",
        "2026-10-25T01:10:00Z, 2026-10-26T01:30:00Z"
    })
    void halfPastTwoFiresOnceADayAcrossChangesOfClocks(Instant after, Instant expected) {
        assertThat(Schedule.parse("30 2 * * *").next(after, ZoneId.of("Europe/Berlin")))
                .isEqualTo(expected);
    }

    @Test
    void defaultSchedulesAreSpreadOverTheDay() {
        assertThat(IntStream.range(0, 100)
                        .mapToObj(i -> Schedule.dailyFor("acme-" + i).forCnpg())
                        .distinct())
                .hasSizeGreaterThan(90)
                .allMatch(cron -> cron.matches("0 \\d+ \\d+ \\* \\* \\*"));
    }
}
