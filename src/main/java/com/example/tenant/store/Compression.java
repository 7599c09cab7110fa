package com.example.tenant.store;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.tukaani.xz.XZInputStream;

/** Barman's compression formats, which are told apart by a file's suffix. */
final class Compression {
    /** A regex group that matches one suffix or none. */
    static final String SUFFIX = "(\\.gz|\\.bz2|\\.xz|\\.snappy|\\.zst|\\.lz4|)";

    /** An xz header can ask for any amount of memory. Barman's default level needs 9 MiB, and its highest 65 MiB. */
    private static final int XZ_MEMORY_KIB = 20 << 10;

    private static final int BUFFER = 64 << 10;

    private Compression() {}

    static InputStream decompressed(String suffix, InputStream in) throws IOException {
        return switch (suffix) {
            case ".gz" -> new GZIPInputStream(in, BUFFER);
            case ".bz2" ->
                new BZip2CompressorInputStream(new BufferedInputStream(in, BUFFER), /* decompressConcatenated= */ true);
            case ".xz" -> new XZInputStream(new BufferedInputStream(in, BUFFER), XZ_MEMORY_KIB);
            case ".snappy" -> new SnappyStream(in);
            case ".zst" -> new ZstdInputStream(new ZstdWindowLimit(in));
            case ".lz4" ->
                new FramedLZ4CompressorInputStream(
                        new BufferedInputStream(in, BUFFER), /* decompressConcatenated= */ true);
            default -> in;
        };
    }
}
