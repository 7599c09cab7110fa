package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.BarmanFiles;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Minio;
import com.example.tenant.vault.Copying;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every provider must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BucketContract {
    private static final byte[] TEXT = "rows".getBytes(StandardCharsets.UTF_8);

    /** A store with the buckets "backups" and no other. */
    abstract StoreConfig config(String bucket, String path);

    /** More than the provider lists at once. */
    int overOnePage() {
        return 1001;
    }

    void fill(Bucket bucket, List<String> keys) {
        keys.parallelStream().forEach(key -> bucket.write(key, TEXT));
    }

    private Bucket open(String path) {
        return LocalStore.open(config("backups", path));
    }

    private static List<StoredFile> list(Bucket bucket, String folder) {
        List<StoredFile> files = new ArrayList<>();
        bucket.list(folder, files::add);
        return files;
    }

    @Test
    void aFileIsWrittenReplacedAndReadUpToALimit() {
        try (Bucket bucket = open("files")) {
            assertThat(bucket.read("db/archive.json", 10)).isEmpty();
            bucket.write("db/archive.json", new byte[1 << 20]);
            assertThat(bucket.read("db/archive.json", 10).orElseThrow()).hasSize(10);
            bucket.write("db/archive.json", TEXT);
            assertThat(bucket.read("db/archive.json", 10)).contains(TEXT);
            assertThat(bucket.open("db/archive.json", 1).orElseThrow()).hasContent("ows");
            bucket.write("db/empty", new byte[0]);
            assertThat(bucket.read("db/empty", 10).orElseThrow()).isEmpty();
        }
    }

    @Test
    void aListingHasSizesAndTimesAndNothingOfFoldersThatShareItsPrefix() {
        try (Bucket outer = open("tree");
                Bucket bucket = open("tree/acme/")) {
            Stream.of("acme/db/wals/a", "acme/db/base/1/ä +%b", "acme/db-2/wals/a", "acme/top", "acme-2/db/wals/a")
                    .forEach(key -> outer.write(key, TEXT));
            assertThat(list(bucket, "db/"))
                    .allSatisfy(file -> {
                        assertThat(file.size()).isEqualTo(TEXT.length);
                        assertThat(file.modified()).isBetween(Instant.now().minusSeconds(600), Instant.now());
                    })
                    .extracting(StoredFile::key)
                    .containsExactlyInAnyOrder("db/wals/a", "db/base/1/ä +%b");
            assertThat(BarmanFolder.namesIn(bucket, "")).containsExactly("db", "db-2");
            assertThat(BarmanFolder.namesIn(bucket, "db/")).containsExactly("base", "wals");
            assertThat(list(bucket, "none/")).isEmpty();
            assertThat(BarmanFolder.namesIn(bucket, "none/")).isEmpty();
        }
    }

    @Test
    void listingsGoOnPastTheFirstPage() {
        try (Bucket bucket = open("pages")) {
            List<String> keys = IntStream.range(0, overOnePage())
                    .mapToObj(number -> "many/" + number + "/file")
                    .toList();
            fill(bucket, keys);
            assertThat(list(bucket, "many/").stream().map(StoredFile::key).sorted())
                    .isEqualTo(keys.stream().sorted().toList());
            assertThat(BarmanFolder.namesIn(bucket, "many/")).hasSameSizeAs(keys);
        }
    }

    @Test
    void anErasureTakesOneFolderWholeAndNothingThatSharesItsPrefix() {
        try (Bucket bucket = open("erasure")) {
            Stream.of(
                            "db/archive.json",
                            "db/wals/00000002.history",
                            "db/wals/00000002.history",
                            "db/base/20260301T000000/data.tar",
                            "db-2/wals/a",
                            "db.txt")
                    .forEach(key -> bucket.write(key, TEXT));
            assertThat(Eraser.survey(bucket, "db").bytes()).isEqualTo(3L * TEXT.length);

            assertThat(EraserTest.eraseAll(bucket, "db").empty()).isTrue();
            assertThat(list(bucket, "")).extracting(StoredFile::key).containsExactlyInAnyOrder("db-2/wals/a", "db.txt");
            bucket.delete(new StoredVersion("db/wals/a", null, 0, Instant.EPOCH, false));
        }
    }

    @Test
    void aMissingBucketIsNotAnEmptyOne() {
        try (Bucket bucket = LocalStore.open(config("absent", "tenants"))) {
            assertThatThrownBy(() -> list(bucket, "db/")).hasMessageContaining("the bucket does not exist");
        }
    }

    @Test
    void aListingBeginsAfterAKeyAndEndsWhenAsked() {
        try (Bucket bucket = open("after")) {
            Stream.of("db/wals/1/a", "db/wals/1/b", "db/wals/2.history", "db/wals/20/a", "db/wals/20/b")
                    .forEach(key -> bucket.write(key, TEXT));
            List<String> keys = new ArrayList<>();
            bucket.listAfter("db/wals/", "db/wals/1/a", file -> keys.add(file.key()) && keys.size() < 3);
            assertThat(keys).containsExactly("db/wals/1/b", "db/wals/2.history", "db/wals/20/a");
        }
    }

    @Test
    void anUploadIsNoFileUntilItsLastPart() {
        try (Bucket bucket = open("uploads")) {
            byte[] part = new byte[5 << 20];
            Upload abandoned = bucket.create("db/data.tar");
            abandoned.part(part, part.length);
            abandoned.abort();
            Upload upload = bucket.create("db/data.tar");
            upload.part(part, part.length);
            assertThat(list(bucket, "db/")).isEmpty();
            upload.finish(TEXT, 3);
            assertThat(bucket.open("db/data.tar", part.length).orElseThrow()).hasContent("row");
        }
    }

    /** Whether the server honours a request that must not replace a file. */
    boolean hasConditionalWrites() {
        return true;
    }

    @Test
    void aFolderIsCopiedFromS3AndBackCheckedAndNeverOverwritten(@TempDir Path folder) {
        try (var minio = new Minio(folder)) {
            StoreConfig first = LocalStore.s3(minio.endpoint, "s3://backups/first");
            StoreConfig back = LocalStore.s3(minio.endpoint, "s3://backups/back");
            StoreConfig vault = config("backups", "vault");
            var original = new BarmanFiles(LocalStore.open(first));
            String id = original.segments(1, 1, 3).base(1, 2, BarmanFiles.gzip(BarmanFiles.tar(11 << 20)));
            Map<String, Integer> good = original.contents();
            byte[] whole = BarmanFiles.gzip(BarmanFiles.tar(7 << 20));
            String damaged = original.base(1, 3, Arrays.copyOf(whole, whole.length - 4));

            var there = new Copying(first, vault, LocalStore::open).report(id, damaged);
            CopyStatus status = there.next();
            assertThat(status.problem()).isNull();
            assertThat(status.damage())
                    .extracting(CopyStatus.Damage::file)
                    .containsExactly("base/" + damaged + "/data.tar.gz");
            var copy = new BarmanFiles(LocalStore.open(vault));
            assertThat(copy.contents()).isEqualTo(good);

            original.segments(1, 4, 4);
            there.next();
            assertThat(new Copying(vault, back, LocalStore::open)
                            .report(id)
                            .next()
                            .problem())
                    .isNull();
            assertThat(new BarmanFiles(LocalStore.open(back)).contents())
                    .containsAllEntriesOf(good)
                    .containsKey(BarmanFiles.key(1, 4) + ".gz");

            if (hasConditionalWrites()) {
                assertThatThrownBy(() -> copy.bucket()
                                .create(BarmanFiles.key(1, 1) + ".gz")
                                .finish(TEXT, TEXT.length))
                        .hasMessageContaining("exists already");
                assertThat(copy.contents()).containsAllEntriesOf(good);
            }
        }
    }
}
