package com.example.tenant.archive;

import com.example.tenant.api.Inspection;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.WalSegment;
import java.util.List;
import java.util.Objects;

/** Gives each restorable range the WAL position at which it ends. A listing shows only the segment, so that is read. */
public final class RangeEnds {
    private RangeEnds() {}

    public static Inspection.Contents read(Inspection.Contents found, BarmanFolder folder, int segmentSize) {
        return found.withRanges(found.ranges().stream()
                .map(range -> read(range, folder, segmentSize))
                .toList());
    }

    private static Inspection.Range read(Inspection.Range range, BarmanFolder folder, int segmentSize) {
        try {
            return range.withEnd(
                    WalSegment.parse(range.lastWAL(), segmentSize)
                            .map(last -> folder.lastRecordUpTo(last, segmentSize))
                            .orElse(null),
                    null);
        } catch (IllegalArgumentException damaged) {
            return range.withEnd(null, damaged.getMessage());
        }
    }

    /** With the ends that an earlier inspection read, for the ranges that have not grown since. A damaged one may have been mended. */
    static Inspection.Contents carriedOver(Inspection.Contents found, List<Inspection.Range> earlier) {
        return found.withRanges(found.ranges().stream()
                .map(range -> earlier.stream()
                        .filter(known -> Objects.equals(known.lastWAL(), range.lastWAL()))
                        .findFirst()
                        .map(known -> range.withEnd(known.end(), null))
                        .orElse(range))
                .toList());
    }
}
