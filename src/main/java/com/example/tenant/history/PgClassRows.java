package com.example.tenant.history;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows pg_class through the WAL, for the names of tables that have been dropped or truncated since. A page's first change after a checkpoint has all its rows. */
final class PgClassRows {
    private static final int MAX_ROWS = 200_000;
    private static final int PAGE_HEADER = 24;
    private static final int ROW_HEADER = 23;
    private static final int ROW_IN_USE = 1;
    private static final int PREFIX_FROM_OLD = 0x20;
    private static final int SUFFIX_FROM_OLD = 0x40;

    private record Place(int database, int page, int item) {}

    private final int kindAt;
    private final Map<Place, ByteBuffer> rows = new HashMap<>();
    private final Map<RecordParts.DataFile, Relation> byFile = new HashMap<>();
    private final Map<List<Integer>, Relation> byOid = new HashMap<>();

    PgClassRows(int major) {
        this.kindAt = major >= 18 ? 119 : 115;
    }

    Optional<Relation> withFile(RecordParts.DataFile file) {
        return Optional.ofNullable(byFile.get(file));
    }

    Optional<Relation> withOid(int database, int oid) {
        return Optional.ofNullable(byOid.get(List.of(database, oid)));
    }

    Optional<Relation> at(RecordParts.Block block, int item) {
        return Optional.ofNullable(rows.get(placeOf(block, item)))
                .map(row -> relation(block.file().database(), row));
    }

    void readImage(RecordParts.Block block) {
        ByteBuffer page = block.page();
        for (int at = PAGE_HEADER; at < page.getChar(12); at += 4) {
            int pointer = page.getInt(at);
            if ((pointer >>> 15 & 3) == ROW_IN_USE) {
                int start = pointer & 0x7FFF;
                int header = Byte.toUnsignedInt(page.get(start + ROW_HEADER - 1));
                put(block, (at - PAGE_HEADER) / 4 + 1, page.slice(start + header, (pointer >>> 17) - header));
            }
        }
    }

    void inserted(RecordParts.Block block, int item) {
        if (block.data().hasRemaining()) {
            put(block, item, columns(block.data()));
        }
    }

    /** On the same page, only the bytes that differ from the old row are logged. */
    void updated(RecordParts.Block block, int oldItem, int newItem, int flags) {
        ByteBuffer data = block.data();
        if (!data.hasRemaining()) {
            return;
        }
        int prefix = (flags & PREFIX_FROM_OLD) == 0 ? 0 : data.getChar();
        int suffix = (flags & SUFFIX_FROM_OLD) == 0 ? 0 : data.getChar();
        ByteBuffer old = rows.getOrDefault(placeOf(block, oldItem), ByteBuffer.allocate(0));
        if (prefix + suffix <= old.limit()) {
            ByteBuffer middle = columns(data);
            put(
                    block,
                    newItem,
                    ByteBuffer.allocate(prefix + middle.limit() + suffix)
                            .put(old.slice(0, prefix))
                            .put(middle)
                            .put(old.slice(old.limit() - suffix, suffix))
                            .flip());
        }
    }

    /** Skips the logged part of a row's header. */
    private static ByteBuffer columns(ByteBuffer data) {
        int header = Byte.toUnsignedInt(RecordParts.take(data, 5).get(4));
        RecordParts.take(data, header - ROW_HEADER);
        return data.slice();
    }

    private void put(RecordParts.Block block, int item, ByteBuffer columns) {
        if (columns.limit() > kindAt && rows.size() < MAX_ROWS && byFile.size() < MAX_ROWS) {
            ByteBuffer row = ByteBuffer.allocate(columns.limit())
                    .order(block.data().order())
                    .put(0, columns, 0, columns.limit());
            rows.put(placeOf(block, item), row);
            Relation relation = relation(block.file().database(), row);
            // The table that a rewrite goes through gets the old file for a moment.
            byFile.merge(relation.file(), relation, (known, next) -> known.isTable() && !next.isTable() ? known : next);
            byOid.put(List.of(relation.database(), relation.oid()), relation);
        }
    }

    private static Place placeOf(RecordParts.Block block, int item) {
        return new Place(block.file().database(), block.number(), item);
    }

    /** The columns up to relkind have fixed places. */
    private Relation relation(int database, ByteBuffer row) {
        String name = StandardCharsets.UTF_8.decode(row.slice(4, 64)).toString().split("\0", 2)[0];
        return new Relation(
                database,
                row.getInt(0),
                name,
                row.getInt(68),
                row.getInt(88),
                row.get(kindAt - 1) == 't' ? 't' : (char) row.get(kindAt));
    }
}
