package com.example.tenant.history;

import com.example.tenant.api.HistoryQuery;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** What one transaction, or one of its subtransactions, has changed. */
final class Transaction {
    static final int INSERTED = 0;
    static final int UPDATED = 1;
    static final int DELETED = 2;

    /** The three counts, by file. */
    final Map<RecordParts.DataFile, long[]> rows = new HashMap<>();

    /** By the table's name. */
    final Map<String, HistoryQuery.Mark> marks = new HashMap<>();

    void count(RecordParts.DataFile file, int what, long number) {
        rows.computeIfAbsent(file, key -> new long[3])[what] += number;
    }

    void add(Transaction part) {
        part.rows.forEach(
                (file, counts) -> IntStream.range(0, counts.length).forEach(what -> count(file, what, counts[what])));
        marks.putAll(part.marks);
    }
}
