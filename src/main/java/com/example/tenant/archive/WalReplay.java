package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;

import com.example.tenant.store.FolderListing;
import com.example.tenant.store.TimelineHistory;
import com.example.tenant.store.WalIndex;
import com.example.tenant.store.WalSegment;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far PostgreSQL would get through a folder's WAL from one base backup.
 *
 * @param last the last segment before the first gap; null if even the first is missing
 * @param next the segment that PostgreSQL would ask for after {@code last}
 * @param gaps all gaps on the way; the first of them ends the replay
 * @param timeline the recovery target timeline
 */
record WalReplay(
        @Nullable WalSegment last, @Nullable Instant lastStored, WalSegment next, List<Gap> gaps, long timeline) {
    private static final int MAX_GAPS = 32;

    /** Missing segments. {@code since} is when the next file after them was stored. */
    record Gap(WalSegment first, WalSegment last, Instant since) {}

    /** The segments of one timeline that are replayed: those before {@code end}. */
    private record TimelineSpan(long timeline, long end) {}

    /** PostgreSQL follows history files for as long as the next number has one. */
    static long newestTimeline(FolderListing folder, long start) {
        long timeline = start;
        while (folder.histories().containsKey(timeline + 1)) {
            timeline++;
        }
        return timeline;
    }

    /** {@code ancestors} are those of the target timeline. */
    static WalReplay of(FolderListing folder, WalSegment begin, long timeline, List<TimelineHistory.Fork> ancestors) {
        List<TimelineSpan> legs = new ArrayList<>();
        ancestors.stream()
                .filter(fork -> fork.timeline() >= begin.timeline())
                .forEach(fork -> legs.add(new TimelineSpan(fork.timeline(), fork.segment(folder.segmentSize()))));
        legs.add(new TimelineSpan(timeline, Long.MAX_VALUE));
        List<Gap> gaps = new ArrayList<>();
        WalSegment last = null;
        Instant lastStored = null;
        long number = begin.number();
        for (TimelineSpan leg : legs) {
            while (number < leg.end() && gaps.size() < MAX_GAPS) {
                var wanted = new WalSegment(leg.timeline(), number);
                WalIndex.Run run = folder.wal().runWith(wanted).orElse(null);
                if (run != null) {
                    number = Math.min(run.last() + 1, leg.end());
                    last = gaps.isEmpty() ? new WalSegment(leg.timeline(), number - 1) : last;
                    lastStored = gaps.isEmpty() ? run.lastStored() : lastStored;
                    continue;
                }
                WalIndex.Run later = folder.wal()
                        .runAfter(wanted)
                        .filter(found -> found.first() < leg.end())
                        .orElse(null);
                if (later == null && leg.timeline() == timeline) {
                    break;
                }
                number = later == null ? leg.end() : later.first();
                Instant since = later == null
                        ? requireNonNull(folder.histories().get(timeline)).stored()
                        : later.firstStored();
                gaps.add(new Gap(wanted, new WalSegment(leg.timeline(), number - 1), since));
            }
        }
        WalSegment next =
                gaps.isEmpty() ? new WalSegment(timeline, number) : gaps.get(0).first();
        return new WalReplay(last, lastStored, next, gaps, timeline);
    }
}
