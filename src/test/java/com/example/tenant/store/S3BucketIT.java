package com.example.tenant.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.StoreConfig;
import com.example.tenant.rig.FixedIdentity;
import com.example.tenant.rig.LocalStore;
import com.example.tenant.rig.Platform;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rclone;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract against a real S3 server, behind a private authority. */
class S3BucketIT extends BucketContract {
    private Path folder;
    private Rclone server;

    @BeforeAll
    void start(@TempDir Path temporary) throws IOException {
        folder = temporary;
        Files.createDirectories(folder.resolve("root/backups"));
        Programs.run(
                        "sh",
                        "-ec",
                        "cd \"$0\"; openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=store -addext subjectAltName=IP:127.0.0.1",
                        folder.toString())
                .orThrow();
        server = new Rclone(
                folder.resolve("root"),
                "--cert",
                folder.resolve("cert").toString(),
                "--key",
                folder.resolve("key").toString());
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Override
    StoreConfig config(String bucket, String path) {
        ObjectNode config = Json.tree(LocalStore.s3("https://127.0.0.1:" + server.port, "s3://" + bucket + "/" + path));
        config.putObject("endpointCA").put("name", Unchecked.get(() -> Files.readString(folder.resolve("cert"))));
        return Json.as(config, StoreConfig.class);
    }

    @Override
    boolean hasConditionalWrites() {
        return false;
    }

    @Override
    void fill(Bucket bucket, List<String> keys) {
        keys.stream()
                .map(folder.resolve("root/backups/pages")::resolve)
                .forEach(file -> Unchecked.run(() -> {
                    Files.createDirectories(file.getParent());
                    Files.writeString(file, "rows");
                }));
    }

    private void list(Consumer<ObjectNode> change, FixedIdentity identity) {
        ObjectNode config = Json.tree(config("backups", "tenants"));
        change.accept(config);
        try (Bucket bucket = new CloudBuckets(identity, Duration.ofSeconds(60))
                .open(Json.as(config, StoreConfig.class), List.of(), StoreConfig.SecretKey::name)) {
            bucket.list("", file -> {});
        }
    }

    @Test
    void anUnknownAuthorityAndAWrongKeyAreNamed() {
        assertThatThrownBy(() -> list(config -> config.remove("endpointCA"), new FixedIdentity()))
                .hasMessageContaining("endpointCA");
        assertThatThrownBy(() -> list(
                        config -> config.withObject("/s3Credentials/secretAccessKey")
                                .put("name", "wrong"),
                        new FixedIdentity()))
                .hasMessageContaining("denied access");
    }

    @Test
    void theOperatorsOwnIdentityIsUsedOnlyWhereTheClassAsks() {
        var identity = new FixedIdentity();
        list(
                config -> config.withObject("/s3Credentials/secretAccessKey")
                        .put("name", Platform.Bucket.SECRET_KEY + "\n"),
                identity);
        assertThatThrownBy(() -> list(config -> config.putObject("s3Credentials"), identity))
                .hasMessageContaining("accessKeyId is missing");
        assertThat(identity.asked).hasValue(0);
        list(config -> config.putObject("s3Credentials").put("inheritFromIAMRole", true), identity);
        assertThat(identity.asked).hasValue(1);
    }
}
