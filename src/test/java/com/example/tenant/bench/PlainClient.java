package com.example.tenant.bench;

import com.example.tenant.rig.Unchecked;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import javax.net.ssl.SSLParameters;

/** The least that a client can do: JSON text over 16 connections, with no models and no caches. */
final class PlainClient {
    private static final int CONNECTIONS = 16;

    private final Config config;
    private final HttpClient http;

    PlainClient(Config config) {
        this.config = config;
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                // The operator's, or the floor would pay for a dearer cipher.
                .sslParameters(new SSLParameters(new String[] {"TLS_CHACHA20_POLY1305_SHA256"}))
                .sslContext(Unchecked.get(() -> SSLUtils.sslContext(config)))
                .build();
    }

    /** The collection that holds an object. */
    static String pathOf(JsonNode object) {
        String version = object.path("apiVersion").asText();
        JsonNode namespace = object.at("/metadata/namespace");
        return (version.equals("v1") ? "api/" : "apis/") + version
                + (namespace.isMissingNode() ? "" : "/namespaces/" + namespace.asText()) + "/"
                + io.fabric8.kubernetes.api.Pluralize.toPlural(
                        object.path("kind").asText().toLowerCase(Locale.ROOT));
    }

    void create(String path, String body) {
        send("POST", path, "application/json", body);
    }

    void patch(String path, String body) {
        send("PATCH", path, "application/merge-patch+json", body);
    }

    private void send(String method, String path, String type, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(config.getMasterUrl() + path))
                .header("Authorization", "Bearer " + config.getAutoOAuthToken())
                .header("Content-Type", type)
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = Unchecked.get(() -> http.send(request, HttpResponse.BodyHandlers.ofString()));
        if (response.statusCode() >= 300) {
            throw new IllegalStateException(method + " " + path + ": " + response.body());
        }
    }

    /** Does the job for each number below the count, one at a time on each connection. */
    void inParallel(int count, IntConsumer job) {
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        try {
            IntStream.range(0, count)
                    .<Future<?>>mapToObj(number -> threads.submit(() -> job.accept(number)))
                    .toList()
                    .forEach(done -> Unchecked.get(done::get));
        } finally {
            threads.shutdownNow();
        }
    }
}
