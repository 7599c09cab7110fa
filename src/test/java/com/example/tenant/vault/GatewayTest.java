package com.example.tenant.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.rig.FixedIdentity;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.CloudBuckets;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.store.StoredVersion;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Through the S3 client, as a restore would ask. */
class GatewayTest {
    private static final String SIGNING_KEY = "signing-key";

    private final MemoryBucket vault = new MemoryBucket();
    private final HttpServer server =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    private final Map<String, TenantArchive> archives =
            new HashMap<>(Map.of("acme", archive("acme"), "rival", archive("rival")));
    private Instant now = Instant.parse("2026-03-01T12:00:00Z");

    private static TenantArchive archive(String name) {
        return Specs.of(
                TenantArchive.class,
                "{metadata: {name: %1$s, uid: %1$s}, spec: {serverName: db, objectStore: {destinationPath: 's3://first'}, locations: [{role: Vault, objectStore: {destinationPath: 's3://vault'}}]}}"
                        .formatted(name));
    }

    @BeforeEach
    void start() {
        Secret key = new SecretBuilder()
                .addToData("key", Base64.getEncoder().encodeToString(SIGNING_KEY.getBytes(StandardCharsets.UTF_8)))
                .build();
        server.createContext(
                "/",
                new Gateway(
                        archives::get,
                        (config, variables, secrets) -> vault,
                        new StoreSecrets(name -> key),
                        () -> now));
        server.start();
        vault.put("db/base/20260301T000000/backup.info", "status=DONE");
        vault.put("db/archive.json", "{}");
        vault.put("other/base/20260301T000000/backup.info", "status=DONE");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Bucket open(TenantArchive read, TenantArchive granted) {
        Secret credentials = GatewayGrant.of(granted).credentials(SIGNING_KEY, now);
        return new CloudBuckets(new FixedIdentity(), Duration.ofSeconds(30))
                .open(
                        GatewayGrant.store(
                                read, "http://127.0.0.1:" + server.getAddress().getPort()),
                        List.of(),
                        new StoreSecrets(name -> credentials));
    }

    private TenantArchive vaultOf(String archive) {
        return Locations.vault(archives.get(archive)).orElseThrow();
    }

    @Test
    void aGrantListsAndReadsItsArchivesBackups() {
        vault.segments(1, 1, 2500);
        try (Bucket bucket = open(vaultOf("acme"), vaultOf("acme"))) {
            Set<String> keys = new HashSet<>();
            bucket.list("db/wals/", file -> keys.add(file.key()));
            assertThat(keys).hasSize(2500);
            assertThat(BarmanFolder.namesIn(bucket, "db/base/")).containsExactly("20260301T000000");
            assertThat(bucket.open("db/base/20260301T000000/backup.info", 7).orElseThrow())
                    .hasContent("DONE");
            assertThat(bucket.open("db/base/20260301T000000/backup", 0)).isEmpty();
        }
    }

    @Test
    void aWriteIsRefusedOnlyOnceItsBodyHasCome() throws IOException {
        try (var socket =
                new Socket(InetAddress.getLoopbackAddress(), server.getAddress().getPort())) {
            var answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
            socket.getOutputStream()
                    .write("PUT /file HTTP/1.1\r\nContent-Length: 1\r\nExpect: 100-continue\r\n\r\n"
                            .getBytes(StandardCharsets.UTF_8));
            assertThat(answer.lines().takeWhile(line -> !line.isEmpty())).contains("HTTP/1.1 100 Continue");
            socket.setSoTimeout(500);
            assertThatThrownBy(answer::readLine).isInstanceOf(SocketTimeoutException.class);

            socket.setSoTimeout(0);
            socket.getOutputStream().write(0);
            assertThat(answer.readLine()).isEqualTo("HTTP/1.1 403 Forbidden");
        }
    }

    @Test
    void itGivesNothingElse() {
        String info = "db/base/20260301T000000/backup.info";
        Bucket own = open(vaultOf("acme"), vaultOf("acme"));
        Stream.<ThrowingCallable>of(
                        () -> own.write(info, new byte[1]),
                        () -> own.delete(new StoredVersion(info, null, 0, now, false)),
                        () -> own.read("db/archive.json", 9),
                        () -> own.read("other/base/20260301T000000/backup.info", 9),
                        () -> own.list("db/base/../../other/", file -> {}),
                        () -> open(vaultOf("rival"), vaultOf("acme")).read(info, 9),
                        () -> open(archives.get("acme"), vaultOf("acme")).read(info, 9))
                .forEach(request -> assertThatThrownBy(request).hasMessageContaining("denied access"));
        assertThat(vault.text(info)).isEqualTo("status=DONE");

        now = now.plus(Duration.ofDays(2));
        assertThat(own.read(info, 9)).isPresent();
        now = now.plus(Duration.ofDays(1));
        assertThatThrownBy(() -> own.read(info, 9)).hasMessageContaining("denied access");
    }
}
