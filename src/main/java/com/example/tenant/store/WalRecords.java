package com.example.tenant.store;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads the records of consecutive WAL segments, checking each page's address and each record's checksum as replay does. */
final class WalRecords {
    private static final int PAGE_HEADER = 24;
    static final int FIRST_PAGE_HEADER = 40;
    private static final int RECORD_HEADER = 24;
    private static final int CHECKSUM_AT = 20;
    private static final int ALIGNMENT = 8;

    /** The page begins with the rest of a record. */
    private static final int CONTINUES = 0x1;

    /** A crash cut off the record that should have continued in this page. */
    private static final int OVERWRITES = 0x8;

    private static final int XLOG_MANAGER = 0;
    private static final int XLOG_SWITCH = 0x40;

    /** Longer records are checked, but not passed on. */
    private static final int MAX_BODY = 8 << 20;

    /** Opens the segment that begins at a position. */
    @FunctionalInterface
    interface Segments {
        /** Null where the WAL ends. */
        @Nullable
        InputStream at(long start) throws IOException;
    }

    private final Segments segments;
    private final int segmentSize;
    private DataInputStream in = new DataInputStream(InputStream.nullInputStream());
    private long segmentEnd;
    private ByteBuffer page = ByteBuffer.allocate(0);
    private long pageStart;

    WalRecords(Segments segments, long start, int size) {
        this.segments = segments;
        this.segmentSize = size;
        this.segmentEnd = start;
    }

    /** For one segment. */
    WalRecords(InputStream segment, long start, int size) {
        this(position -> position == start ? segment : null, start, size);
    }

    /** The start of the last complete record. Throws an {@link IOException} on damage. */
    OptionalLong last() throws IOException {
        return read(manager -> false, record -> true);
    }

    /** Passes on the records of the wanted resource managers, until {@code each} returns false. Returns the start of the last record. */
    OptionalLong read(IntPredicate wanted, Predicate<WalRecord> each) throws IOException {
        OptionalLong last = OptionalLong.empty();
        if (!readNextSegment()) {
            return last;
        }
        take(continued(), bytes -> {});
        while (atNextRecord()) {
            long start = pageStart + page.position();
            int length = page.getInt(page.position());
            if (length < RECORD_HEADER) {
                throw damaged("no record begins", start);
            }
            ByteBuffer header = ByteBuffer.allocate(RECORD_HEADER).order(page.order());
            if (!take(RECORD_HEADER, header::put)) {
                continue;
            }
            if (last.isPresent() && header.getLong(8) != last.getAsLong()) {
                throw damaged("the record does not follow the one before it", start);
            }
            int manager = Byte.toUnsignedInt(header.get(17));
            int info = header.get(16) & 0xF0;
            ByteBuffer body = wanted.test(manager) && length <= MAX_BODY
                    ? ByteBuffer.allocate(length - RECORD_HEADER).order(page.order())
                    : null;
            var checksum = new CRC32C();
            if (!take(length - RECORD_HEADER, body == null ? checksum::update : body::put)) {
                continue;
            }
            if (body != null) {
                checksum.update(body.array());
            }
            checksum.update(header.array(), 0, CHECKSUM_AT);
            if ((int) checksum.getValue() != header.getInt(CHECKSUM_AT)) {
                throw damaged("a record has the wrong checksum", start);
            }
            last = OptionalLong.of(start);
            boolean goesOn = body == null
                    || each.test(new WalRecord(Integer.toUnsignedLong(header.getInt(4)), manager, info, body.flip()));
            if (!goesOn || (manager == XLOG_MANAGER && info == XLOG_SWITCH && !readNextSegment())) {
                break;
            }
        }
        return last;
    }

    private boolean atNextRecord() throws IOException {
        page.position((page.position() + ALIGNMENT - 1) & -ALIGNMENT);
        return page.hasRemaining() || readNextPage();
    }

    /** Passes on the next bytes of a record. False if the WAL ends first, or a crash cut it off. */
    private boolean take(int count, Consumer<ByteBuffer> each) throws IOException {
        for (int left = count; left > 0; ) {
            if (!page.hasRemaining()) {
                if (!readNextPage() || (flags() & OVERWRITES) != 0) {
                    return false;
                }
                if (continued() < left) {
                    throw damaged("a record breaks off", pageStart);
                }
            }
            int part = Math.min(left, page.remaining());
            each.accept(page.slice(page.position(), part));
            page.position(page.position() + part);
            left -= part;
        }
        return true;
    }

    private boolean readNextSegment() throws IOException {
        long segmentStart = segmentEnd;
        InputStream next = segments.at(segmentStart);
        if (next == null) {
            return false;
        }
        in = new DataInputStream(next);
        segmentEnd += segmentSize;
        ByteBuffer header = ByteBuffer.allocate(FIRST_PAGE_HEADER).order(ByteOrder.LITTLE_ENDIAN);
        in.readFully(header.array());
        // WAL has the byte order of the server that wrote it.
        if (header.getInt(32) != segmentSize) {
            header.order(ByteOrder.BIG_ENDIAN);
        }
        int pageSize = header.getInt(36);
        if (header.getLong(8) != segmentStart
                || Integer.bitCount(pageSize) != 1
                || pageSize < 1 << 10
                || pageSize > 1 << 16) {
            throw damaged("the page header is wrong", segmentStart);
        }
        pageStart = segmentStart;
        page = ByteBuffer.allocate(pageSize).order(header.order()).put(header);
        in.readFully(page.array(), FIRST_PAGE_HEADER, pageSize - FIRST_PAGE_HEADER);
        return true;
    }

    /** False at the end of the WAL. */
    private boolean readNextPage() throws IOException {
        if (pageStart + page.capacity() == segmentEnd) {
            return readNextSegment();
        }
        pageStart += page.capacity();
        in.readFully(page.array());
        page.position(PAGE_HEADER);
        if (page.getLong(8) != pageStart) {
            throw damaged("the page header is wrong", pageStart);
        }
        return true;
    }

    private int flags() {
        return page.getShort(2);
    }

    /** How many bytes remain of the record that continues from the previous page. */
    private int continued() {
        return (flags() & CONTINUES) == 0 ? 0 : page.getInt(16);
    }

    private static IOException damaged(String what, long position) {
        return new IOException(what + " at " + WalSegment.lsnText(position));
    }
}
