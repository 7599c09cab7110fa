package com.example.tenant.store;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The contract against fake-gcs-server. It runs on demand, with that on PATH. */
class GoogleBucketEmulated extends BucketContract {
    private final int port = Programs.freePort();
    private Process server;

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        Files.createDirectories(folder.resolve("data/backups"));
        server = Programs.start(
                List.of(
                        "fake-gcs-server",
                        "-scheme",
                        "http",
                        "-host",
                        "127.0.0.1",
                        "-port",
                        String.valueOf(port),
                        "-backend",
                        "memory",
                        "-data",
                        folder.resolve("data").toString()),
                Map.of(),
                folder.resolve("log"));
        Programs.awaitPort(port);
    }

    @AfterAll
    void stop() {
        Programs.kill(server);
    }

    /** The emulator ignores the preconditions of a resumable upload. */
    @Override
    boolean hasConditionalWrites() {
        return false;
    }

    @Override
    StoreConfig config(String bucket, String path) {
        return LocalStore.config(
                "{destinationPath: 'gs://%s/%s', endpointURL: 'http://127.0.0.1:%d', googleCredentials: {gkeEnvironment: true}}",
                bucket, path, port);
    }
}
