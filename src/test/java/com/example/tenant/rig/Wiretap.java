package com.example.tenant.rig;

import com.example.tenant.k8s.Clients;
import com.example.tenant.util.Json;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;

/** Sees each request of the operator before it is sent, and can send it to a loopback server that fails it instead. */
public final class Wiretap implements Interceptor, AutoCloseable {
    /** What becomes of a request. A lost answer is one that the API server did act on. */
    public enum Fate {
        SENT,
        CONFLICT,
        THROTTLED,
        SERVER_ERROR,
        CUT_OFF,
        ANSWER_LOST
    }

    private final HttpServer saboteur =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final KubernetesClient upstream;
    private final BiFunction<String, URI, Fate> fate;

    public Wiretap(Kubectl account, BiFunction<String, URI, Fate> fate) {
        this.upstream = Clients.connect(new ConfigBuilder(account.config())
                .withRequestRetryBackoffLimit(0)
                .build());
        this.fate = fate;
        saboteur.createContext("/", this::sabotage);
        saboteur.setExecutor(threads);
        saboteur.start();
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        URI uri = request.uri();
        Fate chosen = fate.apply(request.method(), uri);
        if (chosen != Fate.SENT) {
            builder.uri(URI.create("http://127.0.0.1:" + saboteur.getAddress().getPort() + "/" + chosen
                    + uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery())));
        }
    }

    private void sabotage(HttpExchange exchange) throws IOException {
        String[] parts = exchange.getRequestURI().toString().split("/", 3);
        byte[] body = exchange.getRequestBody().readAllBytes();
        Fate chosen = Fate.valueOf(parts[1]);
        if (chosen == Fate.ANSWER_LOST && !exchange.getRequestMethod().equals("GET")) {
            var http = upstream.getHttpClient();
            http.sendAsync(
                            http.newHttpRequestBuilder()
                                    .uri(upstream.getMasterUrl() + parts[2])
                                    .method(
                                            exchange.getRequestMethod(),
                                            exchange.getRequestHeaders().getFirst("Content-Type"),
                                            new String(body, StandardCharsets.UTF_8))
                                    .build(),
                            String.class)
                    .join();
        }
        Integer code = Map.of(Fate.CONFLICT, 409, Fate.THROTTLED, 429, Fate.SERVER_ERROR, 500)
                .get(chosen);
        if (code != null) {
            byte[] status = Json.bytes(new StatusBuilder()
                    .withCode(code)
                    .withMessage("injected " + code)
                    .build());
            exchange.sendResponseHeaders(code, status.length);
            exchange.getResponseBody().write(status);
        }
        exchange.close();
    }

    @Override
    public void close() {
        saboteur.stop(0);
        threads.shutdownNow();
        upstream.close();
    }
}
