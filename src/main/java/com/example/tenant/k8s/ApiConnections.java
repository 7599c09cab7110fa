package com.example.tenant.k8s;

import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.CipherSuite;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;

/** Configures the HTTP connections to the API server. */
final class ApiConnections extends OkHttpClientFactory {
    /** The default of five idle connections would make a burst of passes repeat many TLS handshakes. */
    private static final int IDLE = 64;

    @Override
    protected OkHttpClient.Builder newOkHttpClientBuilder() {
        return super.newOkHttpClientBuilder()
                .connectionPool(new ConnectionPool(IDLE, 1, TimeUnit.MINUTES))
                // The Kubernetes client retries too, and only its retries go through the leader lease check.
                .retryOnConnectionFailure(false);
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder builder) {
        builder.connectionSpecs(builder.build().connectionSpecs().stream()
                .map(ApiConnections::preferringChaCha)
                .toList());
    }

    /**
     * Without the optimizing compiler Java has no hardware AES, and AES then costs four times as much. Only the order
     * of the cipher suites changes, so a server that allows only AES still works.
     */
    private static ConnectionSpec preferringChaCha(ConnectionSpec spec) {
        List<CipherSuite> suites = spec.cipherSuites();
        return suites == null
                ? spec
                : new ConnectionSpec.Builder(spec)
                        .cipherSuites(suites.stream()
                                .sorted(Comparator.comparing(
                                        suite -> !suite.javaName().contains("CHACHA20")))
                                .toArray(CipherSuite[]::new))
                        .build();
    }
}
