package com.example.tenant.vault;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.WalPosition;
import com.example.tenant.store.BarmanNames;
import com.example.tenant.store.FileCheck;
import com.example.tenant.store.StoredFile;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies WAL and timeline histories in order, and remembers how far the WAL is unbroken, so that a routine pass lists only
 * what is newer. A vault takes a segment only if it continues that WAL or lies before the end of a base backup: no other
 * could be replayed, and planted ones would look like gaps.
 */
@Shell
final class WalCopy {
    private static final String WALS = "wals/";
    private static final int PAGE = 5_000;

    /** Sorts after a segment's name with any suffix. */
    private static final String PAST = "~";

    private final Duration grace;

    /** The segment up to which nothing is left to copy, or "". */
    private String last = "";

    /** The key after which the pass under way goes on; null between passes. */
    private @Nullable String position;

    private boolean full;
    private boolean gapReported;

    /** {@code grace} is how long a segment may arrive after later ones. */
    WalCopy(Duration grace) {
        this.grace = grace;
    }

    /** A full pass compares all files, and so also finds those that changed in the source or went from the target. */
    void begin(boolean full, DamageLog damage) {
        this.full = full || last.isEmpty();
        gapReported = false;
        if (this.full) {
            last = "";
            damage.beginRecheck(WALS);
        }
        position = this.full ? "" : WALS + last.substring(0, 16) + "/" + last + PAST;
    }

    boolean isFull() {
        return full;
    }

    /**
     * Goes on with the pass, and returns whether it has ended.
     *
     * @param needed the last segment that the target's newest base backup needs, or ""
     */
    boolean run(Transfer transfer, String needed) {
        boolean more = true;
        while (more) {
            String after = requireNonNull(position);
            NavigableMap<String, StoredFile> source = transfer.from().page(WALS, after, PAGE);
            if (!full && source.size() < PAGE && byName(source).isEmpty()) {
                break;
            }
            NavigableMap<String, StoredFile> target = transfer.to().page(WALS, after, PAGE);
            String end = Stream.of(source, target)
                    .filter(page -> page.size() == PAGE)
                    .map(NavigableMap::lastKey)
                    .min(Comparator.naturalOrder())
                    .orElse(PAST);
            more = !end.equals(PAST);
            // The last name of a full page may have more suffixes, so it waits for the next page.
            String bound = more ? stem(end) : PAST;
            Map<String, StoredFile> offered = byName(source.headMap(bound, false));
            Map<String, StoredFile> present = byName(target.headMap(bound, false));
            for (String stem : new TreeSet<>(Stream.concat(offered.keySet().stream(), present.keySet().stream())
                    .toList())) {
                visit(transfer, stem, offered.get(stem), present.get(stem), needed);
                position = stem + PAST;
                if (transfer.isOver()) {
                    return false;
                }
            }
            position = Collections.max(List.of(requireNonNull(position), lastBefore(bound, source, target)));
        }
        if (full) {
            transfer.damage().dropUnconfirmed(WALS);
        }
        return true;
    }

    /** The last key before the bound. If the page has none, because one name has thousands of suffixes, the key past it. */
    private static String lastBefore(
            String bound, NavigableMap<String, StoredFile> source, NavigableMap<String, StoredFile> target) {
        return Stream.of(source, target)
                .flatMap(page -> Stream.ofNullable(page.lowerKey(bound)))
                .max(Comparator.naturalOrder())
                .orElse(bound + PAST);
    }

    /** By key without the compression's suffix. Backup labels and partial segments are left out: no restore reads them. */
    private static Map<String, StoredFile> byName(Map<String, StoredFile> files) {
        Map<String, StoredFile> named = new HashMap<>();
        // As in Barman, a compressed file wins over an uncompressed one, which sorts first.
        files.forEach((key, file) -> {
            if (BarmanNames.SEGMENT.matcher(key).matches()
                    || BarmanNames.HISTORY.matcher(key).matches()) {
                named.put(stem(key), file);
            }
        });
        return named;
    }

    private static String stem(String key) {
        return key.replaceFirst("(?<=[0-9A-F]{24}|history)\\.[a-z0-9]{2,6}$", "");
    }

    private void visit(
            Transfer transfer, String stem, @Nullable StoredFile offered, @Nullable StoredFile present, String needed) {
        CopyTask.VaultFilter filter = transfer.task().filter();
        String name = stem.substring(stem.lastIndexOf('/') + 1);
        long timeline = WalPosition.timelineOf(name);
        if (filter != null && (timeline == 0 || timeline > filter.timeline())) {
            Stream.ofNullable(offered).forEach(file -> reportLeftOut(transfer, file));
            return;
        }
        if (offered != null && present != null) {
            transfer.compare(offered, present);
        }
        if (name.endsWith(".history")) {
            if (offered != null && present == null) {
                transfer.copy(offered, FileCheck.history(timeline, offered.key().substring(stem.length())));
            }
            return;
        }
        boolean settled = (name.compareTo(needed) <= 0
                        && WalSegment.withoutTimeline(name).compareTo(WalSegment.withoutTimeline(needed)) <= 0)
                || continues(Collections.max(List.of(last, needed)), name)
                || (filter == null && last.isEmpty());
        boolean expired = filter != null
                && !filter.walFrom().isEmpty()
                && WalSegment.withoutTimeline(name).compareTo(WalSegment.withoutTimeline(filter.walFrom())) < 0;
        boolean stored = present != null || expired;
        if (offered != null && !stored && (settled || filter == null)) {
            stored = transfer.copy(
                    offered,
                    FileCheck.segment(
                            name,
                            offered.key().substring(stem.length()),
                            transfer.task().systemId()));
        }
        if (settled && stored) {
            last = name;
        }
        // A segment of an abandoned timeline is no gap.
        if (!settled && !stored && filter != null && !needed.isEmpty() && name.compareTo(needed) > 0) {
            reportLeftOut(transfer, requireNonNull(offered));
        }
    }

    /** Only the first of a pass, and only once what it waits for is no longer just late. */
    private void reportLeftOut(Transfer transfer, StoredFile file) {
        Instant now = transfer.clock().instant();
        if (!gapReported && file.modified().plus(grace).isBefore(now)) {
            transfer.damage().afterGap(file, now);
            gapReported = true;
        }
    }

    /** Whether no segment can lie between the two. A new timeline may begin anywhere in the one before. */
    private static boolean continues(String before, String segment) {
        if (before.isEmpty()) {
            return false;
        }
        long log = Long.parseLong(before, 8, 16, 16);
        long inLog = Long.parseLong(before, 16, 24, 16);
        String next = "%08X%08X".formatted(log, inLog + 1);
        // Whatever the segment size, a log file has a power of two of them.
        boolean nextLog = Long.bitCount(inLog + 1) == 1
                && WalSegment.withoutTimeline(segment).equals("%08X%08X".formatted(log + 1, 0));
        int order = WalSegment.withoutTimeline(segment).compareTo(next);
        return nextLog || order == 0 || (order < 0 && WalPosition.timelineOf(segment) > WalPosition.timelineOf(before));
    }
}
