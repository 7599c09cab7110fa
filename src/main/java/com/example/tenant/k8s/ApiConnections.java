package com.example.tenant.k8s;

import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.CipherSuite;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;

/** How connections to the API server are made and kept. */
final class ApiConnections extends OkHttpClientFactory {
    /** By default five are kept, and a burst of passes would shake hands again and again. */
    private static final int IDLE = 64;

    @Override
    protected OkHttpClient.Builder newOkHttpClientBuilder() {
        return super.newOkHttpClientBuilder()
                .connectionPool(new ConnectionPool(IDLE, 1, TimeUnit.MINUTES))
                // The Kubernetes client retries too, and only its tries pass the check for the lease.
                .retryOnConnectionFailure(false);
    }

    @Override
    protected void additionalConfig(OkHttpClient.Builder builder) {
        builder.connectionSpecs(builder.build().connectionSpecs().stream()
                .map(ApiConnections::preferringChaCha)
                .toList());
    }

    /**
     * Without the optimizing compiler Java has no hardware AES, which then costs four times as much. The same suites are
     * offered, so a server that allows only AES still has it.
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
