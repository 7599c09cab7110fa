package com.example.tenant.rig;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** A real S3 server on loopback. Each folder in its root is a bucket of plain files, which a test can damage. */
public final class Rclone implements AutoCloseable {
    /** How long it caches a folder's listing. Short, so that damage shows at once; with 0 it spins during an upload. */
    public static final int CACHE_MILLIS = 20;

    public final int port = Programs.freePort();
    private final Process process;

    public Rclone(Path root, String... options) {
        this(Platform.Bucket.SECRET_KEY, root, options);
    }

    public Rclone(String secretKey, Path root, String... options) {
        Path log = root.resolveSibling(root.getFileName() + ".log");
        process = Programs.start(
                Stream.concat(
                                Stream.of(
                                        "rclone",
                                        "serve",
                                        "s3",
                                        "--config",
                                        "",
                                        "--addr",
                                        "127.0.0.1:" + port,
                                        "--dir-cache-time",
                                        CACHE_MILLIS + "ms",
                                        "--etag-hash",
                                        "",
                                        "--auth-key",
                                        Platform.Bucket.ACCESS_KEY + "," + secretKey,
                                        root.toString()),
                                Stream.of(options))
                        .toList(),
                Map.of(),
                log);
        Programs.awaitPort(port);
    }

    @Override
    public void close() {
        Programs.kill(process);
    }
}
