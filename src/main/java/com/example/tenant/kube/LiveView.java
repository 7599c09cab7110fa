package com.example.tenant.kube;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.Api;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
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

    /** Every archive, without the Tenant's spec that makes up most of its size. */
    public List<TenantArchive> storesOfAll() {
        String listed = requireNonNull(client.raw("/apis/" + Api.GROUP + "/" + Api.VERSION + "/tenantarchives"));
        return Json.read(listed, Listed.class).items().stream()
                .map(item -> Archives.of(
                        new ObjectMetaBuilder().withName(item.metadata().name()).build(), item.spec()))
                .toList();
    }

    private record Listed(List<Item> items) {}

    private record Item(
            Name metadata,
            @JsonIgnoreProperties("tenantSpec") ArchiveSpec spec) {}

    private record Name(String name) {}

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
