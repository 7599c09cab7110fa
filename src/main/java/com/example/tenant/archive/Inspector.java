package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.Keep;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.TimelineHistory;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a folder's listing what can be restored from it, and what is missing. */
public final class Inspector {
    /** Limits the base backups, ranges and problems that are listed, so that the status stays small. */
    public static final int MAX_LISTED = 32;

    private final FolderListing folder;
    private final ExpectedContents expected;
    private final List<StartingPoint> bases;
    private final Duration grace;
    private final Instant now;

    /** The newest segment that is known to have been archived, along with all segments before it. */
    private final @Nullable WalSegment knownArchived;

    private final Set<String> problems = new LinkedHashSet<>();
    private final NavigableSet<WalSegment> late = new TreeSet<>();
    private final NavigableSet<WalSegment> reached = new TreeSet<>();

    /**
     * The result of checking one base backup and its WAL.
     *
     * @param until null if it cannot be restored at all
     * @param last the last segment that its replay reads
     * @param stop the segment at which its replay stops; all base backups of one range share it
     * @param lost whether the problem is permanent, and not just a late segment
     */
    private record CheckedBackup(
            StartingPoint base,
            @Nullable Instant until,
            @Nullable WalSegment last,
            @Nullable WalSegment stop,
            @Nullable String problem,
            boolean lost) {}

    private Inspector(
            FolderListing folder, ExpectedContents expected, @Nullable String lastWal, Duration grace, Instant now) {
        this.folder = folder;
        this.expected = expected;
        this.bases = StartingPoint.all(folder, expected);
        this.grace = grace;
        this.now = now;
        WalSegment.parse(lastWal, folder.segmentSize()).ifPresent(reached::add);
        NavigableSet<WalSegment> archived = new TreeSet<>(reached);
        WalSegment.parse(expected.lastWal(), folder.segmentSize()).ifPresent(archived::add);
        // A backup on the primary ends only once its WAL is archived.
        bases.stream()
                .filter(base -> base.id().equals(expected.backupId()))
                .flatMap(base -> Stream.ofNullable(base.end()))
                .forEach(archived::add);
        this.knownArchived = archived.isEmpty() ? null : archived.last();
    }

    /**
     * Inspects one listing.
     *
     * @param lastWal the end of unbroken WAL as an earlier inspection saw it
     * @param grace how long a segment may be missing after later ones have arrived, before it is treated as lost
     */
    public static Inspection.Contents inspect(
            FolderListing folder, ExpectedContents expected, @Nullable String lastWal, Duration grace, Instant now) {
        return new Inspector(folder, expected, lastWal, grace, now).contents();
    }

    private Inspection.Contents contents() {
        List<CheckedBackup> judged = bases.stream().map(this::judge).toList();
        CheckedBackup newest = judged.stream()
                .filter(one -> expected.backupId() == null || one.base().id().equals(expected.backupId()))
                .reduce((older, newer) -> newer)
                .orElse(null);
        boolean vanished = newest == null && (expected.backupId() != null || knownArchived != null);
        if (vanished) {
            problems.add(
                    expected.backupId() == null
                            ? "no base backup is left"
                            : "the base backup " + expected.backupId() + " is not in the store");
        } else if (newest != null && newest.lost() && problems.isEmpty()) {
            problems.add(about(newest.base(), requireNonNull(newest.problem())));
        }
        List<String> newestFirst = new ArrayList<>(problems);
        Collections.reverse(newestFirst);
        int size = folder.segmentSize();
        return new Inspection.Contents(
                now.toString(),
                ranges(judged),
                IntStream.range(0, judged.size())
                        .filter(index -> index >= judged.size() - MAX_LISTED
                                || judged.get(index).equals(newest))
                        .mapToObj(index -> entry(judged.get(index)))
                        .toList(),
                folder.bytes(),
                newestFirst.stream().limit(MAX_LISTED).toList(),
                vanished || (newest != null && newest.lost()),
                reached.isEmpty() ? null : reached.last().name(size),
                late.isEmpty() ? null : late.first().name(size),
                Optionals.nullIfEmpty(kept(judged)));
    }

    /** Whether only its keep mark holds the backup, so that retention may have deleted the WAL after it. */
    private boolean isKept(StartingPoint base) {
        return base.standalone()
                && DurationFormat.BARMAN
                        .parse(expected.retentionPolicy())
                        .map(window -> requireNonNull(base.endedAt()).isBefore(now.minus(window)))
                        .orElse(true);
    }

    private List<Inspection.KeptBackup> kept(List<CheckedBackup> judged) {
        List<Inspection.KeptBackup> kept = judged.stream()
                .filter(one -> one.until() != null && isKept(one.base()))
                .map(one -> new Inspection.KeptBackup(
                        one.base().id(),
                        Times.stamp(Times.roundedUp(requireNonNull(one.base().endedAt())))))
                .toList();
        return kept.subList(Math.max(0, kept.size() - Keep.MAX_TOTAL), kept.size());
    }

    /** The base backups that can start a server: all their files are there, and the WAL up to their end. */
    public static Set<String> startingBackups(FolderListing folder, @Nullable String systemId) {
        return StartingPoint.all(folder, ExpectedContents.NOTHING.withSystemId(systemId)).stream()
                .filter(base -> base.begin() != null
                        && base.end() != null
                        && folder.wal().hasAll(base.begin(), base.end()))
                .map(StartingPoint::id)
                .collect(Collectors.toSet());
    }

    private CheckedBackup judge(StartingPoint base) {
        WalSegment begin = base.begin();
        if (begin == null) {
            // Cold storage, from a bucket's lifecycle rule, is not damage while a newer backup is usable.
            if (!StartingPoint.COLD.equals(base.flaw())) {
                problems.add(about(base, requireNonNull(base.flaw())));
            }
            return new CheckedBackup(base, null, null, null, base.flaw(), true);
        }
        long timeline = WalReplay.newestTimeline(folder, begin.timeline());
        FolderListing.History history = folder.histories().get(timeline);
        if (history != null && history.content() == null) {
            String problem = "the history file " + TimelineHistory.fileName(timeline) + " cannot be understood";
            problems.add(problem);
            return new CheckedBackup(base, null, null, null, problem, true);
        }
        List<TimelineHistory.Fork> ancestors =
                history == null ? List.of() : requireNonNull(history.content()).ancestors();
        long endsOn = requireNonNullElse(base.end(), begin).timeline();
        if (timeline > endsOn
                && ancestors.stream().noneMatch(fork -> fork.timeline() == endsOn && forksAfter(fork, base, begin))) {
            // The backup is on a timeline that a failover abandoned. That is not damage while a newer backup is valid.
            return new CheckedBackup(
                    base, null, null, null, "timeline " + timeline + " does not descend from it", true);
        }
        return judge(base, WalReplay.of(folder, begin, timeline, ancestors));
    }

    private boolean forksAfter(TimelineHistory.Fork fork, StartingPoint base, WalSegment begin) {
        return Long.compareUnsigned(fork.lsn(), base.endLsn()) >= 0
                && fork.segment(folder.segmentSize()) >= begin.number();
    }

    private CheckedBackup judge(StartingPoint base, WalReplay replay) {
        Instant endedAt = requireNonNull(base.endedAt());
        boolean starts = base.end() == null
                || (replay.last() != null
                        && replay.last().number() >= base.end().number());
        List<WalReplay.Gap> gaps = new ArrayList<>(replay.gaps());
        boolean moreWasArchived =
                isKnownArchived(replay.next()) && requireNonNull(knownArchived).timeline() == replay.timeline();
        if (gaps.isEmpty() && (!starts || moreWasArchived)) {
            // No later segment reveals this gap, but more WAL is known to have been written.
            WalSegment lastMissing = moreWasArchived ? requireNonNull(knownArchived) : replay.next();
            gaps.add(new WalReplay.Gap(replay.next(), lastMissing, endedAt));
        }
        // Retention deletes the WAL after a standalone backup. A gap that matters also shows for a later backup.
        gaps.stream()
                .filter(gap -> isLost(gap) && !(isKept(base) && starts))
                .map(this::describe)
                .forEach(problems::add);
        gaps.stream().filter(gap -> !isLost(gap)).map(WalReplay.Gap::first).forEach(late::add);
        String strayTimeline = missingHistory(replay.timeline());
        Stream.ofNullable(strayTimeline).forEach(problems::add);
        Stream.ofNullable(replay.last()).filter(last -> starts).forEach(reached::add);
        Instant lastStored = requireNonNullElse(replay.lastStored(), endedAt);
        Instant until = starts ? Collections.max(List.of(Times.roundedUp(endedAt), lastStored)) : null;
        String problem = gaps.isEmpty() ? strayTimeline : describe(gaps.get(0));
        boolean lost = strayTimeline != null || gaps.stream().anyMatch(this::isLost);
        return new CheckedBackup(base, until, replay.last(), replay.next(), problem, lost);
    }

    /** A history file is archived before any segment of its timeline, so it is never late. */
    private @Nullable String missingHistory(long reachable) {
        boolean later = folder.wal().newestTimeline() > reachable
                || folder.histories().higherKey(reachable) != null
                || (knownArchived != null && knownArchived.timeline() > reachable);
        return later ? "the history file " + TimelineHistory.fileName(reachable + 1) + " is missing" : null;
    }

    private boolean isKnownArchived(WalSegment segment) {
        return knownArchived != null && segment.compareTo(knownArchived) <= 0;
    }

    /** An ended timeline gets no more segments. abs() keeps a far-future time from making a segment late for ever. */
    private boolean isLost(WalReplay.Gap gap) {
        return isKnownArchived(gap.first())
                || folder.histories().higherKey(gap.first().timeline()) != null
                || Duration.between(gap.since(), now).abs().compareTo(grace) >= 0;
    }

    private String describe(WalReplay.Gap gap) {
        String first = gap.first().name(folder.segmentSize());
        if (!isLost(gap)) {
            return "the WAL segment " + first + " has not arrived yet";
        }
        return gap.first().equals(gap.last())
                ? "the WAL segment " + first + " is missing"
                : "the WAL segments " + first + " to " + gap.last().name(folder.segmentSize()) + " are missing";
    }

    private static String about(StartingPoint base, String problem) {
        return "the base backup " + base.id() + " cannot be restored: " + problem;
    }

    private List<Inspection.Range> ranges(List<CheckedBackup> judged) {
        Map<WalSegment, List<CheckedBackup>> byStop = judged.stream()
                // A kept backup without the WAL after it is one point in time, and is listed as such.
                .filter(one -> one.until() != null
                        && !(isKept(one.base())
                                && one.problem() != null
                                && Objects.equals(one.last(), one.base().end())))
                .collect(Collectors.groupingBy(one -> requireNonNull(one.stop()), TreeMap::new, Collectors.toList()));
        int tooOld = Math.max(0, byStop.size() - MAX_LISTED);
        return byStop.values().stream().skip(tooOld).map(this::range).toList();
    }

    /** The range of the base backups whose replay stops at the same segment. They are given oldest first. */
    private Inspection.Range range(List<CheckedBackup> alike) {
        StartingPoint first = alike.get(0).base();
        WalSegment last = alike.stream()
                .flatMap(one -> Stream.ofNullable(one.last()))
                .findFirst()
                .orElse(null);
        return new Inspection.Range(
                String.valueOf(first.endedAt()),
                Times.stamp(Collections.max(
                        alike.stream().map(one -> requireNonNull(one.until())).toList())),
                first.id(),
                alike.stream().anyMatch(one -> one.problem() == null),
                last == null ? null : last.name(folder.segmentSize()),
                null,
                null,
                (last != null && folder.histories().containsKey(last.timeline())) ? Boolean.TRUE : null);
    }

    private static Inspection.BaseBackup entry(CheckedBackup one) {
        StartingPoint base = one.base();
        String endedAt = Objects.toString(base.endedAt(), null);
        String until = one.until() == null ? null : Times.stamp(one.until());
        return new Inspection.BaseBackup(base.id(), endedAt, until, base.bytes(), one.problem());
    }
}
