package com.example.tenant.standin;

import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rclone;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** What outlives a control plane: an S3 server and snapshots, as folders. Databases that use the server run real PostgreSQL. */
public final class Storage {
    private final Path folder = open(Unchecked.get(() -> Files.createTempDirectory("tenant-storage")));
    private final Map<String, FolderBucket> buckets = new ConcurrentHashMap<>();

    private final Map<String, Rclone> servers = new HashMap<>();

    public Path folder() {
        return folder;
    }

    /** All share the files of one server, and each has a way to it of its own. */
    public FolderBucket bucket(String name) {
        return bucket("s3", Platform.Bucket.SECRET_KEY, name);
    }

    public FolderBucket secondBucket(String name) {
        return bucket("second-s3", Platform.Bucket.SECOND_KEY, name + "-second");
    }

    private synchronized FolderBucket bucket(String serverName, String secretKey, String name) {
        Path root = open(folder.resolve(serverName));
        Path files = open(root.resolve("backups"));
        Rclone server = servers.computeIfAbsent(serverName, key -> new Rclone(secretKey, root));
        return buckets.computeIfAbsent(name, key -> {
            var bucket = new FolderBucket(new Relay(server.port), files, folder.resolve(name + ".offline"));
            bucket.setReachable(true);
            return bucket;
        });
    }

    Optional<FolderBucket> at(String endpoint) {
        return buckets.values().stream()
                .filter(bucket -> bucket.endpoint().equals(endpoint))
                .findFirst();
    }

    public synchronized void destroy() {
        buckets.values().forEach(bucket -> bucket.relay().cut());
        servers.values().forEach(Rclone::close);
        Programs.run("rm", "-rf", folder.toString());
    }

    Path disk(String name) {
        return open(folder.resolve("disks")).resolve(name);
    }

    Path snapshot(String handle) {
        return open(folder.resolve("snapshots")).resolve(handle);
    }

    /** PostgreSQL may run as another user. */
    static Path open(Path path) {
        return Unchecked.get(() -> Files.setPosixFilePermissions(
                Files.createDirectories(path), java.nio.file.attribute.PosixFilePermissions.fromString("rwxrwxrwx")));
    }

    public record FolderBucket(Relay relay, Path folder, Path offlineMarker) implements Platform.Bucket {
        @Override
        public String endpoint() {
            return "http://127.0.0.1:" + relay.port;
        }

        @Override
        public String localEndpoint() {
            return endpoint();
        }

        /** Makes restores get a 503 for one WAL segment, or no longer. The operator still sees the file. */
        public void throttle(String segment, boolean throttled) {
            Path marker = Path.of(offlineMarker + "." + segment);
            Unchecked.get(() -> throttled ? Files.writeString(marker, "") : Files.deleteIfExists(marker));
        }

        boolean throttles() {
            return Stream.of(offlineMarker.getParent().toFile().list())
                    .anyMatch(name -> name.startsWith(offlineMarker.getFileName() + "."));
        }

        boolean reachable() {
            return !Files.exists(offlineMarker());
        }

        @Override
        public void setReachable(boolean reachable) {
            Unchecked.get(
                    () -> reachable ? Files.deleteIfExists(offlineMarker()) : Files.writeString(offlineMarker(), ""));
            if (reachable) {
                relay.connect();
            } else {
                relay.cut();
            }
        }

        @Override
        public String shell(String script) {
            String output = Programs.run("sh", "-ec", "cd \"$0\"; " + script, folder.toString())
                    .orThrow();
            // The server does not see the change until its cached listings have expired.
            Instant expired = Instant.now().plusMillis(Rclone.CACHE_MILLIS);
            Awaitility.await()
                    .pollInterval(Duration.ofMillis(Rclone.CACHE_MILLIS))
                    .forever()
                    .until(() -> Instant.now().isAfter(expired));
            return output;
        }
    }

    /** One server's folder in a bucket. Whatever compression the store asks for, it gets gzip. Like Barman, it refuses to archive with an option that it does not know. */
    record Location(
            FolderBucket bucket, Path folder, boolean compressesWal, boolean compressesData, boolean refusesWal) {
        static Location of(FolderBucket bucket, ObjectStore store, String serverName) {
            return new Location(
                    bucket,
                    bucket.folder()
                            .resolve(store.getSpec()
                                    .getConfiguration()
                                    .getDestinationPath()
                                    .replaceFirst("s3://[^/]+/", ""))
                            .resolve(serverName),
                    Json.tree(store.getSpec().getConfiguration())
                            .at("/wal/compression")
                            .isTextual(),
                    Json.tree(store.getSpec().getConfiguration())
                            .at("/data/compression")
                            .isTextual(),
                    !Json.tree(store.getSpec().getConfiguration())
                            .at("/wal/archiveAdditionalCommandArgs")
                            .isEmpty());
        }
    }
}
