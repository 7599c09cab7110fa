package com.example.tenant.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A timeline history file: the ancestors of a timeline, oldest first. */
public record TimelineHistory(List<Fork> ancestors) {
    private static final Pattern ENTRY = Pattern.compile("([0-9]{1,10})\\s+(\\S+).*", Pattern.DOTALL);

    /** {@code timeline} ended at {@code lsn}, where the next one branched off. */
    public record Fork(long timeline, long lsn) {
        /** The first segment that belongs to the next timeline. */
        public long segment(int size) {
            return Long.divideUnsigned(lsn, size);
        }
    }

    public static String fileName(long timeline) {
        return "%08X.history".formatted(timeline);
    }

    /** Empty for a file that PostgreSQL would refuse, or that names no parent. */
    public static Optional<TimelineHistory> parse(long timeline, String text) {
        List<Fork> ancestors = new ArrayList<>();
        var last = new Fork(0, 0);
        for (String line : text.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList()) {
            Matcher entry = ENTRY.matcher(line);
            OptionalLong lsn = entry.matches() ? WalSegment.lsn(entry.group(2)) : OptionalLong.empty();
            if (lsn.isEmpty()) {
                return Optional.empty();
            }
            var fork = new Fork(Long.parseLong(entry.group(1)), lsn.getAsLong());
            if (fork.timeline() <= last.timeline() || fork.timeline() >= timeline) {
                return Optional.empty();
            }
            ancestors.add(fork);
            last = fork;
        }
        return ancestors.isEmpty() ? Optional.empty() : Optional.of(new TimelineHistory(List.copyOf(ancestors)));
    }
}
