package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.BarmanFiles;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Minio;
import com.example.tenant.rig.Platform;
import com.example.tenant.vault.Copying;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Erasure where the store keeps versions, on MinIO. */
class VersionedBucketIT {
    private static final byte[] TEXT = "rows".getBytes(StandardCharsets.UTF_8);

    private static Minio minio;
    private static S3Client admin;

    @BeforeAll
    static void start(@TempDir Path folder) {
        minio = new Minio(folder);
        admin = S3Client.builder()
                .endpointOverride(URI.create(minio.endpoint))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .defaultsMode(DefaultsMode.STANDARD)
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(Platform.Bucket.ACCESS_KEY, Platform.Bucket.SECRET_KEY)))
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .build();
    }

    @AfterAll
    static void stop() {
        admin.close();
        minio.close();
    }

    private static Bucket open(String name) {
        return LocalStore.open(LocalStore.s3(minio.endpoint, "s3://" + name + "/acme"));
    }

    private static List<String> everything(String bucket) {
        var listing = admin.listObjectVersions(request -> request.bucket(bucket));
        return Stream.concat(
                        listing.versions().stream().map(version -> version.key()),
                        listing.deleteMarkers().stream().map(marker -> marker.key()))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Enabled", "Suspended"})
    void everyVersionAndMarkerGoesThoseFromBeforeVersioningToo(String versioning) {
        String name = versioning.toLowerCase(Locale.ROOT);
        admin.createBucket(request -> request.bucket(name));
        try (Bucket bucket = open(name)) {
            bucket.write("db/archive.json", TEXT);
            admin.putBucketVersioning(
                    request -> request.bucket(name).versioningConfiguration(config -> config.status("Enabled")));
            Stream.of(
                            "db/archive.json",
                            "db/wals/00000002.history",
                            "db/wals/00000002.history",
                            "db-2/wals/a",
                            "db-2/wals/a")
                    .forEach(key -> bucket.write(key, TEXT));
            bucket.delete(new StoredVersion("db/wals/00000002.history", null, 0, Instant.EPOCH, false));
            admin.putBucketVersioning(
                    request -> request.bucket(name).versioningConfiguration(config -> config.status(versioning)));
            assertThat(Eraser.survey(bucket, "db"))
                    .extracting(Eraser.Outcome::files, Eraser.Outcome::bytes)
                    .containsExactly(5L, 4L * TEXT.length);

            assertThat(EraserTest.eraseAll(bucket, "db").refusal()).isNull();
            assertThat(everything(name)).containsExactly("acme/db-2/wals/a", "acme/db-2/wals/a");
        }
    }

    @Test
    void whatObjectLockKeepsIsReportedAndGoesOnceItEnds() {
        admin.createBucket(request -> request.bucket("locked").objectLockEnabledForBucket(true));
        try (Bucket bucket = open("locked")) {
            Stream.of("db/archive.json", "db/base/20260301T000000/data.tar", "db/wals/00000002.history")
                    .forEach(key -> bucket.write(key, TEXT));
            admin.putObjectRetention(request -> request.bucket("locked")
                    .key("acme/db/base/20260301T000000/data.tar")
                    .retention(lock -> lock.mode("COMPLIANCE")
                            .retainUntilDate(Instant.now().plusSeconds(20).truncatedTo(ChronoUnit.SECONDS))));

            assertThat(EraserTest.eraseAll(bucket, "db").refusal())
                    .contains("db/base/20260301T000000/data.tar", "Object Lock");
            assertThat(everything("locked"))
                    .containsExactly("acme/db/archive.json", "acme/db/base/20260301T000000/data.tar");
            Eventually.holds(
                    () -> assertThat(EraserTest.eraseAll(bucket, "db").empty()).isTrue());
            assertThat(everything("locked")).isEmpty();
        }
    }

    @Test
    void aBucketWithObjectLockTakesACopyInParts() {
        admin.createBucket(request -> request.bucket("vault").objectLockEnabledForBucket(true));
        admin.putObjectLockConfiguration(request -> request.bucket("vault")
                .objectLockConfiguration(lock -> lock.objectLockEnabled("Enabled")
                        .rule(rule -> rule.defaultRetention(
                                kept -> kept.mode("COMPLIANCE").days(1)))));
        StoreConfig first = LocalStore.s3(minio.endpoint, "s3://backups/first");
        var original = new BarmanFiles(LocalStore.open(first));
        String id = original.segments(1, 1, 3).base(1, 2, BarmanFiles.gzip(BarmanFiles.tar(11 << 20)));

        var copying = new Copying(first, LocalStore.s3(minio.endpoint, "s3://vault/acme"), LocalStore::open);

        assertThat(copying.report(id).next().problem()).isNull();
        assertThat(new BarmanFiles(open("vault")).contents()).isEqualTo(original.contents());
    }
}
