package com.example.tenant.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.rig.BarmanFiles;
import com.example.tenant.rig.Eventually;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Minio;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Specs;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.standin.Relay;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Times;
import io.airlift.compress.snappy.SnappyFramedOutputStream;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** One packaged worker, with the chart's JVM flags and 256 MiB, between two MinIO servers. No operator runs. */
final class Vaulting {
    private static final int SEGMENT = 16 << 20;
    private static final Duration SEGMENT_EVERY = Duration.ofMinutes(5);
    private static final int ROUNDS = 3;

    private final Fleet fleet;
    private final Minio first;
    private final Minio vault;
    private final int httpPort = Programs.freePort();
    private final Process worker;

    private Vaulting(Fleet fleet, Minio first, Minio vault) {
        this.fleet = fleet;
        this.first = first;
        this.vault = vault;
        String flags = Pattern.compile("(?s)name: worker.*?JAVA_TOOL_OPTIONS, value: \"(.*?)\"")
                .matcher(Unchecked.get(() -> Files.readString(Path.of("deploy/install.yaml"))))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        worker = fleet.rig.launchOperator(
                Map.of(
                        "ROLE",
                        "vault",
                        "HTTP_PORT",
                        String.valueOf(httpPort),
                        "VAULT_PORT",
                        "0",
                        "MALLOC_ARENA_MAX",
                        "2"),
                (flags + " -XX:MaxRAM=256m " + System.getProperty("operatorFlags", ""))
                        .strip()
                        .split(" "));
        Eventually.holds(() -> Rig.get(httpPort, "/readyz"));
    }

    static void measure(Consumer<Vaulting> part) {
        try (var fleet = new Fleet();
                var first = new Minio(fleet.rig.plane().folder().resolve("first"));
                var vault = new Minio(fleet.rig.plane().folder().resolve("vault"))) {
            var vaulting = new Vaulting(fleet, first, vault);
            try {
                part.accept(vaulting);
            } finally {
                vaulting.worker.destroy();
                vaulting.worker.onExit().join();
            }
        }
    }

    /** Like a table's pages, it compresses to about half with snappy and to a third with zstd. */
    private static byte[] rows(int size) {
        var random = new Random(1);
        var text = new StringBuilder(size + 100);
        while (text.length() < size) {
            text.append("%016x customer-%07d@example.com  shipped  2026-03-01 12:00:00+00\n"
                    .formatted(random.nextLong(), random.nextInt(1_000_000)));
        }
        return Arrays.copyOf(text.toString().getBytes(StandardCharsets.US_ASCII), size);
    }

    private static byte[] segment(long number, byte[] records) {
        byte[] content = BarmanFiles.segmentBytes(number, SEGMENT, Long.parseLong(BarmanFiles.SYSTEM));
        System.arraycopy(records, 0, content, 40, Math.min(records.length, SEGMENT - 40));
        var bytes = new ByteArrayOutputStream();
        Unchecked.run(() -> {
            try (var out = new ZstdOutputStream(bytes)) {
                out.write(content);
            }
        });
        return bytes.toByteArray();
    }

    private static String segmentKey(long number) {
        String name = new WalSegment(1, number).name(SEGMENT);
        return "db/wals/" + name.substring(0, 16) + "/" + name + ".zst";
    }

    private Bucket source(String name) {
        return LocalStore.open(LocalStore.s3(first.endpoint, "s3://backups/first/" + name));
    }

    private static String writeInfo(Bucket bucket) {
        var layout = new MemoryBucket();
        String id = layout.base(1, 1, 1);
        String info = "db/base/" + id + "/backup.info";
        bucket.write(info, layout.files.get(info).content());
        return id;
    }

    private void rclone(String from, String to) {
        Map<String, String> remotes = new HashMap<>();
        Map.of("FIRST", first, "VAULT", vault)
                .forEach((name, server) -> Map.of(
                                "TYPE",
                                "s3",
                                "PROVIDER",
                                "Minio",
                                "ENDPOINT",
                                server.endpoint,
                                "ACCESS_KEY_ID",
                                Platform.Bucket.ACCESS_KEY,
                                "SECRET_ACCESS_KEY",
                                Platform.Bucket.SECRET_KEY)
                        .forEach((key, value) -> remotes.put("RCLONE_CONFIG_" + name + "_" + key, value)));
        Programs.run(List.of("rclone", "copy", "--config=", from, to), remotes, "")
                .orThrow();
    }

    /** Half of the bytes are one base backup, and half are full segments, in the default compressions. */
    private String fill(String name, int mebibytes) {
        byte[] rows = rows(SEGMENT);
        long half = (long) mebibytes << 19;
        Path folder = Unchecked.get(
                () -> Files.createDirectories(fleet.rig.plane().folder().resolve(name)));
        Path file = folder.resolve("data.tar.snappy");
        Unchecked.run(() -> {
            try (var tar = new TarArchiveOutputStream(
                    new SnappyFramedOutputStream(new BufferedOutputStream(Files.newOutputStream(file))))) {
                for (int number = 0; Files.size(file) < half; number++) {
                    var entry = new TarArchiveEntry("base/5/" + number);
                    entry.setSize(rows.length);
                    tar.putArchiveEntry(entry);
                    tar.write(rows);
                    tar.closeArchiveEntry();
                }
            }
        });
        try (Bucket bucket = source(name)) {
            String id = writeInfo(bucket);
            rclone(folder.toString(), "first:backups/first/" + name + "/db/base/" + id);
            long number = 1;
            for (long bytes = 0; bytes < half; number++) {
                byte[] segment = segment(number, rows);
                bucket.write(segmentKey(number), segment);
                bytes += segment.length;
            }
            return id;
        }
    }

    private TenantArchive archive(
            String name, String source, String backup, String firstEndpoint, String vaultEndpoint) {
        String keys =
                "s3Credentials: {accessKeyId: {name: bucket, key: ID}, secretAccessKey: {name: bucket, key: KEY}}";
        return fleet.rig
                .admin()
                .resource(Specs.of(TenantArchive.class, """
            metadata: {name: %1$s}
            spec: {tenant: %1$s, environment: default, life: 1, createdAt: '2026-03-01T00:00:00Z', namespace: %1$s, clusterName: db, clusterUID: uid,
              tenantSpec: {}, storage: {}, databases: [{name: app, owner: app}], method: plugin, serverName: db, systemID: '%7$s',
              objectStore: {destinationPath: 's3://backups/first/%2$s', endpointURL: '%4$s', %6$s},
              locations: [{role: Vault, since: '%8$s', objectStore: {destinationPath: 's3://backups/vault/%1$s', endpointURL: '%5$s', %6$s}}]}
            status: {phase: Live, reported: {timeline: 1, backups: [{id: '%3$s'}]}}
            """.formatted(
                                name,
                                source,
                                backup,
                                firstEndpoint,
                                vaultEndpoint,
                                keys,
                                BarmanFiles.SYSTEM,
                                Times.stamp(Instant.now()))))
                .create();
    }

    private void awaitCopy(TenantArchive archive) {
        CopyStatus copy = fleet.rig
                .admin()
                .resource(archive)
                .waitUntilCondition(
                        seen -> copyOf(seen).map(CopyStatus::copiedUpTo).isPresent(), 1, TimeUnit.HOURS)
                .getStatus()
                .locations()
                .get(0)
                .copy();
        assertThat(copy).matches(status -> status.damage() == null && status.newestBackup() != null);
    }

    private static Optional<CopyStatus> copyOf(TenantArchive archive) {
        return Locations.vault(archive).flatMap(Locations::copy);
    }

    private static long bytes(Minio server, String path) {
        var sum = new AtomicLong();
        try (Bucket bucket = LocalStore.open(LocalStore.s3(server.endpoint, "s3://backups/" + path))) {
            bucket.list("", file -> sum.addAndGet(file.size()));
        }
        return sum.get();
    }

    private static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private long mostResident() {
        return Unchecked.get(() -> Files.readAllLines(Path.of("/proc/" + worker.pid() + "/status"))).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                .sum();
    }

    void speed(int mebibytes, Table table) {
        List<Double> times = new ArrayList<>();
        for (int size : List.of(mebibytes, 10 * mebibytes)) {
            String source = "of" + size;
            String backup = fill(source, size);
            long stored = bytes(first, "first/" + source);
            if (times.isEmpty()) {
                // A worker runs for months, so the loading of its classes is left out.
                awaitCopy(archive("warm-up", source, backup, first.endpoint, vault.endpoint));
            }
            double[][] seconds = new double[2][ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                String name = source + "-" + round;
                seconds[0][round] =
                        seconds(() -> awaitCopy(archive(name, source, backup, first.endpoint, vault.endpoint)));
                seconds[1][round] =
                        seconds(() -> rclone("first:backups/first/" + source, "vault:backups/rclone/" + name));
                assertThat(bytes(vault, "vault/" + name)).isEqualTo(stored);
            }
            Stream.of(seconds).forEach(Arrays::sort);
            double own = seconds[0][ROUNDS / 2];
            times.add(own);
            table.row(
                    "Copying and checking %,d MiB".formatted(stored >> 20),
                    "half the speed of rclone copy, in 256 MiB",
                    "%.2f times its speed (%.1f s against %.1f s); at most %d MiB resident",
                    seconds[1][ROUNDS / 2] / own,
                    own,
                    seconds[1][ROUNDS / 2],
                    mostResident());
        }
        table.row("Ten times the data", "ten times as long", "%.1f times", times.get(1) / times.get(0));
    }

    /** Each archive gains a segment every five minutes, at its own moment, for two rounds. Twenty more gain none. */
    void lag(int count, Table table) {
        int idle = 20;
        List<Relay> counted = List.of(new Relay(first.port), new Relay(vault.port));
        counted.forEach(Relay::connect);
        List<byte[]> segments = LongStream.rangeClosed(1, 3)
                .mapToObj(number -> segment(number, rows(256 << 10)))
                .toList();
        List<TenantArchive> archives = new ArrayList<>();
        try (Bucket all = LocalStore.open(LocalStore.s3(first.endpoint, "s3://backups/first"))) {
            for (int number = 0; number < count + idle; number++) {
                String name = Fleet.name(number);
                try (Bucket bucket = source(name)) {
                    String id = writeInfo(bucket);
                    bucket.write("db/base/" + id + "/data.tar", BarmanFiles.tar(1000));
                    bucket.write(segmentKey(1), segments.get(0));
                    archives.add(
                            number < count
                                    ? archive(name, name, id, first.endpoint, vault.endpoint)
                                    : archive(
                                            name,
                                            name,
                                            id,
                                            "http://127.0.0.1:" + counted.get(0).port,
                                            "http://127.0.0.1:" + counted.get(1).port));
                }
            }
            archives.forEach(this::awaitCopy);
            counted.forEach(relay -> relay.requests.set(0));
            Instant start = Instant.now();
            var written = new AtomicInteger();
            var worstMetric = new AtomicLong();
            Eventually.keepsHolding(SEGMENT_EVERY.multipliedBy(2), () -> {
                long due = Math.min(
                        2L * count,
                        Duration.between(start, Instant.now()).toMillis() * count / SEGMENT_EVERY.toMillis() + 1);
                for (int next = written.get(); next < due; next = written.incrementAndGet()) {
                    all.write(
                            Fleet.name(next % count) + "/" + segmentKey(2 + next / count),
                            segments.get(1 + next / count));
                    if (next % 30 == 0) {
                        Rig.get(httpPort, "/metrics")
                                .lines()
                                .filter(line -> line.startsWith("tenant_vault_lag_seconds"))
                                .forEach(line -> worstMetric.accumulateAndGet(
                                        (long) Double.parseDouble(line.replaceFirst(".* ", "")), Math::max));
                    }
                }
            });
            int requests =
                    counted.stream().mapToInt(relay -> relay.requests.get()).sum();
            table.row(
                    "The lag of %,d archives that each gain a segment every five minutes".formatted(count),
                    "under five minutes",
                    "at most %s between the two stores' times of a segment, and %d s by the metric; at most %d MiB resident",
                    longestDelay(all),
                    worstMetric.get(),
                    mostResident());
            table.row(
                    "An idle archive",
                    "a listing or two in five minutes",
                    "%.1f requests to its stores",
                    requests / 2.0 / idle);
        }
        counted.forEach(Relay::cut);
    }

    private Duration longestDelay(Bucket source) {
        Map<String, Instant> stored = new HashMap<>();
        source.list("", file -> stored.put(file.key(), file.modified()));
        Map<String, Duration> delays = new HashMap<>();
        try (Bucket copies = LocalStore.open(LocalStore.s3(vault.endpoint, "s3://backups/vault"))) {
            Eventually.within(Fleet.TIMEOUTS, () -> {
                Eventually.keepsHolding(
                        Duration.ofSeconds(20),
                        () -> assertThat(worker.isAlive()).isTrue());
                copies.list(
                        "", file -> delays.put(file.key(), Duration.between(stored.get(file.key()), file.modified())));
                assertThat(delays).hasSameSizeAs(stored);
            });
        }
        return Collections.max(delays.values());
    }
}
