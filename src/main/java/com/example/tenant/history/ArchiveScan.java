package com.example.tenant.history;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.store.ArchivedWal;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds the commits of a query in one archive. */
final class ArchiveScan {
    /** How long before the wanted time the reading begins. That includes a checkpoint, after which pg_class's pages are logged, and the start of most transactions. */
    static final Duration LEAD = Duration.ofMinutes(10);

    /** Drops and truncations, then the most rows, then the newest. */
    static final Comparator<HistoryQuery.Commit> LEAST_FIRST = Comparator.comparing(
                    (HistoryQuery.Commit commit) -> commit.changes().stream().anyMatch(change -> change.mark() != null))
            .thenComparingLong(commit -> commit.changes().stream()
                    .mapToLong(HistoryQuery.Change::rows)
                    .sum())
            .thenComparing(commit -> Instant.parse(commit.time()));

    private record Candidate(long rows, CommitReader.Committed commit) {
        static final Comparator<Candidate> LEAST_FIRST = Comparator.comparingLong(Candidate::rows)
                .thenComparing(candidate -> candidate.commit().time());
    }

    private final String archive;
    private final boolean running;
    private final HistoryQuery.Spec query;
    private final CommitReader reader;

    /** The largest commits of each file and of each marked table, since the files' names are known only at the end. There is one more than fits an answer. */
    private final Map<Object, PriorityQueue<Candidate>> candidates = new HashMap<>();

    /** {@code running} is whether the catalog is that of this archive's database. */
    ArchiveScan(String archive, boolean running, HistoryQuery.Spec query, Catalog catalog, int major) {
        this.archive = archive;
        this.running = running;
        this.query = query;
        this.reader = new CommitReader(catalog, major);
    }

    /** Returns what could not be read. */
    List<String> read(ArchivedWal wal) {
        Instant since = requireNonNullElse(Times.instant(query.since()), Instant.MIN);
        Instant until = requireNonNullElse(Times.instant(query.until()), Instant.MAX);
        return wal.read(CommitReader::wants, record -> {
            CommitReader.Committed commit = reader.read(record).orElse(null);
            if (commit != null && query.transaction() != null) {
                if (commit.id() == query.transaction()) {
                    keep(commit.id(), 0, commit);
                }
            } else if (commit != null
                    && !commit.time().isBefore(since)
                    && !commit.time().isAfter(until)) {
                commit.changes()
                        .rows
                        .forEach((file, counts) ->
                                keep(file, LongStream.of(counts).sum(), commit));
                commit.changes().marks.keySet().forEach(table -> keep(table, 0, commit));
            }
            // Commits are logged almost in the order of their times.
            return commit == null || !commit.time().minusSeconds(60).isAfter(until);
        });
    }

    private void keep(Object key, long rows, CommitReader.Committed commit) {
        PriorityQueue<Candidate> largest =
                candidates.computeIfAbsent(key, any -> new PriorityQueue<>(Candidate.LEAST_FIRST));
        largest.add(new Candidate(rows, commit));
        if (largest.size() > HistoryQuery.MAX_COMMITS + 1) {
            largest.remove();
        }
    }

    Stream<HistoryQuery.Commit> commits() {
        return candidates.values().stream()
                .flatMap(PriorityQueue::stream)
                .map(Candidate::commit)
                .distinct()
                .map(commit -> new HistoryQuery.Commit(
                        commit.time().toString(), commit.id(), archive, changes(commit.changes())))
                .filter(commit ->
                        query.transaction() != null || !commit.changes().isEmpty());
    }

    private List<HistoryQuery.Change> changes(Transaction transaction) {
        Map<String, long[]> byName = new TreeMap<>();
        transaction.marks.keySet().forEach(table -> byName.put(table, new long[3]));
        transaction.rows.forEach((file, counts) -> reader.nameOf(file, running).ifPresent(table -> {
            long[] sums = byName.computeIfAbsent(table, any -> new long[3]);
            Arrays.setAll(sums, what -> sums[what] + counts[what]);
        }));
        return byName.entrySet().stream()
                .filter(entry -> query.table() == null || ("." + entry.getKey()).endsWith("." + query.table()))
                .map(entry -> new HistoryQuery.Change(
                        entry.getKey(),
                        entry.getValue()[Transaction.INSERTED],
                        entry.getValue()[Transaction.UPDATED],
                        entry.getValue()[Transaction.DELETED],
                        transaction.marks.get(entry.getKey())))
                .filter(change -> change.rows() > 0 || change.mark() != null)
                .sorted(Comparator.comparing((HistoryQuery.Change change) -> change.mark() != null)
                        .thenComparingLong(HistoryQuery.Change::rows)
                        .reversed())
                .limit(HistoryQuery.MAX_TABLES)
                .toList();
    }
}
