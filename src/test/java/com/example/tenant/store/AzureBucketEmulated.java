package com.example.tenant.store;

import com.azure.storage.blob.BlobContainerClientBuilder;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The contract against Azurite. It runs on demand, with azurite-blob on PATH. */
class AzureBucketEmulated extends BucketContract {
    private static final String KEY =
            Base64.getEncoder().encodeToString(Platform.Bucket.SECRET_KEY.getBytes(StandardCharsets.UTF_8));

    private final int port = Programs.freePort();
    private final String account = "http://127.0.0.1:" + port + "/tests";
    private final String connection =
            "DefaultEndpointsProtocol=http;AccountName=tests;AccountKey=" + KEY + ";BlobEndpoint=" + account;
    private Process azurite;

    @BeforeAll
    void start(@TempDir Path folder) {
        azurite = Programs.start(
                List.of(
                        "azurite-blob",
                        "--blobHost",
                        "127.0.0.1",
                        "--blobPort",
                        String.valueOf(port),
                        "--inMemoryPersistence",
                        "--disableTelemetry",
                        "--skipApiVersionCheck",
                        "--silent"),
                Map.of("AZURITE_ACCOUNTS", "tests:" + KEY),
                folder.resolve("log"));
        Programs.awaitPort(port);
        new BlobContainerClientBuilder()
                .connectionString(connection)
                .containerName("backups")
                .buildClient()
                .create();
    }

    @AfterAll
    void stop() {
        Programs.kill(azurite);
    }

    @Override
    int overOnePage() {
        return 5001;
    }

    @Override
    StoreConfig config(String bucket, String path) {
        return LocalStore.config(
                "{destinationPath: '%s/%s/%s', azureCredentials: {connectionString: {name: '%s'}}}",
                account, bucket, path, connection);
    }
}
