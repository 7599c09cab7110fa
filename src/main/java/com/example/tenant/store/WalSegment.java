package com.example.tenant.store;

import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A WAL segment: its timeline, and its number counted from the start of the log. */
public record WalSegment(long timeline, long number) implements Comparable<WalSegment> {
    public static final int DEFAULT_SIZE = 16 << 20;

    private static final Pattern NAME = Pattern.compile("[0-9A-F]{24}");
    private static final Comparator<WalSegment> BY_NAME =
            Comparator.comparingLong(WalSegment::timeline).thenComparingLong(WalSegment::number);

    /** PostgreSQL allows each power of two from 1 MiB to 1 GiB. */
    public static boolean isSize(long bytes) {
        return Long.bitCount(bytes) == 1 && bytes >= 1 << 20 && bytes <= 1 << 30;
    }

    /** Empty if the name is not a valid segment name for that segment size. */
    public static Optional<WalSegment> parse(@Nullable String name, int size) {
        if (name == null || !NAME.matcher(name).matches()) {
            return Optional.empty();
        }
        long timeline = Long.parseLong(name, 0, 8, 16);
        long inLog = Long.parseLong(name, 16, 24, 16);
        return timeline == 0 || inLog >= perLog(size)
                ? Optional.empty()
                : Optional.of(new WalSegment(timeline, Long.parseLong(name, 8, 16, 16) * perLog(size) + inLog));
    }

    public String name(int size) {
        return "%08X%08X%08X".formatted(timeline, number / perLog(size), number % perLog(size));
    }

    /** The next segment's name. Assumes the default segment size, which matters only at the end of a 4 GiB log. */
    public static String nameAfter(String name) {
        int size = parse(name, DEFAULT_SIZE).isPresent() ? DEFAULT_SIZE : 1 << 20;
        return parse(name, size)
                .map(segment -> new WalSegment(segment.timeline(), segment.number() + 1).name(size))
                .orElse("after " + name);
    }

    private static long perLog(int size) {
        return (1L << 32) / size;
    }

    /** A position such as 0/3000028, as an unsigned number. */
    public static OptionalLong lsn(String text) {
        Matcher halves =
                Pattern.compile("([0-9A-Fa-f]{1,8})/([0-9A-Fa-f]{1,8})").matcher(text);
        return halves.matches()
                ? OptionalLong.of(Long.parseLong(halves.group(1), 16) << 32 | Long.parseLong(halves.group(2), 16))
                : OptionalLong.empty();
    }

    public static String lsnText(long lsn) {
        return "%X/%X".formatted(lsn >>> 32, lsn & 0xFFFF_FFFFL);
    }

    @Override
    public int compareTo(WalSegment other) {
        return BY_NAME.compare(this, other);
    }

    /** The part of a segment's name that orders segments across timelines. */
    public static String withoutTimeline(String name) {
        return name.substring(8);
    }
}
