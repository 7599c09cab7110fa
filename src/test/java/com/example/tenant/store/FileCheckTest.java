package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.BarmanFiles;
import com.example.tenant.rig.MemoryBucket;
import io.airlift.compress.snappy.SnappyFramedOutputStream;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class FileCheckTest {
    private static final String SEGMENT = "000000010000000000000005";

    private static Optional<String> flawOf(byte[] stored, FileCheck check) {
        var source = new MemoryBucket();
        var target = new MemoryBucket();
        source.write("db/file", stored);
        Optional<String> flaw = CheckedCopy.copy(
                new BarmanFolder(source, "db"),
                new BarmanFolder(target, "db"),
                new StoredFile("file", stored.length, Instant.EPOCH, false),
                check);
        assertThat(target.read("db/file", Integer.MAX_VALUE)
                        .filter(copy -> Arrays.equals(copy, stored))
                        .isPresent())
                .isEqualTo(flaw.isEmpty());
        assertThat(target.files).hasSize(flaw.isEmpty() ? 1 : 0);
        return flaw;
    }

    private static byte[] compressed(String suffix, byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = switch (suffix) {
            case ".gz" -> new GZIPOutputStream(bytes);
            case ".bz2" -> new BZip2CompressorOutputStream(bytes);
            case ".xz" -> new XZOutputStream(bytes, new LZMA2Options(1));
            case ".snappy" -> new SnappyFramedOutputStream(bytes);
            case ".zst" -> new ZstdOutputStream(bytes);
            case ".lz4" -> new FramedLZ4CompressorOutputStream(bytes);
            default -> bytes;
        }) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".gz", ".bz2", ".xz", ".snappy", ".zst", ".lz4"})
    void aFileMustDecompressToItsEnd(String suffix) throws IOException {
        byte[] whole = compressed(suffix, BarmanFiles.tar(3000));
        FileCheck check = FileCheck.tar(suffix, 1 << 20);

        assertThat(flawOf(whole, check)).isEmpty();
        for (int missing : List.of(1, 4, 600, whole.length - 1, whole.length)) {
            assertThat(flawOf(Arrays.copyOf(whole, whole.length - missing), check))
                    .as("%d bytes short", missing)
                    .isPresent();
        }
    }

    @Test
    void aTarOfSeveralPartsNeedsItsEndMarkerAndSoundHeaders() {
        byte[] tar = BarmanFiles.tar(11 << 20);
        FileCheck check = FileCheck.tar("", 1L << 30);

        assertThat(flawOf(tar, check)).isEmpty();
        assertThat(flawOf(Arrays.copyOf(tar, tar.length - 1024), check)).contains("is corrupt: it is cut short");
        assertThat(flawOf(tar, FileCheck.tar("", 1 << 20)).orElseThrow()).contains("unpacks to more than");
        tar[3]++;
        assertThat(flawOf(tar, check).orElseThrow()).contains("no tar header at byte 0");
    }

    @Test
    void aSegmentNeedsItsSizeItsPlaceAndThisSystem() {
        FileCheck check = FileCheck.segment(SEGMENT, "", BarmanFiles.SYSTEM);

        assertThat(flawOf(BarmanFiles.segmentBytes(5), check)).isEmpty();
        assertThat(flawOf(Arrays.copyOf(BarmanFiles.segmentBytes(5), (1 << 20) - 1), check)
                        .orElseThrow())
                .contains("cut short");
        assertThat(flawOf(Arrays.copyOf(BarmanFiles.segmentBytes(5), (1 << 20) + 1), check)
                        .orElseThrow())
                .contains("longer");
        assertThat(flawOf(BarmanFiles.segmentBytes(6), check).orElseThrow()).contains("this segment's header");
        assertThat(flawOf(BarmanFiles.segmentBytes(5, 1 << 20, 42), check).orElseThrow())
                .contains("another PostgreSQL system");
    }

    @ParameterizedTest
    @CsvSource({
        ".zst, 28b52ffd00a0020010000200100003001000",
        ".zst, 28b52ffda00000004003001000",
        ".snappy, ff060000734e61507059000a000000000000ffffffff0700"
    })
    void aHeaderThatAsksForAGigabyteIsRefused(String suffix, String hex) {
        assertThat(flawOf(HexFormat.of().parseHex(hex), FileCheck.segment(SEGMENT, suffix, null))
                        .orElseThrow())
                .containsAnyOf("too much memory", "must be less than");
    }

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".bz2", ".xz", ".snappy", ".zst", ".lz4"})
    void aChangedByteIsFoundByTheFormatsChecksum(String suffix) throws IOException {
        byte[] stored = compressed(suffix, BarmanFiles.tar(3000));
        stored[stored.length / 2]++;
        assertThat(flawOf(stored, FileCheck.tar(suffix, 1 << 20))).isPresent();
    }
}
