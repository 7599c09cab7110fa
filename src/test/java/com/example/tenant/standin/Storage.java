package com.example.tenant.standin;

import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import io.cnpg.barmancloud.v1.ObjectStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What outlives a control plane: buckets and snapshots, as folders. Databases that use a bucket run real PostgreSQL. */
public final class Storage {
    private final Path folder = open(Unchecked.get(() -> Files.createTempDirectory("tenant-storage")));
    private final Map<String, FolderBucket> buckets = new ConcurrentHashMap<>();

    public Path folder() {
        return folder;
    }

    public FolderBucket bucket(String name) {
        return buckets.computeIfAbsent(
                "http://" + name + ".storage.svc:9000",
                endpoint -> new FolderBucket(endpoint, open(folder.resolve("bucket-" + name))));
    }

    Optional<FolderBucket> at(String endpoint) {
        return Optional.ofNullable(endpoint).map(buckets::get);
    }

    Path snapshot(String handle) {
        return open(folder.resolve("snapshots")).resolve(handle);
    }

    /** PostgreSQL may run as another user. */
    static Path open(Path path) {
        return Unchecked.get(() -> Files.setPosixFilePermissions(
                Files.createDirectories(path), java.nio.file.attribute.PosixFilePermissions.fromString("rwxrwxrwx")));
    }

    public record FolderBucket(String endpoint, Path folder) implements Platform.Bucket {
        Path offlineMarker() {
            return folder.resolveSibling(folder.getFileName() + ".offline");
        }

        boolean reachable() {
            return !Files.exists(offlineMarker());
        }

        @Override
        public void setReachable(boolean reachable) {
            Unchecked.get(
                    () -> reachable ? Files.deleteIfExists(offlineMarker()) : Files.writeString(offlineMarker(), ""));
        }

        @Override
        public String shell(String script) {
            return Programs.run("sh", "-ec", "cd \"$0\"; " + script, folder.toString())
                    .orThrow();
        }
    }

    /** One server's folder in a bucket, laid out as Barman does: base/ID/data.tar and wals/. */
    record Location(FolderBucket bucket, Path folder) {
        static Location of(FolderBucket bucket, ObjectStore store, String serverName) {
            return new Location(
                    bucket,
                    bucket.folder()
                            .resolve(store.getSpec()
                                    .getConfiguration()
                                    .getDestinationPath()
                                    .replaceFirst("s3://[^/]+/", ""))
                            .resolve(serverName));
        }
    }
}
