package com.example.tenant.store;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Messages;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The WAL in a folder that leads to its newest timeline. */
public final class ArchivedWal {
    private static final int MAX_SEGMENTS = 500_000;

    private final BarmanFolder folder;
    private final int segmentSize;

    /** By the segment's number. */
    private final NavigableMap<Long, StoredFile> segments = new TreeMap<>();

    /** Lists the segments that were stored after that time. */
    public ArchivedWal(BarmanFolder folder, int segmentSize, Instant storedAfter) {
        this.folder = folder;
        this.segmentSize = segmentSize;
        NavigableMap<WalSegment, StoredFile> all = new TreeMap<>();
        var limit = new BarmanFolder.Limit(MAX_SEGMENTS, "WAL segments in that time");
        folder.list("wals/", file -> {
            Matcher name = BarmanNames.SEGMENT.matcher(file.key());
            if (name.matches() && file.modified().isAfter(storedAfter)) {
                limit.count(1);
                WalSegment.parse(name.group(2), segmentSize).ifPresent(segment -> all.put(segment, file));
            }
        });
        // Newest first. What an earlier timeline has beyond the start of a later one was abandoned.
        all.descendingMap().forEach((segment, file) -> {
            if (segments.isEmpty() || segment.number() < segments.firstKey()) {
                segments.put(segment.number(), file);
            }
        });
    }

    /** Passes on the records of the wanted resource managers until {@code each} returns false. Returns what could not be read. */
    public List<String> read(IntPredicate wanted, Predicate<WalRecord> each) {
        List<String> gaps = new ArrayList<>();
        var stopped = new AtomicBoolean();
        for (Long next = segments.isEmpty() ? null : segments.firstKey(); next != null && !stopped.get(); ) {
            var run = new Run(next);
            try (run) {
                new WalRecords(run, next * segmentSize, segmentSize).read(wanted, record -> {
                    stopped.set(!each.test(record));
                    return !stopped.get();
                });
                if (!stopped.get() && segments.higherKey(run.number) != null) {
                    gaps.add("WAL is missing after the segment " + run.name());
                }
            } catch (IOException e) {
                gaps.add("the WAL segment " + run.name() + " is corrupt: " + Messages.cause(e));
            }
            next = segments.higherKey(run.number);
        }
        return gaps;
    }

    /** Opens consecutive segments, one at a time. */
    private final class Run implements WalRecords.Segments, Closeable {
        private long number;
        private InputStream open = InputStream.nullInputStream();

        Run(long first) {
            this.number = first;
        }

        @Override
        public @Nullable InputStream at(long start) throws IOException {
            StoredFile file = segments.get(start / segmentSize);
            if (file == null) {
                return null;
            }
            close();
            number = start / segmentSize;
            open = folder.bucket()
                    .open(folder.serverName() + "/" + file.key(), 0)
                    .orElseGet(InputStream::nullInputStream);
            open = Compression.decompressed(parts().group(3), open);
            return open;
        }

        String name() {
            return parts().group(2);
        }

        private MatchResult parts() {
            return BarmanNames.SEGMENT
                    .matcher(requireNonNull(segments.get(number)).key())
                    .results()
                    .findFirst()
                    .orElseThrow();
        }

        @Override
        public void close() throws IOException {
            open.close();
        }
    }
}
