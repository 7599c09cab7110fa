package com.example.tenant.kube;

import com.example.tenant.model.Marks;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads from the API server itself. A list of a kind that is not installed throws, and never reads as empty. */
public record LiveView(KubernetesClient client) implements View {
    @Override
    public <T extends HasMetadata> @Nullable T get(Class<T> type, @Nullable String namespace, String name) {
        return Clients.in(client, type, namespace).withName(name).get();
    }

    @Override
    public <T extends HasMetadata> List<T> in(Class<T> type, String namespace) {
        return client.resources(type).inNamespace(namespace).list().getItems();
    }

    @Override
    public <T extends HasMetadata> List<T> of(Class<T> type, String tenant) {
        return client.resources(type).withLabels(Marks.of(tenant)).list().getItems();
    }

    public <T extends HasMetadata> List<T> labelled(Class<T> type, String namespace, String selector) {
        return client.resources(type)
                .inNamespace(namespace)
                .withLabelSelector(selector)
                .list()
                .getItems();
    }

    /** For kinds whose absence from the cluster just means that there are none. */
    public static <T> List<T> ifInstalled(Supplier<List<T>> read) {
        try {
            return read.get();
        } catch (KubernetesClientException e) {
            if (Clients.isNotFound(e)) {
                return List.of();
            }
            throw e;
        }
    }
}
