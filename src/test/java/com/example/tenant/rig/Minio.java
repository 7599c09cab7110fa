package com.example.tenant.rig;

import com.example.tenant.store.Bucket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real S3 server on loopback that has versioning and Object Lock. */
public final class Minio implements AutoCloseable {
    public final int port = Programs.freePort();
    public final String endpoint = "http://127.0.0.1:" + port;
    private final Process process;

    public Minio(Path folder) {
        Unchecked.run(() -> Files.createDirectories(folder.resolve("minio/backups")));
        process = Programs.start(
                List.of(
                        "minio",
                        "server",
                        "--address",
                        "127.0.0.1:" + port,
                        "--certs-dir",
                        folder.resolve("minio-certs").toString(),
                        folder.resolve("minio").toString()),
                Map.of(
                        "MINIO_ROOT_USER",
                        Platform.Bucket.ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        Platform.Bucket.SECRET_KEY,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off",
                        "MINIO_SCANNER_SPEED",
                        "slowest"),
                folder.resolve("minio.log"));
        try (Bucket bucket = LocalStore.open(LocalStore.s3(endpoint, "s3://backups"))) {
            Eventually.holds(() -> bucket.list("", file -> {}));
        }
    }

    @Override
    public void close() {
        Programs.kill(process);
    }
}
