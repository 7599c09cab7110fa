package com.example.tenant.cnpg;

import com.example.tenant.api.WalPosition;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Messages;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a stopped database's WAL ends, read from its own files.
 *
 * @param stop identifies the shutdown after which this was read
 * @param position the last record before the shutdown checkpoint; null unless the database stopped cleanly
 * @param unarchived the oldest segment that PostgreSQL had not archived
 * @param problem why the files could not be read
 */
public record DatabaseEnd(
        String stop,
        @Nullable String systemId,
        @Nullable WalPosition position,
        @Nullable String unarchived,
        boolean unloggedTables,
        @Nullable String problem) {

    /** Prints what {@link #parse} reads. It writes nothing to the volumes. */
    public static final String SCRIPT = """
            exec >/dev/termination-log 2>&1
            export LC_ALL=C
            cd "$PGDATA" && control=$(pg_controldata .) || exit 1
            field() { echo "$control" | sed -n "s/^$1: *//p"; }
            timeline=$(field "Latest checkpoint's TimeLineID")
            echo "system=$(field 'Database system identifier')"
            echo "timeline=$timeline"
            echo "segmentSize=$(field 'Bytes per WAL segment')"
            if [ "$(field 'Database cluster state')" = 'shut down' ]; then
              checkpoint=$(pg_waldump -p pg_wal -t "$timeline" -s "$(field 'Latest checkpoint location')" -n 1) || exit 1
              echo "last=$(echo "$checkpoint" | sed -n 's/.* prev \\([0-9A-F/]*\\),.*/\\1/p')"
            fi
            waiting=$(ls pg_wal/archive_status) || exit 1
            echo "unarchived=$(echo "$waiting" | sed -n 's/^\\([0-9A-F]*\\)[.]ready$/\\1/p' | head -n 1)"
            forks=$(find -L base pg_tblspc -name lost+found -prune -o -name '*_init' -print -quit) || exit 1
            echo "unlogged=$forks"
            """;

    private static final Pattern FIELD = Pattern.compile("(?m)^(\\w+)=(.*)$");

    public static DatabaseEnd unreadable(String stop, String cause) {
        return new DatabaseEnd(stop, null, null, null, false, Messages.message(cause));
    }

    public static DatabaseEnd parse(String stop, String output) {
        Map<String, String> fields = new HashMap<>();
        FIELD.matcher(output).results().forEach(field -> fields.put(field.group(1), field.group(2)));
        try {
            String last = fields.get("last");
            String unarchived = required(fields, "unarchived");
            return new DatabaseEnd(
                    stop,
                    required(fields, "system"),
                    last == null
                            ? null
                            : position(
                                    last,
                                    Long.parseLong(required(fields, "timeline")),
                                    Integer.parseInt(required(fields, "segmentSize"))),
                    unarchived.isEmpty() ? null : unarchived,
                    !required(fields, "unlogged").isEmpty(),
                    null);
        } catch (IllegalArgumentException garbled) {
            return unreadable(stop, "the Job's output cannot be parsed: " + output);
        }
    }

    private static String required(Map<String, String> fields, String name) {
        return Optional.ofNullable(fields.get(name)).orElseThrow(IllegalArgumentException::new);
    }

    private static WalPosition position(String text, long timeline, int segmentSize) {
        long lsn = WalSegment.lsn(text).orElseThrow(IllegalArgumentException::new);
        if (!WalSegment.isSize(segmentSize)) {
            throw new IllegalArgumentException();
        }
        return new WalPosition(
                new WalSegment(timeline, Long.divideUnsigned(lsn, segmentSize)).name(segmentSize),
                WalSegment.lsnText(lsn));
    }
}
