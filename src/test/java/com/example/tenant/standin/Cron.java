package com.example.tenant.standin;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A schedule as CNPG reads it: six fields, seconds first, in UTC. */
record Cron(String text) {
    private static final List<String> MONTHS = List.of("jan feb mar apr may jun jul aug sep oct nov dec".split(" "));
    private static final List<String> WEEKDAYS = List.of("sun mon tue wed thu fri sat".split(" "));

    boolean firesAt(Instant second) {
        ZonedDateTime time = second.atZone(ZoneOffset.UTC);
        String[] fields = text.toLowerCase(Locale.ROOT).split(" ");
        boolean day = selects(fields[3], time.getDayOfMonth(), 1);
        boolean weekday = selects(fields[5], time.getDayOfWeek().getValue() % 7, 0);
        boolean bothDays = (fields[3] + fields[5]).contains("*") || (fields[3] + fields[5]).contains("?");
        return selects(fields[0], time.getSecond(), 0)
                && selects(fields[1], time.getMinute(), 0)
                && selects(fields[2], time.getHour(), 0)
                && selects(fields[4], time.getMonthValue(), 1)
                && (bothDays ? day && weekday : day || weekday);
    }

    private static boolean selects(String field, int value, int lowest) {
        return Stream.of(field.split(",")).map(term -> term.split("/")).anyMatch(term -> {
            String[] range = term[0].split("-");
            boolean any = "*?".contains(term[0]);
            int first = any ? lowest : number(range[0]);
            int last = range.length > 1 ? number(range[1]) : any || term.length > 1 ? value : first;
            return first <= value && value <= last && (term.length == 1 || (value - first) % number(term[1]) == 0);
        });
    }

    private static int number(String word) {
        return MONTHS.contains(word)
                ? MONTHS.indexOf(word) + 1
                : WEEKDAYS.contains(word) ? WEEKDAYS.indexOf(word) : Integer.parseInt(word);
    }
}
