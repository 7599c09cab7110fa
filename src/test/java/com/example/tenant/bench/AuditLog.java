package com.example.tenant.bench;

import com.example.tenant.model.Json;
import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The operator's requests, as the API server itself records them. */
final class AuditLog implements AutoCloseable {
    private final Path folder = Unchecked.get(() -> Files.createTempDirectory("tenant-audit"));

    record Request(String verb, String resource) {
        /** What an operator at rest may send. */
        boolean idle() {
            return verb.equals("watch") || resource.equals("leases");
        }

        boolean writes() {
            return !idle() && !verb.equals("get") && !verb.equals("list");
        }
    }

    String[] apiServerFlags() {
        Path policy = Unchecked.get(() -> Files.writeString(folder.resolve("policy.yaml"), """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived, ResponseStarted]
            rules: [{level: Metadata, users: ["system:serviceaccount:tenant-system:tenant-operator"]}]
            """));
        return new String[] {
            "--audit-policy-file=" + policy, "--audit-log-path=" + folder.resolve("log"), "--audit-log-maxsize=10000"
        };
    }

    /** Where the log ends now. */
    long mark() {
        return folder.resolve("log").toFile().length();
    }

    List<Request> since(long mark) {
        return Unchecked.get(() -> {
            try (InputStream log = Files.newInputStream(folder.resolve("log"))) {
                log.skipNBytes(mark);
                return new String(log.readAllBytes(), StandardCharsets.UTF_8)
                        .lines()
                        .filter(line -> line.startsWith("{\"kind\"") && line.endsWith("}}"))
                        .map(line -> Json.read(line, JsonNode.class))
                        .map(event -> new Request(
                                event.path("verb").asText(),
                                event.at("/objectRef/resource").asText()))
                        .toList();
            }
        });
    }

    @Override
    public void close() {
        Programs.run("rm", "-rf", folder.toString());
    }
}
