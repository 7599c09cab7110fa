package com.example.tenant.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.tenant.k8s.Clients;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class MessagesTest {
    @Test
    void aTimeOutIsNotReportedAsTheSocketThatWasClosedForIt() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var client = Clients.connect(new ConfigBuilder(Config.empty())
                        .withMasterUrl("http://127.0.0.1:" + silent.getLocalPort())
                        .withRequestTimeout(200)
                        .withRequestRetryBackoffLimit(0)
                        .build())) {
            assertThatThrownBy(() -> client.namespaces().list())
                    .extracting(Messages::cause)
                    .isEqualTo("the request timed out");
        }
    }

    @Test
    void anUnknownFieldIsNamedWithoutTheObjectThatHasIt() {
        var refusal = new KubernetesClientException(new StatusBuilder()
                .withCode(422)
                .withMessage(
                        " \"\" is invalid: patch: Invalid value: \"{\\\"env\\\":\\\"hunter2\\\"}\": strict decoding error: unknown field \"spec.typo\"")
                .build());

        assertThat(Messages.cause(refusal)).isEqualTo("strict decoding error: unknown field \"spec.typo\"");
    }
}
