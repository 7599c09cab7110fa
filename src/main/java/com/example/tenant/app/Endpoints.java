package com.example.tenant.app;

import com.example.tenant.util.Problem;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves /healthz, /readyz and /metrics. */
final class Endpoints implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(2);

    Endpoints(InetSocketAddress address, Probes probes, InstantSource clock, Supplier<String> metrics) {
        server = server("HTTP_PORT", address);
        server.createContext("/healthz", exchange -> probe(exchange, probes.unhealthy(clock.instant())));
        server.createContext("/readyz", exchange -> probe(exchange, probes.unready(clock.instant())));
        server.createContext("/metrics", exchange -> answer(exchange, true, metrics.get()));
        server.setExecutor(threads);
        server.start();
    }

    /** {@code setting} is the variable that gave the port. */
    static HttpServer server(String setting, InetSocketAddress address) {
        try {
            return HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new Problem(setting + "=" + address.getPort() + " cannot be used: " + e.getMessage());
        }
    }

    int port() {
        return server.getAddress().getPort();
    }

    private static void probe(HttpExchange exchange, Optional<String> fault) throws IOException {
        answer(exchange, fault.isEmpty(), fault.orElse("ok") + "\n");
    }

    private static void answer(HttpExchange exchange, boolean ok, String text) throws IOException {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(ok ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE, body.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
