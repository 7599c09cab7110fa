package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ExpectedContents;
import com.example.tenant.archive.InspectionJob;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Minio;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Specs;
import com.example.tenant.store.Bucket;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How long an inspection takes beside a plain listing of the same folder, and what it writes. The store is MinIO. */
public final class Inspecting {
    private static final int ROUNDS = 5;

    private Inspecting() {}

    static void measure(Fleet fleet, int segments, Table table) {
        try (var minio = new Minio(fleet.rig.plane().folder())) {
            String endpoint = minio.endpoint;
            for (int count : List.of(segments, segments / 10)) {
                fill(endpoint, count);
            }
            for (int count : List.of(segments, segments / 10)) {
                String[] millis = Programs.run(
                                "java",
                                "-Xmx256m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                System.getProperty("java.class.path"),
                                Inspecting.class.getName(),
                                endpoint,
                                String.valueOf(count))
                        .orThrow()
                        .strip()
                        .split(" ", -1);
                double inspection = Double.parseDouble(millis[0]);
                double listing = Double.parseDouble(millis[1]);
                table.row(
                        "Inspecting %,d segments in -Xmx256m".formatted(count),
                        "at most 1.5 times a plain listing",
                        "%.2f times (%.2f s against %.2f s)",
                        inspection / listing,
                        inspection / 1000,
                        listing / 1000);
            }
        }
    }

    private static StoreConfig store(String endpoint, int segments) {
        return LocalStore.s3(endpoint, "s3://backups/" + segments);
    }

    /** With 30 base backups, as a month's retention leaves. */
    private static void fill(String endpoint, int segments) {
        var layout = new MemoryBucket().segments(1, 1, segments);
        IntStream.range(0, 30).map(day -> 1 + day * (segments / 30)).forEach(first -> layout.base(1, first, first));
        try (Bucket bucket = LocalStore.open(store(endpoint, segments))) {

            var uploads = new java.util.concurrent.ForkJoinPool(8);
            uploads.submit(() -> layout.files.entrySet().parallelStream()
                            .forEach(file -> bucket.write(
                                    file.getKey(),
                                    file.getKey().contains("wals")
                                            ? new byte[1]
                                            : file.getValue().content())))
                    .join();
            uploads.shutdown();
        }
    }

    private static TenantArchive archive(String endpoint, int segments) {
        return Specs.of(TenantArchive.class, """
                metadata: {name: sealed}
                spec: {tenant: sealed, environment: default, life: 1, createdAt: '2026-03-01T00:00:00Z', namespace: sealed, clusterName: db, clusterUID: uid,
                  tenantSpec: {}, storage: {}, databases: [{name: app, owner: app}], method: plugin, serverName: db,
                  seal: {basis: Waived, sealedAt: '2026-03-01T00:00:00Z', clearedUIDs: []},
                  objectStore: {destinationPath: 's3://backups/%d', endpointURL: '%s', s3Credentials: {accessKeyId: {name: minio, key: ID}, secretAccessKey: {name: minio, key: KEY}}}}
                """.formatted(segments, endpoint));
    }

    /** In a JVM of its own. Prints the median milliseconds of an inspection and of a listing, taken in turns. */
    public static void main(String[] arguments) {
        int segments = Integer.parseInt(arguments[1]);
        var job = new InspectionJob(
                archive(arguments[0], segments),
                new ExpectedContents(null, null, List.of(), 0, null, null, null),
                null,
                Set.of(),
                Duration.ZERO,
                "here");
        List<Consumer<Bucket>> tasks = List.of(
                bucket -> assertThat(job.run(bucket, InstantSource.system())
                                .contents()
                                .lastWAL())
                        .isEqualTo(new MemoryBucket().segmentName(1, segments)),
                bucket -> bucket.list("db/", file -> {}));
        long[][] millis = new long[tasks.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int task = 0; task < tasks.size(); task++) {
                long start = System.nanoTime();
                try (Bucket bucket = LocalStore.open(store(arguments[0], segments))) {
                    tasks.get(task).accept(bucket);
                }
                millis[task][round] = (System.nanoTime() - start) / 1_000_000;
            }
        }
        Stream.of(millis).forEach(Arrays::sort);
        System.out.println(millis[0][ROUNDS / 2] + " " + millis[1][ROUNDS / 2]);
    }
}
