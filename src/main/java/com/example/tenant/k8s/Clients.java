package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.utils.Utils;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds Kubernetes clients that share the project's JSON settings. */
public final class Clients {
    private static final int HTTP_UNPROCESSABLE = 422;
    /** Uses the shared mapper, so that a short-lived command introspects each model class only once. */
    private static final KubernetesSerialization SHARED = new TolerantSerialization(Json.MAPPER);

    /** Managed fields are half of most objects, and an update that omits them keeps them. */
    @JsonIgnoreProperties("managedFields")
    private interface WithoutManagedFields {}

    private static final KubernetesSerialization FOR_OPERATOR =
            new TolerantSerialization(Json.MAPPER.copy().addMixIn(ObjectMeta.class, WithoutManagedFields.class));

    private Clients() {}

    public static KubernetesClient connect(Config config) {
        return connect(config, SHARED, List.of());
    }

    /** The client retries only twice, because the reconcilers retry from fresh state with their own backoff. */
    public static KubernetesClient forOperator(Config config, String userAgent, Interceptor... interceptors) {
        return connect(
                new ConfigBuilder(config)
                        .withUserAgent(userAgent)
                        .withRequestRetryBackoffLimit(2)
                        .withRequestTimeout(30_000)
                        // For many small requests, HTTP/2 costs both sides about a sixth more CPU.
                        .withHttp2Disable(true)
                        .build(),
                FOR_OPERATOR,
                List.of(interceptors));
    }

    private static KubernetesClient connect(
            Config config, KubernetesSerialization json, List<Interceptor> interceptors) {
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withKubernetesSerialization(json)
                .withHttpClientFactory(new ApiConnections())
                .withHttpClientBuilderConsumer(http -> Stream.concat(Stream.of(Tables.ACCEPT), interceptors.stream())
                        .forEach(interceptor -> http.addOrReplaceInterceptor(
                                interceptor.getClass().getName(), interceptor)))
                .build();
    }

    /** The URL path of a kind's collection. */
    public static String path(Class<? extends HasMetadata> type, @Nullable String namespace) {
        String group = HasMetadata.getGroup(type);
        return (Utils.isNullOrEmpty(group) ? "/api/" : "/apis/" + group + "/") + HasMetadata.getVersion(type)
                + (namespace == null ? "" : "/namespaces/" + namespace) + "/" + HasMetadata.getPlural(type);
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

    /** Whether the API server rejected the request as invalid or forbidden. */
    public static boolean isRefusal(KubernetesClientException failure) {
        return Set.of(HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_FORBIDDEN, HTTP_UNPROCESSABLE)
                .contains(failure.getCode());
    }

    public static boolean isForbidden(KubernetesClientException e) {
        return e.getCode() == 403;
    }

    public static boolean isNotFound(RuntimeException failure) {
        return failure instanceof KubernetesClientException refusal
                && refusal.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
    }

    static void ignoringNotFound(Runnable request) {
        try {
            request.run();
        } catch (KubernetesClientException e) {
            if (!isNotFound(e)) {
                throw e;
            }
        }
    }
}
