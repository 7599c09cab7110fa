package com.example.tenant.store;

import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/**
 * Reads snappy's framing format. The library's reader allocates whatever a chunk's header says, and spends as long on its
 * checksums as on decompressing.
 */
final class SnappyStream extends InputStream {
    private static final int MAX_CONTENT = 1 << 16;
    private static final int CHECKSUM = 4;
    private static final int CHECKSUM_MASK = 0xa282ead8;
    private static final int COMPRESSED = 0;
    private static final int UNCOMPRESSED = 1;
    private static final int FIRST_SKIPPABLE = 0x80;
    private static final int IDENTIFIER = 0xFF;

    private final DataInputStream in;
    private final ByteBuffer chunk = ByteBuffer.allocate(2 * MAX_CONTENT).order(ByteOrder.LITTLE_ENDIAN);
    private final ByteBuffer content = ByteBuffer.allocate(MAX_CONTENT).limit(0);
    private boolean identified;

    SnappyStream(InputStream in) {
        this.in = new DataInputStream(in);
    }

    /** False at the end. */
    private boolean readChunk() throws IOException {
        int type = in.read();
        if (type < 0) {
            return false;
        }
        int length = in.readUnsignedByte() | (in.readUnsignedByte() << 8) | (in.readUnsignedByte() << 16);
        identified |= type == IDENTIFIER;
        boolean hasContent = type < FIRST_SKIPPABLE;
        if (!identified || length > chunk.capacity() || (hasContent && (type > UNCOMPRESSED || length <= CHECKSUM))) {
            throw new IOException("it is not in the snappy format");
        }
        in.readFully(chunk.array(), 0, length);
        if (hasContent) {
            content.clear();
            if (type == COMPRESSED) {
                content.limit(new SnappyDecompressor()
                        .decompress(chunk.array(), CHECKSUM, length - CHECKSUM, content.array(), 0, MAX_CONTENT));
            } else {
                content.put(chunk.array(), CHECKSUM, length - CHECKSUM).flip();
            }
            var checksum = new CRC32C();
            checksum.update(content.array(), 0, content.limit());
            if (Integer.rotateRight((int) checksum.getValue(), 15) + CHECKSUM_MASK != chunk.getInt(0)) {
                throw new IOException("a chunk has the wrong checksum");
            }
        }
        return true;
    }

    private boolean hasMore() throws IOException {
        while (!content.hasRemaining()) {
            if (!readChunk()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? content.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int count = Math.min(length, content.remaining());
        content.get(into, offset, count);
        return count;
    }
}
