package com.example.tenant.k8s;

import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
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
}
