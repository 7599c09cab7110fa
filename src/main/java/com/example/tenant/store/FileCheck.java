package com.example.tenant.store;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.jspecify.annotations.Nullable;

/** Reads one of Barman's files to its end, in bounded memory. Throws an {@link IOException} that says what is wrong. */
@FunctionalInterface
public interface FileCheck {
    int TAR_BLOCK = 512;

    void read(InputStream stored) throws IOException;

    /** The segment must have its full size, and begin with the header that this system gave it. */
    static FileCheck segment(String name, String suffix, @Nullable String systemId) {
        return decompressed(suffix, in -> {
            ByteBuffer header =
                    ByteBuffer.wrap(in.readNBytes(WalRecords.FIRST_PAGE_HEADER)).order(ByteOrder.LITTLE_ENDIAN);
            if (header.capacity() < WalRecords.FIRST_PAGE_HEADER) {
                throw new EOFException();
            }
            // WAL has the byte order of the server that wrote it.
            if (!WalSegment.isSize(header.getInt(32))) {
                header.order(ByteOrder.BIG_ENDIAN);
            }
            int size = header.getInt(32);
            if (!WalSegment.isSize(size)
                    || WalSegment.parse(name, size)
                            .filter(segment -> segment.number() * size == header.getLong(8))
                            .isEmpty()) {
                throw new IOException("it does not begin with this segment's header");
            }
            long system = header.getLong(24);
            if (systemId != null
                    && !systemId.equals(Long.toUnsignedString(system))
                    && !systemId.equals(Long.toString(system))) {
                throw new IOException("it is of another PostgreSQL system");
            }
            discard(in, size - WalRecords.FIRST_PAGE_HEADER, new byte[1 << 16]);
            if (in.read() >= 0) {
                throw new IOException("it is longer than a segment");
            }
        });
    }

    static FileCheck history(long timeline, String suffix) {
        return decompressed(suffix, in -> {
            String text = new String(in.readNBytes(BarmanFolder.MAX_FILE), StandardCharsets.UTF_8);
            if (in.read() >= 0 || TimelineHistory.parse(timeline, text).isEmpty()) {
                throw new IOException("it is not the history of that timeline");
            }
        });
    }

    /**
     * Each entry must be whole, and the end marker must follow. The library's reader accepts a file without that marker.
     *
     * @param most the most bytes that it may decompress to
     */
    static FileCheck tar(String suffix, long most) {
        return decompressed(suffix, in -> {
            byte[] scratch = new byte[1 << 16];
            byte[] header = new byte[TAR_BLOCK];
            byte[] endMarker = new byte[TAR_BLOCK];
            long total = 0;
            for (int markers = 0; ; ) {
                int length = in.readNBytes(header, 0, TAR_BLOCK);
                if (length < TAR_BLOCK) {
                    if (markers < 2) {
                        throw new EOFException();
                    }
                    return;
                }
                long content = 0;
                if (Arrays.equals(header, endMarker)) {
                    markers++;
                } else if (markers == 0 && TarUtils.verifyCheckSum(header)) {
                    content = (TarUtils.parseOctalOrBinary(header, 124, 12) + TAR_BLOCK - 1) & -TAR_BLOCK;
                } else {
                    throw new IOException("it has no tar header at byte " + total);
                }
                if (content < 0 || content + TAR_BLOCK > most - total) {
                    throw new IOException("it unpacks to more than " + most + " bytes");
                }
                total += TAR_BLOCK + content;
                discard(in, content, scratch);
            }
        });
    }

    private static FileCheck decompressed(String suffix, FileCheck content) {
        return stored -> content.read(Compression.decompressed(suffix, stored));
    }

    /** Not skip, which a decompressor may do in small steps or without its checksum. */
    private static void discard(InputStream in, long count, byte[] scratch) throws IOException {
        for (long left = count; left > 0; ) {
            int read = in.read(scratch, 0, (int) Math.min(left, scratch.length));
            if (read < 0) {
                throw new EOFException();
            }
            left -= read;
        }
    }
}
