package com.example.tenant.history;

import static java.util.Objects.requireNonNullElseGet;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.store.WalRecord;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns WAL records into commits. It knows the heap's and the transaction manager's records of PostgreSQL 13 to 18. */
final class CommitReader {
    private static final int TRANSACTIONS = 1;
    private static final int DATABASES = 4;
    private static final int HEAP_2 = 9;
    private static final int HEAP = 10;

    private static final int OPERATION = 0x70;
    private static final int INSERT = 0x00;
    private static final int DELETE = 0x10;
    private static final int UPDATE = 0x20;
    private static final int TRUNCATE = 0x30;
    private static final int HOT_UPDATE = 0x40;
    private static final int MULTI_INSERT = 0x50;
    private static final int COMMIT = 0x00;
    private static final int ABORT = 0x20;
    private static final int COMMIT_PREPARED = 0x30;

    /** A delete that takes back the insert of an INSERT ON CONFLICT. */
    private static final int SPECULATIVE = 0x08;

    private static final int HAS_PARTS = 0x80;
    private static final int HAS_DATABASE = 0x01;
    private static final int HAS_SUBTRANSACTIONS = 0x02;
    private static final int HAS_FILES = 0x04;
    private static final int HAS_INVALIDATIONS = 0x08;
    private static final int HAS_STATISTICS = 0x100;

    private static final Instant POSTGRES_EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    record Committed(Instant time, long id, Transaction changes) {}

    private final Catalog catalog;
    private final int major;
    private final PgClassRows pgClass;
    private final Map<Long, Transaction> open = new HashMap<>();

    CommitReader(Catalog catalog, int major) {
        this.catalog = catalog;
        this.major = major;
        this.pgClass = new PgClassRows(major);
    }

    /** Manager 0 logs the page images that checksums need. */
    static boolean wants(int manager) {
        return manager <= TRANSACTIONS || manager == DATABASES || manager == HEAP_2 || manager == HEAP;
    }

    /** Returns the commit, if the record is one. */
    Optional<Committed> read(WalRecord record) {
        RecordParts parts = RecordParts.of(record, major);
        parts.blocks().stream()
                .filter(block -> block.image().hasRemaining() && catalog.isPgClass(block.file()) && block.mainFork())
                .forEach(pgClass::readImage);
        int operation = record.info() & OPERATION;
        if (record.manager() == TRANSACTIONS
                && (operation == COMMIT || operation == COMMIT_PREPARED || operation == ABORT)) {
            return Optional.of(ended(record, parts.main())).filter(any -> operation != ABORT);
        }
        if (record.manager() == HEAP) {
            heap(record, parts);
        } else if (record.manager() == HEAP_2 && operation == MULTI_INSERT) {
            count(record, parts, Transaction.INSERTED, parts.main().getChar(2));
        } else if (record.manager() == DATABASES && record.info() == (major >= 15 ? 0x20 : 0x10)) {
            transaction(record).marks.put(catalog.database(parts.main().getInt(0)), HistoryQuery.Mark.DROPPED);
        }
        return Optional.empty();
    }

    private void heap(WalRecord record, RecordParts parts) {
        ByteBuffer main = parts.main();
        int operation = record.info() & OPERATION;
        if (operation == TRUNCATE) {
            int database = main.getInt(0);
            IntStream.range(0, main.getInt(4))
                    .map(index -> main.getInt(12 + 4 * index))
                    .forEach(oid -> transaction(record)
                            .marks
                            .put(
                                    pgClass.withOid(database, oid)
                                            .or(() -> catalog.withOid(database, oid))
                                            .map(catalog::nameOf)
                                            .orElse(unnamed(database, "table", oid)),
                                    HistoryQuery.Mark.TRUNCATED));
        } else if (!parts.blocks().isEmpty()
                && catalog.isPgClass(parts.blocks().get(0).file())) {
            pgClass(record, parts.blocks().get(0), main);
        } else if (operation == INSERT) {
            count(record, parts, Transaction.INSERTED, 1);
        } else if (operation == UPDATE || operation == HOT_UPDATE) {
            count(record, parts, Transaction.UPDATED, 1);
        } else if (operation == DELETE) {
            boolean takesBack = (main.get(7) & SPECULATIVE) != 0;
            count(record, parts, takesBack ? Transaction.INSERTED : Transaction.DELETED, takesBack ? -1 : 1);
        }
    }

    private void pgClass(WalRecord record, RecordParts.Block block, ByteBuffer main) {
        switch (record.info() & OPERATION) {
            case INSERT -> pgClass.inserted(block, main.getChar(0));
            case UPDATE, HOT_UPDATE -> pgClass.updated(block, main.getChar(4), main.getChar(12), main.get(7));
            case DELETE -> {
                Optional<Relation> dropped = pgClass.at(block, main.getChar(4));
                if (dropped.map(relation -> relation.isTable() || relation.kind() == 'p')
                        .orElse(true)) {
                    transaction(record)
                            .marks
                            .put(
                                    dropped.map(catalog::nameOf)
                                            .orElse(catalog.database(
                                                            block.file().database()) + ".(a table, index or view)"),
                                    HistoryQuery.Mark.DROPPED);
                }
            }
            default -> {}
        }
    }

    private void count(WalRecord record, RecordParts parts, int what, int rows) {
        RecordParts.DataFile file = parts.blocks().get(0).file();
        if (Relation.isOfUser(file.node())) {
            transaction(record).count(file, what, rows);
        }
    }

    private Transaction transaction(WalRecord record) {
        return open.computeIfAbsent(record.transaction(), id -> new Transaction());
    }

    /** A subtransaction that was rolled back is not among those that a commit lists. */
    private Committed ended(WalRecord record, ByteBuffer main) {
        Instant time = POSTGRES_EPOCH.plus(main.getLong(), ChronoUnit.MICROS);
        int parts = (record.info() & HAS_PARTS) == 0 ? 0 : main.getInt();
        RecordParts.take(main, (parts & HAS_DATABASE) == 0 ? 0 : 8);
        ByteBuffer subtransactions = list(main, parts & HAS_SUBTRANSACTIONS, 4);
        long id = record.transaction();
        if ((record.info() & OPERATION) == COMMIT_PREPARED) {
            list(main, parts & HAS_FILES, 12);
            list(main, parts & HAS_STATISTICS, major >= 18 ? 16 : 12);
            list(main, parts & HAS_INVALIDATIONS, 16);
            id = Integer.toUnsignedLong(main.getInt());
        }
        Transaction whole = requireNonNullElseGet(open.remove(id), Transaction::new);
        while (subtransactions.hasRemaining()) {
            Stream.ofNullable(open.remove(Integer.toUnsignedLong(subtransactions.getInt())))
                    .forEach(whole::add);
        }
        return new Committed(time, id, whole);
    }

    private static ByteBuffer list(ByteBuffer main, int present, int itemSize) {
        return RecordParts.take(main, present == 0 ? 0 : main.getInt() * itemSize);
    }

    /** Empty for what is no table. Ask once all is read: a file's name may come only with its table's drop. */
    Optional<String> nameOf(RecordParts.DataFile file, boolean ofRunningDatabase) {
        Optional<Relation> relation = ofRunningDatabase
                ? catalog.withFile(file).or(() -> pgClass.withFile(file))
                : pgClass.withFile(file).or(() -> catalog.withFile(file));
        return relation.isEmpty()
                ? Optional.of(unnamed(file.database(), "file", file.node()))
                : relation.filter(Relation::isTable).map(catalog::nameOf);
    }

    private String unnamed(int database, String what, int number) {
        return catalog.database(database) + ".(" + what + " " + Integer.toUnsignedString(number) + ")";
    }
}
