package com.example.tenant.history;

import com.example.tenant.store.WalRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The pages that a WAL record changes, and its main data. The layout is that of PostgreSQL's xlogrecord.h. */
record RecordParts(List<Block> blocks, ByteBuffer main) {
    private static final int LAST_BLOCK_ID = 32;
    private static final int TOP_TRANSACTION = 252;
    private static final int ORIGIN = 253;
    private static final int LONG_DATA = 254;
    private static final int FORK = 0x0F;
    private static final int HAS_IMAGE = 0x10;
    private static final int SAME_FILE = 0x80;
    private static final int IMAGE_HAS_HOLE = 0x01;
    private static final int PAGE_SIZE = 8192;

    /** A table's or an index's file. */
    record DataFile(int database, int node) {}

    /** {@code image} is the page after the change, without the hole at {@code holeAt}. It is empty if there is none, or it is compressed. */
    record Block(DataFile file, boolean mainFork, int number, ByteBuffer data, ByteBuffer image, int holeAt) {
        ByteBuffer page() {
            ByteBuffer page = ByteBuffer.allocate(PAGE_SIZE).order(image.order());
            int afterHole = image.limit() - holeAt;
            return page.put(0, image, 0, holeAt).put(PAGE_SIZE - afterHole, image, holeAt, afterHole);
        }
    }

    private record Header(
            DataFile file,
            boolean mainFork,
            int number,
            int dataLength,
            int imageLength,
            int holeAt,
            boolean compressed) {}

    static RecordParts of(WalRecord record, int major) {
        ByteBuffer body = record.body();
        List<Header> headers = new ArrayList<>();
        int payload = 0;
        while (body.remaining() > payload) {
            int id = Byte.toUnsignedInt(body.get());
            if (id <= LAST_BLOCK_ID) {
                Header header = header(body, headers, major);
                headers.add(header);
                payload += header.dataLength() + header.imageLength();
            } else if (id == TOP_TRANSACTION || id == ORIGIN) {
                take(body, id == ORIGIN ? 2 : 4);
            } else {
                // The main data's length ends the headers.
                take(body, id == LONG_DATA ? 4 : 1);
                break;
            }
        }
        List<Block> blocks = new ArrayList<>();
        for (Header header : headers) {
            ByteBuffer image = take(body, header.imageLength());
            blocks.add(new Block(
                    header.file(),
                    header.mainFork(),
                    header.number(),
                    take(body, header.dataLength()),
                    header.compressed() ? image.limit(0) : image,
                    header.holeAt()));
        }
        return new RecordParts(blocks, take(body, body.remaining()));
    }

    private static Header header(ByteBuffer body, List<Header> earlier, int major) {
        int flags = body.get();
        int dataLength = body.getChar();
        int imageLength = 0;
        int holeAt = 0;
        boolean compressed = false;
        if ((flags & HAS_IMAGE) != 0) {
            imageLength = body.getChar();
            holeAt = body.getChar();
            int imageFlags = body.get();
            compressed = (imageFlags & (major >= 15 ? 0x1C : 0x02)) != 0;
            take(body, compressed && (imageFlags & IMAGE_HAS_HOLE) != 0 ? 2 : 0);
        }
        // A file is named by its tablespace too, but its number is unique in its database.
        DataFile file = (flags & SAME_FILE) != 0
                ? earlier.get(earlier.size() - 1).file()
                : new DataFile(take(body, 8).getInt(4), body.getInt());
        return new Header(file, (flags & FORK) == 0, body.getInt(), dataLength, imageLength, holeAt, compressed);
    }

    /** The next bytes, which the buffer then skips. */
    static ByteBuffer take(ByteBuffer from, int length) {
        ByteBuffer part = from.slice(from.position(), length).order(from.order());
        from.position(from.position() + length);
        return part;
    }
}
