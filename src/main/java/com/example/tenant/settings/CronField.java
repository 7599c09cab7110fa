package com.example.tenant.settings;

import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Expands a field of a cron schedule for Quartz. Quartz cannot be given the text itself: it refuses a step of 60 minutes,
 * ignores a step after a name, and accepts forms that CloudNativePG refuses.
 */
enum CronField {
    SECOND(0, 59, ""),
    MINUTE(0, 59, ""),
    HOUR(0, 23, ""),
    DAY(1, 31, ""),
    MONTH(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    /** Sunday is 0, and 7 too. */
    WEEKDAY(0, 7, "sun mon tue wed thu fri sat");

    private static final Pattern TERM = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/([1-9][0-9]?))?");
    private static final int SATURDAY = 6;

    private final int min;
    private final int max;
    private final String names;

    CronField(int min, int max, String names) {
        this.min = min;
        this.max = max;
        this.names = names;
    }

    /** The values that the text selects, each raised by {@code shift}, as a list with commas. */
    String expand(String text, int shift) {
        SortedSet<Integer> selected = new TreeSet<>();
        for (String term : text.split(",", -1)) {
            Matcher parts = TERM.matcher(term);
            if (!parts.matches()) {
                throw unreadable(term);
            }
            int first = parts.group(1) == null ? min : value(parts.group(1));
            int last = first;
            if (parts.group(2) != null) {
                last = value(parts.group(2));
            } else if (parts.group(1) == null || parts.group(3) != null) {
                last = this == WEEKDAY ? Math.max(first, SATURDAY) : max;
            }
            if (last < first) {
                throw new IllegalArgumentException(
                        "the " + word() + " range " + term + " runs backwards; write two ranges");
            }
            int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
            for (int value = first; value <= last; value += step) {
                selected.add(this == WEEKDAY ? value % 7 : value);
            }
        }
        return selected.stream().map(value -> String.valueOf(value + shift)).collect(Collectors.joining(","));
    }

    private int value(String text) {
        int named = List.of(names.split(" ", -1)).indexOf(text.toLowerCase(Locale.ROOT));
        int value = named >= 0 ? min + named : text.matches("[0-9]{1,2}") ? Integer.parseInt(text) : -1;
        if (value < min || value > max) {
            throw unreadable(text);
        }
        return value;
    }

    private IllegalArgumentException unreadable(String term) {
        return new IllegalArgumentException(
                "\"" + term + "\" is no " + word() + "; write values from " + min + " to " + max);
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
