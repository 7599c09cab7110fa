package com.example.tenant.store;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The WAL segments of a folder, as unbroken runs. Memory use grows with the gaps, not with the segments. */
public final class WalIndex {
    private static final int MAX_RUNS = 100_000;

    /** Segments {@code first} to {@code last} of one timeline, and when those two were stored. */
    public record Run(long first, long last, Instant firstStored, Instant lastStored) {}

    private final NavigableMap<WalSegment, Run> runs = new TreeMap<>();

    private long newestCold = -1;

    void noteCold(WalSegment segment) {
        newestCold = Math.max(newestCold, segment.number());
    }

    /** Whether a replay from there would meet a segment that is in cold storage. */
    public boolean hasColdFrom(WalSegment segment) {
        return segment.number() <= newestCold;
    }

    /** Segments may be added in any order, and twice if they are stored in two compression formats. */
    public void add(WalSegment segment, Instant stored) {
        if (runWith(segment).isPresent()) {
            return;
        }
        long number = segment.number();
        var alone = new Run(number, number, stored, stored);
        Run before = runWith(new WalSegment(segment.timeline(), number - 1)).orElse(alone);
        Run after = requireNonNullElse(runs.remove(new WalSegment(segment.timeline(), number + 1)), alone);
        runs.put(
                new WalSegment(segment.timeline(), before.first()),
                new Run(before.first(), after.last(), before.firstStored(), after.lastStored()));
        if (runs.size() > MAX_RUNS) {
            throw new StoreFault(StoreFault.Kind.TOO_LARGE, "its WAL has over " + MAX_RUNS + " gaps");
        }
    }

    public Optional<Run> runWith(WalSegment segment) {
        return Optional.ofNullable(runs.floorEntry(segment))
                .filter(entry -> entry.getKey().timeline() == segment.timeline()
                        && entry.getValue().last() >= segment.number())
                .map(Map.Entry::getValue);
    }

    /** Whether it has each segment from the first to the last. Where they span timelines, those of each may serve. */
    public boolean hasAll(WalSegment first, WalSegment last) {
        long next = first.number();
        for (long timeline = first.timeline();
                timeline <= Math.min(last.timeline(), first.timeline() + MAX_RUNS);
                timeline++) {
            next = runWith(new WalSegment(timeline, next))
                    .map(run -> run.last() + 1)
                    .orElse(next);
        }
        return next > last.number() && runWith(last).isPresent();
    }

    /** The next run of its timeline that begins after the segment. */
    public Optional<Run> runAfter(WalSegment segment) {
        return Optional.ofNullable(runs.higherEntry(segment))
                .filter(entry -> entry.getKey().timeline() == segment.timeline())
                .map(Map.Entry::getValue);
    }

    /** 0 if there is no segment. */
    public long newestTimeline() {
        return runs.isEmpty() ? 0 : runs.lastKey().timeline();
    }
}
