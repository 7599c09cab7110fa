package com.example.tenant.integration;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Rig;
import com.example.tenant.rig.Sample;
import com.example.tenant.util.Json;
import com.example.tenant.util.Times;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Serves metrics.k8s.io on loopback, with one figure for every pod, for the real HPA controller to read. */
final class MetricsApi implements AutoCloseable {
    private final HttpsServer server;
    private volatile int millicores;

    MetricsApi(Rig rig) throws Exception {
        Path keys = rig.plane().folder().resolve("metrics.p12");
        char[] password = "not-secret".toCharArray();
        Programs.run(
                        System.getProperty("java.home") + "/bin/keytool",
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-keystore",
                        keys.toString(),
                        "-storepass",
                        new String(password))
                .orThrow();
        var managers = javax.net.ssl.KeyManagerFactory.getInstance("PKIX");
        managers.init(KeyStore.getInstance(keys.toFile(), password), password);
        var tls = javax.net.ssl.SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/apis/metrics.k8s.io/v1beta1", exchange -> {
            String[] path = exchange.getRequestURI().getPath().split("/");
            byte[] body = Json.bytes(
                    path.length < 6
                            ? Sample.yaml(
                                    "{kind: APIResourceList, apiVersion: v1, groupVersion: metrics.k8s.io/v1beta1, resources: [{name: pods, singularName: '', namespaced: true, kind: PodMetrics, verbs: [get, list]}]}")
                            : Map.of(
                                    "kind",
                                    "PodMetricsList",
                                    "apiVersion",
                                    "metrics.k8s.io/v1beta1",
                                    "items",
                                    rig.admin().pods().inNamespace(path[5]).withLabel("app").list().getItems().stream()
                                            .map(pod -> Map.of(
                                                    "metadata",
                                                    Map.of(
                                                            "name",
                                                            pod.getMetadata().getName()),
                                                    "timestamp",
                                                    Times.stamp(Instant.now()),
                                                    "window",
                                                    "30s",
                                                    "containers",
                                                    List.of(Map.of(
                                                            "name", "main", "usage", Map.of("cpu", millicores + "m")))))
                                            .toList()));
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        rig.kubectl().apply("""
            ---
            {apiVersion: v1, kind: Service, metadata: {name: metrics, namespace: default}, spec: {type: ExternalName, externalName: localhost}}
            ---
            {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1beta1.metrics.k8s.io}, spec: {group: metrics.k8s.io, version: v1beta1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {namespace: default, name: metrics, port: %d}}}
            """.formatted(server.getAddress().getPort()));
    }

    void report(int usage) {
        millicores = usage;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
