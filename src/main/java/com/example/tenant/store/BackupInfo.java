package com.example.tenant.store;

import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The contents of a finished base backup's backup.info.
 *
 * @param endLsn where a server that is restored from it becomes consistent
 * @param tablespaces their OIDs, each of which has a tar file
 */
public record BackupInfo(
        String systemId,
        int major,
        int segmentSize,
        WalSegment begin,
        WalSegment end,
        long endLsn,
        Instant endedAt,
        List<String> tablespaces) {
    private static final Set<String> UNFINISHED = Set.of("STARTED", "FAILED", "EMPTY", "WAITING_FOR_WALS", "SYNCING");
    private static final Pattern TABLESPACE_OID = Pattern.compile("['\"], ([0-9]{1,10}), ['\"]/");

    /**
     * Empty for a backup that is running or failed.
     *
     * @throws IllegalArgumentException with what is wrong with the file
     */
    public static Optional<BackupInfo> parse(String text) {
        Map<String, String> fields = new HashMap<>();
        text.lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(pair[0].strip(), pair[1].strip()));
        if (UNFINISHED.contains(fields.getOrDefault("status", ""))) {
            return Optional.empty();
        }
        field(fields, "status", status -> Optional.of(status).filter("DONE"::equals));
        int size = field(fields, "xlog_segment_size", value -> digits(value, 10).filter(WalSegment::isSize))
                .intValue();
        WalSegment begin = field(fields, "begin_wal", name -> WalSegment.parse(name, size));
        return Optional.of(new BackupInfo(
                field(fields, "systemid", id -> Optional.of(id).filter(digits -> digits.matches("-?[0-9]{1,20}"))),
                field(fields, "version", value -> digits(value, 7)).intValue() / 10_000,
                size,
                begin,
                field(
                        fields,
                        "end_wal",
                        name -> WalSegment.parse(name, size)
                                .filter(end -> end.timeline() >= begin.timeline() && end.number() >= begin.number())),
                field(
                        fields,
                        "end_xlog",
                        lsn -> WalSegment.lsn(lsn).stream().boxed().findFirst()),
                field(
                        fields,
                        "end_time",
                        time -> Optional.of(time)
                                .filter(date -> date.matches("[0-9]{4}-.*"))
                                .map(date -> Times.instant(date.replace(' ', 'T')))),
                TABLESPACE_OID
                        .matcher(fields.getOrDefault("tablespaces", ""))
                        .results()
                        .map(oid -> oid.group(1))
                        .toList()));
    }

    private static Optional<Long> digits(String text, int most) {
        return text.matches("[0-9]{1," + most + "}") ? Optional.of(Long.valueOf(text)) : Optional.empty();
    }

    private static <T> T field(Map<String, String> fields, String name, Function<String, Optional<T>> parser) {
        return parser.apply(fields.getOrDefault(name, ""))
                .orElseThrow(() -> new IllegalArgumentException("has no valid " + name));
    }
}
