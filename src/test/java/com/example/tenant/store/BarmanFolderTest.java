package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.archive.ExpectedContents;
import com.example.tenant.archive.Inspector;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Mutations;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BarmanFolderTest {
    private static final String HISTORY = "1\t0/5000060\tno recovery target specified\n";
    private static final Map<String, String> FORMATS =
            Map.of(".gz", "gz", ".bz2", "bzip2", ".xz", "xz", ".snappy", "snappy-framed", ".lz4", "lz4-framed");

    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 9);
    private final String info = "db/base/" + bucket.base(1, 2, 3) + "/backup.info";

    private FolderListing read() {
        return new BarmanFolder(bucket, "db").read(null, WalSegment.DEFAULT_SIZE);
    }

    private static byte[] compressed(String suffix, byte[] content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (OutputStream out = suffix.isEmpty()
                ? bytes
                : suffix.equals(".zst")
                        ? new ZstdOutputStream(bytes)
                        : new CompressorStreamFactory().createCompressorOutputStream(FORMATS.get(suffix), bytes)) {
            out.write(content);
        }
        return bytes.toByteArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".gz", ".bz2", ".xz", ".snappy", ".zst", ".lz4"})
    void aHistoryFileIsReadInEachCompressionAndNoMutationOfItThrows(String suffix) throws IOException {
        byte[] stored = compressed(suffix, HISTORY.getBytes(StandardCharsets.UTF_8));
        bucket.write("db/wals/00000002.history" + suffix, stored);
        assertThat(read().histories().get(2L).content().ancestors())
                .containsExactly(new TimelineHistory.Fork(1, 0x5000060));
        var random = new Random(1);
        assertThat(IntStream.range(0, 150)
                        .filter(round -> {
                            bucket.write("db/wals/00000002.history" + suffix, Mutations.of(stored, random));
                            return read().histories().get(2L).content() == null;
                        })
                        .count())
                .isPositive();
    }

    @Test
    void aHistoryFileThatExpandsWithoutEndIsNotRead() throws IOException {
        bucket.write(
                "db/wals/00000002.history.gz",
                compressed(".gz", (HISTORY + "\n".repeat(20 << 20)).getBytes(StandardCharsets.UTF_8)));
        assertThat(read().histories().get(2L).content()).isNull();
    }

    @Test
    void noMutationOfABackupInfoOrOfANameUpsetsTheInspector() {
        byte[] sound = bucket.files.get(info).content();
        var random = new Random(2);
        Set<Boolean> outcomes = new HashSet<>();
        for (int round = 0; round < 5000; round++) {
            bucket.write(info, Mutations.of(sound, random));
            String stray = "db/wals/"
                    + new String(
                            Mutations.of(
                                    "0000000100000000/00000001000000000000000B.gz".getBytes(StandardCharsets.UTF_8),
                                    random),
                            StandardCharsets.UTF_8);
            boolean added = bucket.files.putIfAbsent(stray, bucket.files.get(info)) == null;
            outcomes.add(Inspector.inspect(
                            read(),
                            new ExpectedContents(null, null, List.of(), 0, null, null, null),
                            null,
                            Duration.ZERO,
                            Instant.EPOCH)
                    .ranges()
                    .isEmpty());
            bucket.files.keySet().removeIf(key -> added && key.equals(stray));
        }
        assertThat(outcomes).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void aBackupInfoThatIsCutShortIsNeverTakenForAnotherBackup() {
        String whole = bucket.text(info);
        BackupInfo sound = read().bases().get(0).info();
        for (int length = 0; length < whole.length() - 1; length++) {
            bucket.put(info, whole.substring(0, length));
            assertThat(read().bases())
                    .singleElement()
                    .extracting(FolderListing.Base::flaw)
                    .asString()
                    .startsWith("has no valid");
        }
        bucket.put(info, whole.replace("\n", "\r\n") + "field_of_a_newer_barman=1\n");
        assertThat(read().bases().get(0).info()).isEqualTo(sound);
    }

    @Test
    void aFolderThatIsFloodedSaysSo() {
        IntStream.range(2, 2500)
                .forEach(timeline -> bucket.put("db/wals/" + TimelineHistory.fileName(timeline), HISTORY));
        assertThatThrownBy(this::read).hasMessageContaining("over 2000 history files");
    }
}
