package com.example.tenant.store;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * Passes a zstd stream on, and refuses a frame that asks for much memory. The library's reader allocates whatever a header
 * says, so a planted file of a few bytes could end the process.
 */
final class ZstdWindowLimit extends InputStream {
    private static final long MAGIC = 0xFD2FB528L;

    /** Barman's default level has a window of 2 MiB, and level 19 one of 8 MiB. */
    private static final int MAX_WINDOW = 8 << 20;

    private static final int MAX_BLOCK = 128 << 10;
    private static final int RUN_OF_ONE_BYTE = 1;

    private final DataInputStream in;
    private final ByteBuffer header = ByteBuffer.allocate(32).limit(0);
    private boolean inFrame;
    private int checksum;

    /** The bytes up to the next header. */
    private long body;

    ZstdWindowLimit(InputStream in) {
        this.in = new DataInputStream(in);
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!header.hasRemaining() && body == 0) {
            int first = in.read();
            if (first < 0) {
                return -1;
            }
            header.clear().put((byte) first);
            if (inFrame) {
                readBlockHeader(first);
            } else {
                readFrameHeader(first);
            }
            header.flip();
        }
        if (header.hasRemaining()) {
            int count = Math.min(length, header.remaining());
            header.get(into, offset, count);
            return count;
        }
        int count = in.read(into, offset, (int) Math.min(length, body));
        if (count < 0) {
            throw new EOFException();
        }
        body -= count;
        return count;
    }

    /** The next bytes of the header, as a little-endian number. */
    private long next(int bytes) throws IOException {
        long value = 0;
        for (int i = 0; i < bytes; i++) {
            int read = in.readUnsignedByte();
            header.put((byte) read);
            value |= (long) read << (8 * i);
        }
        return value;
    }

    private void readFrameHeader(int first) throws IOException {
        if ((first | (next(3) << 8)) != MAGIC) {
            throw new IOException("it is not in the zstd format");
        }
        int flags = (int) next(1);
        boolean contentIsWindow = (flags & 0x20) != 0;
        checksum = (flags & 0x04) != 0 ? 4 : 0;
        long descriptor = contentIsWindow ? 0 : next(1);
        // The dictionary's ID.
        next((1 << (flags & 3)) / 2);
        long content = next((flags >> 6) == 0 && !contentIsWindow ? 0 : 1 << (flags >> 6));
        requireAtMost(MAX_WINDOW, contentIsWindow ? content : (8 + (descriptor & 7)) << (7 + (descriptor >> 3)));
        inFrame = true;
    }

    private void readBlockHeader(int first) throws IOException {
        long block = first | (next(2) << 8);
        requireAtMost(MAX_BLOCK, block >> 3);
        inFrame = (block & 1) == 0;
        body = (((block >> 1) & 3) == RUN_OF_ONE_BYTE ? 1 : block >> 3) + (inFrame ? 0 : checksum);
    }

    private static void requireAtMost(long most, long bytes) throws IOException {
        if (Long.compareUnsigned(bytes, most) > 0) {
            throw new IOException("it needs too much memory to decompress");
        }
    }
}
