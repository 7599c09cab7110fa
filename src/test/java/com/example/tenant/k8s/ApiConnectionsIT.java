package com.example.tenant.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.rig.Rig;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientImpl;
import java.io.IOException;
import okhttp3.CipherSuite;
import okhttp3.ConnectionSpec;
import okhttp3.Request;
import org.junit.jupiter.api.Test;

class ApiConnectionsIT {
    @Test
    void theOperatorDoesNotReadManagedFields() {
        try (var client = Clients.forOperator(Rig.shared().asOperator().config(), "test")) {
            assertThat(client.namespaces()
                            .withName("default")
                            .get()
                            .getMetadata()
                            .getManagedFields())
                    .isEmpty();
            assertThat(Rig.shared()
                            .admin()
                            .namespaces()
                            .withName("default")
                            .get()
                            .getMetadata()
                            .getManagedFields())
                    .isNotEmpty();
        }
    }

    @Test
    void theApiServerAgreesToChaChaAndIsOfferedAllOtherSuitesToo() throws IOException {
        try (var client = Clients.forOperator(Rig.shared().asOperator().config(), "test")) {
            var http = ((OkHttpClientImpl) client.getHttpClient()).getOkHttpClient();
            var request =
                    new Request.Builder().url(client.getMasterUrl() + "version").build();
            try (var response = http.newCall(request).execute()) {
                assertThat(response.handshake().cipherSuite()).isEqualTo(CipherSuite.TLS_CHACHA20_POLY1305_SHA256);
            }
            assertThat(http.connectionSpecs().get(0).cipherSuites())
                    .containsExactlyInAnyOrderElementsOf(ConnectionSpec.MODERN_TLS.cipherSuites());
        }
    }
}
