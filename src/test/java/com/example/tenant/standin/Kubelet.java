package com.example.tenant.standin;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import com.example.tenant.util.Json;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Serves pods' logs to the API server, on loopback, as the node that the stand-in's pods are on. */
final class Kubelet implements AutoCloseable {
    static final String NODE = "stand-in";
    private static final String PASSWORD = "stand-in";
    private static final SSLContext TLS = Unchecked.get(Kubelet::selfSigned);

    private final Map<String, StringBuffer> logs = new ConcurrentHashMap<>();
    private final HttpsServer server =
            Unchecked.get(() -> HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));

    Kubelet(KubernetesClient client) {
        server.setHttpsConfigurator(new HttpsConfigurator(TLS));
        server.createContext("/containerLogs/", exchange -> {
            byte[] log = logs.getOrDefault(exchange.getRequestURI().getPath(), new StringBuffer())
                    .toString()
                    .getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(log);
            exchange.close();
        });
        server.start();
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(NODE)
                        .endMetadata()
                        .withNewStatus()
                        .addNewAddress("127.0.0.1", "InternalIP")
                        .withNewDaemonEndpoints()
                        .withNewKubeletEndpoint(server.getAddress().getPort())
                        .endDaemonEndpoints()
                        .endStatus()
                        .build())
                .create();
    }

    private static SSLContext selfSigned() throws Exception {
        Path file = Files.createTempDirectory("tenant-kubelet").resolve("keys");
        Programs.run(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=" + NODE,
                        "-storepass",
                        PASSWORD,
                        "-keystore",
                        file.toString())
                .orThrow();
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        Programs.run("rm", "-r", file.getParent().toString());
        var context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    void log(String namespace, String pod, String container, Map<String, ?> entry) {
        log(namespace, pod, container, Json.write(entry) + "\n");
    }

    void log(String namespace, String pod, String container, String text) {
        logs.computeIfAbsent("/containerLogs/" + namespace + "/" + pod + "/" + container, key -> new StringBuffer())
                .append(text);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
