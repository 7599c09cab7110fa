package com.example.tenant.archive;

import com.example.tenant.api.Inspection;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.WalEnd;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Shell;
import java.util.List;
import java.util.Objects;

/** Reads the last WAL segment of each restorable range to find its end position, which a listing does not show. */
@Shell
public final class RangeEnds {
    private RangeEnds() {}

    public static Inspection.Contents read(Inspection.Contents found, BarmanFolder folder, int segmentSize) {
        return found.withRanges(found.ranges().stream()
                .map(range -> read(range, folder, segmentSize))
                .toList());
    }

    private static Inspection.Range read(Inspection.Range range, BarmanFolder folder, int segmentSize) {
        try {
            WalSegment last = WalSegment.parse(range.lastWAL(), segmentSize).orElse(null);
            return range.withEnd(last == null ? null : new WalEnd(folder).lastRecordUpTo(last, segmentSize), null);
        } catch (IllegalArgumentException damaged) {
            return range.withEnd(null, damaged.getMessage());
        }
    }

    /** Copies the earlier end of each range that has not grown. Drops earlier errors, which may have been fixed. */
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
