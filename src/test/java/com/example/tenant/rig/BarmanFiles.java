package com.example.tenant.rig;

import com.example.tenant.store.Bucket;
import com.example.tenant.store.WalSegment;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Writes files that pass a copy's check into the folder "db" of any store. Segments have 1 MiB. */
public record BarmanFiles(Bucket bucket) {
    public static final String SYSTEM = "7400000000000000001";
    public static final int SEGMENT_SIZE = 1 << 20;

    public static byte[] segmentBytes(long number, int size, long system) {
        return ByteBuffer.allocate(size)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(8, number * size)
                .putLong(24, system)
                .putInt(32, size)
                .putInt(36, 8192)
                .array();
    }

    public static byte[] segmentBytes(long number) {
        return segmentBytes(number, SEGMENT_SIZE, Long.parseLong(SYSTEM));
    }

    public static byte[] gzip(byte[] content) {
        var bytes = new ByteArrayOutputStream();
        Unchecked.run(() -> {
            try (var out = new GZIPOutputStream(bytes)) {
                out.write(content);
            }
        });
        return bytes.toByteArray();
    }

    /** Of one file with that many random bytes. */
    public static byte[] tar(int size) {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        var bytes = new ByteArrayOutputStream();
        Unchecked.run(() -> {
            try (var out = new TarArchiveOutputStream(bytes)) {
                var entry = new TarArchiveEntry("base/1/1259");
                entry.setSize(size);
                out.putArchiveEntry(entry);
                out.write(content);
                out.closeArchiveEntry();
            }
        });
        return bytes.toByteArray();
    }

    /** Without a suffix. */
    public static String key(long timeline, long number) {
        String name = new WalSegment(timeline, number).name(SEGMENT_SIZE);
        return "db/wals/" + name.substring(0, 16) + "/" + name;
    }

    public BarmanFiles segments(long timeline, long first, long last) {
        LongStream.rangeClosed(first, last)
                .forEach(number -> bucket.write(key(timeline, number) + ".gz", gzip(segmentBytes(number))));
        return this;
    }

    /** A backup that needs that one segment, which is not written. Returns its ID. */
    public String base(long timeline, long segment, byte[] tarGz) {
        var layout = new MemoryBucket();
        layout.segmentSize = SEGMENT_SIZE;
        String id = layout.base(timeline, segment, segment);
        String info = "db/base/" + id + "/backup.info";
        bucket.write("db/base/" + id + "/data.tar.gz", tarGz);
        bucket.write(info, layout.files.get(info).content());
        return id;
    }

    public String base(long timeline, long segment) {
        return base(timeline, segment, gzip(tar(100)));
    }

    /** By key, the hash of each file's content. */
    public Map<String, Integer> contents() {
        Map<String, Integer> files = new TreeMap<>();
        bucket.list(
                "db/",
                file -> files.put(
                        file.key(),
                        Arrays.hashCode(
                                bucket.read(file.key(), Integer.MAX_VALUE).orElseThrow())));
        return files;
    }
}
