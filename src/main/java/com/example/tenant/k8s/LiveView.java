package com.example.tenant.k8s;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the API server, bypassing the operator's caches. A list throws if its kind is not installed, so that it
 * is never mistaken for an empty one. It also throws if it contains an unreadable object.
 *
 * @param mayLag the kind that {@link #of} may take from the API server's own cache
 */
public record LiveView(
        KubernetesClient client,
        Conventions conventions,
        @Nullable Class<?> mayLag) implements View {
    public LiveView(KubernetesClient client, Conventions conventions) {
        this(client, conventions, null);
    }

    /** For display only. The API server's cache can lag briefly, but without it every object may be read from etcd. */
    public LiveView allowingStale(Class<? extends HasMetadata> type) {
        return new LiveView(client, conventions, type);
    }

    public Tables tables() {
        return new Tables(client);
    }

    @Override
    public <T extends HasMetadata> @Nullable T get(Class<T> type, @Nullable String namespace, String name) {
        T object = Clients.in(client, type, namespace).withName(name).get();
        return object == null ? null : readable(object);
    }

    @Override
    public <T extends HasMetadata> List<T> in(Class<T> type, String namespace) {
        return requireReadable(client.resources(type).inNamespace(namespace).list());
    }

    @Override
    public <T extends HasMetadata> List<T> of(Class<T> type, String owner) {
        return requireReadable(listOf(type, owner));
    }

    /** Includes unreadable objects. */
    public <T extends HasMetadata> KubernetesResourceList<T> listOf(Class<T> type, String owner) {
        var options = new ListOptions();
        options.setResourceVersion(type == mayLag ? "0" : null);
        var all = client.resources(type).inAnyNamespace();
        return conventions
                .ownerField(type)
                .map(field -> all.withField(field, owner))
                .orElseGet(() -> all.withLabels(conventions.labelsOf(owner)))
                .list(options);
    }

    public <T extends HasMetadata> List<T> inAllNamespaces(Class<T> type) {
        return requireReadable(client.resources(type).inAnyNamespace().list());
    }

    public <T extends HasMetadata> List<T> labelled(Class<T> type, String namespace, String selector) {
        return requireReadable(client.resources(type)
                .inNamespace(namespace)
                .withLabelSelector(selector)
                .list());
    }

    private <T extends HasMetadata> List<T> requireReadable(KubernetesResourceList<T> list) {
        return list.getItems().stream().map(this::readable).toList();
    }

    private <T extends HasMetadata> T readable(T object) {
        return Unreadable.require(object, conventions.toleratesUnreadable(object));
    }

    /** Returns an empty list if the kind is not installed. */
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
