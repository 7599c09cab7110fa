package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.store.Bucket;
import com.example.tenant.store.StoreFault;
import com.example.tenant.store.StoredFile;
import com.example.tenant.store.StoredVersion;
import com.example.tenant.store.Upload;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** A store in memory, with helpers that lay out the folder "db" as Barman does. */
public final class MemoryBucket implements Bucket {
    public static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    public record File(byte[] content, long size, Instant modified) {}

    public final NavigableMap<String, File> files = new TreeMap<>();
    public int segmentSize = 16 << 20;
    public int listings;

    /** Whether it lists all versions, whichever folder is asked for. */
    public boolean ignoresPrefixes;

    /** Keys that the store refuses to delete. */
    public final Set<String> locked = new HashSet<>();

    /** Keys that it lists as deleted and still keeps. */
    public final Set<String> softDeleted = new HashSet<>();

    /** Keys that it lists as in cold storage. */
    public final Set<String> cold = new HashSet<>();

    public String segmentName(long timeline, long number) {
        long perLog = 0x1_0000_0000L / segmentSize;
        return "%08X%08X%08X".formatted(timeline, number / perLog, number % perLog);
    }

    public String lsn(long number, int offset) {
        long position = number * segmentSize + offset;
        return "%X/%X".formatted(position >>> 32, position & 0xFFFF_FFFFL);
    }

    /** Segment n is stored n minutes after the start. Returns its key. */
    public String segment(long timeline, long number, String suffix) {
        String name = segmentName(timeline, number);
        String key = "db/wals/" + name.substring(0, 16) + "/" + name + suffix;
        files.put(key, new File(new byte[0], suffix.isEmpty() ? segmentSize : 9000, minute(number)));
        return key;
    }

    public MemoryBucket segments(long timeline, long first, long last) {
        LongStream.rangeClosed(first, last).forEach(number -> segment(timeline, number, ".gz"));
        return this;
    }

    public static Instant minute(long number) {
        return START.plusSeconds(number * 60);
    }

    /** A backup that ends as its last segment is stored. Returns its ID. */
    public String base(long timeline, long first, long last) {
        String id = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss")
                .format(minute(first).atOffset(ZoneOffset.UTC));
        put("db/base/" + id + "/data.tar.gz", "rows");
        put("db/base/" + id + "/backup.info", """
                backup_label='START WAL LOCATION: 0/2000028\\nLABEL: a=b\\n'
                begin_wal=%s
                end_time=%s
                end_wal=%s
                end_xlog=%s
                status=DONE
                systemid=7400000000000000001
                tablespaces=None
                version=170004
                xlog_segment_size=%d
                """.formatted(
                        segmentName(timeline, first),
                        minute(last).toString().replace('T', ' ').replace("Z", "+00:00"),
                        segmentName(timeline, last),
                        lsn(last, 256),
                        segmentSize));
        return id;
    }

    public void put(String key, String text) {
        write(key, text.getBytes(StandardCharsets.UTF_8));
    }

    public String text(String key) {
        return new String(files.get(key).content(), StandardCharsets.UTF_8);
    }

    public void edit(String key, UnaryOperator<String> change) {
        put(key, change.apply(text(key)));
    }

    public void remove(String part) {
        assertThat(files.keySet().removeIf(key -> key.contains(part))).as(part).isTrue();
    }

    @Override
    public void listAfter(String prefix, String after, Predicate<StoredFile> each) {
        listings++;
        for (var file : new TreeMap<>(files.tailMap(after, false)).entrySet()) {
            String key = file.getKey();
            if (key.startsWith(prefix)
                    && !each.test(new StoredFile(
                            key, file.getValue().size(), file.getValue().modified(), cold.contains(key)))) {
                return;
            }
        }
    }

    @Override
    public void folders(String folder, Consumer<String> each) {
        files.keySet().stream()
                .filter(key -> key.startsWith(folder) && key.indexOf('/', folder.length()) > 0)
                .map(key -> key.substring(folder.length(), key.indexOf('/', folder.length())))
                .distinct()
                .forEach(each);
    }

    @Override
    public Optional<InputStream> open(String key, long offset) {
        if (cold.contains(key)) {
            throw new StoreFault(StoreFault.Kind.COLD, "HTTP 403");
        }
        return Optional.ofNullable(files.get(key))
                .map(file -> new ByteArrayInputStream(file.content(), (int) offset, file.content().length));
    }

    @Override
    public Upload create(String key) {
        var content = new ByteArrayOutputStream();
        return new Upload() {
            @Override
            public void part(byte[] bytes, int length) {
                content.write(bytes, 0, length);
            }

            @Override
            public void finish(byte[] bytes, int length) {
                part(bytes, length);
                if (files.containsKey(key)) {
                    throw new StoreFault(StoreFault.Kind.EXISTS, "HTTP 412");
                }
                write(key, content.toByteArray());
            }
        };
    }

    @Override
    public void write(String key, byte[] content) {
        files.put(key, new File(content, content.length, START));
    }

    @Override
    public void versions(String folder, Predicate<StoredVersion> each) {
        for (var file : files.entrySet()) {
            if ((ignoresPrefixes || file.getKey().startsWith(folder))
                    && !each.test(new StoredVersion(
                            file.getKey(),
                            null,
                            file.getValue().size(),
                            file.getValue().modified(),
                            softDeleted.contains(file.getKey())))) {
                return;
            }
        }
    }

    @Override
    public void delete(StoredVersion version) {
        if (locked.contains(version.key())) {
            throw new StoreFault(StoreFault.Kind.DENIED, "HTTP 403");
        }
        files.remove(version.key());
    }
}
