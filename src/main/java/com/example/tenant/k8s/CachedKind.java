package com.example.tenant.k8s;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A kind that is cached.
 *
 * @param fields the {@link Projection} paths that are kept besides metadata; a change elsewhere is not reported
 * @param owner the index key by which {@link Caches#of} finds a cluster-scoped object
 * @param subject the namespace that a cluster-scoped object describes, if it says
 * @param summary what {@link Caches#where} searches without decoding the object
 */
public record CachedKind<T extends HasMetadata>(
        Class<T> type,
        Selection selection,
        List<String> fields,
        Function<T, @Nullable String> owner,
        Function<T, @Nullable String> subject,
        Function<T, @Nullable Object> summary) {
    /** Without the resource version, so that equal bytes mean that nothing of interest changed. */
    private static final String METADATA =
            "metadata: name, namespace, uid, generation, labels, annotations, creationTimestamp, deletionTimestamp, ownerReferences, finalizers";

    /** Which objects of the kind are watched. */
    public record Selection(
            @Nullable String namespace, @Nullable String labelSelector, Map<String, String> fields) {
        public static final Selection ALL = new Selection(null, null, Map.of());

        public static Selection labelled(String selector) {
            return new Selection(null, selector, Map.of());
        }
    }

    public CachedKind(Class<T> type, Selection selection, String... fields) {
        this(type, selection, List.of(fields), object -> null, object -> null, object -> null);
    }

    public CachedKind<T> ownedBy(Function<T, @Nullable String> name) {
        return new CachedKind<>(type, selection, fields, name, subject, summary);
    }

    public CachedKind<T> describing(Function<T, @Nullable String> namespace) {
        return new CachedKind<>(type, selection, fields, owner, namespace, summary);
    }

    public CachedKind<T> summarizedBy(Function<T, @Nullable Object> value) {
        return new CachedKind<>(type, selection, fields, owner, subject, value);
    }

    Informable<T> select(KubernetesClient client) {
        var objects = (selection.namespace() == null
                        ? client.resources(type).inAnyNamespace()
                        : client.resources(type).inNamespace(selection.namespace()))
                .withFields(selection.fields());
        return selection.labelSelector() == null ? objects : objects.withLabelSelector(selection.labelSelector());
    }

    Projection projection() {
        return new Projection(
                Stream.concat(Stream.of(METADATA), fields.stream()).toList());
    }
}
