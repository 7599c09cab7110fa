package com.example.tenant.kube;

import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import org.jspecify.annotations.Nullable;

/** Builds Kubernetes clients that share the project's JSON settings. */
public final class Clients {
    private Clients() {}

    public static KubernetesClientBuilder builder(Config config) {
        return new KubernetesClientBuilder().withConfig(config).withKubernetesSerialization(Json.SERIALIZATION);
    }

    /** The reconcilers retry with a backoff of their own, from fresh evidence, so the client gives up early. */
    public static Config forOperator(Config config) {
        return new ConfigBuilder(config)
                .withUserAgent(Marks.OPERATOR)
                .withRequestRetryBackoffLimit(2)
                .withRequestTimeout(30_000)
                // For many small requests, HTTP/2 costs both sides about a sixth more CPU.
                .withHttp2Disable(true)
                .build();
    }

    static <T extends HasMetadata> NonNamespaceOperation<T, KubernetesResourceList<T>, Resource<T>> in(
            KubernetesClient client, Class<T> type, @Nullable String namespace) {
        return namespace == null
                ? client.resources(type)
                : client.resources(type).inNamespace(namespace);
    }

    public static boolean isConflict(RuntimeException failure) {
        return failure instanceof KubernetesClientException refusal
                && refusal.getCode() == HttpURLConnection.HTTP_CONFLICT;
    }

    public static boolean isNotFound(RuntimeException failure) {
        return failure instanceof KubernetesClientException refusal
                && refusal.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
    }
}
