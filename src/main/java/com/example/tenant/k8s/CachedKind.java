package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kind that is cached.
 *
 * @param fields the fields that are cached besides metadata; a change to any other field is not reported
 * @param owner the index key by which {@link Caches#of} finds a cluster-scoped object
 * @param summary what {@link Caches#where} searches without decoding the object
 */
public record CachedKind<T extends HasMetadata>(
        Class<T> type,
        Selection selection,
        Projection<T> fields,
        Function<T, @Nullable String> owner,
        Function<T, @Nullable Object> summary) {
    private static final Projection<ObjectMeta> METADATA = Projection.of(ObjectMeta::new)
            .keep(ObjectMeta::getName, ObjectMeta::setName)
            .keep(ObjectMeta::getNamespace, ObjectMeta::setNamespace)
            .keep(ObjectMeta::getUid, ObjectMeta::setUid)
            .keep(ObjectMeta::getGeneration, ObjectMeta::setGeneration)
            .keep(ObjectMeta::getLabels, ObjectMeta::setLabels)
            .keep(CachedKind::withoutLastApplied, ObjectMeta::setAnnotations)
            .keep(ObjectMeta::getCreationTimestamp, ObjectMeta::setCreationTimestamp)
            .keep(ObjectMeta::getDeletionTimestamp, ObjectMeta::setDeletionTimestamp)
            .keep(ObjectMeta::getOwnerReferences, ObjectMeta::setOwnerReferences)
            .keep(ObjectMeta::getFinalizers, ObjectMeta::setFinalizers);

    /** Which objects of the kind are watched. */
    public record Selection(
            @Nullable String namespace, @Nullable String labelSelector, Map<String, String> fields) {
        public static final Selection ALL = new Selection(null, null, Map.of());

        public static Selection labelled(String selector) {
            return new Selection(null, selector, Map.of());
        }
    }

    public CachedKind(Class<T> type, Selection selection, Projection<T> fields) {
        this(type, selection, fields, object -> null, object -> null);
    }

    public CachedKind<T> ownedBy(Function<T, @Nullable String> name) {
        return new CachedKind<>(type, selection, fields, name, summary);
    }

    public CachedKind<T> summarizedBy(Function<T, @Nullable Object> value) {
        return new CachedKind<>(type, selection, fields, owner, value);
    }

    Informable<T> select(KubernetesClient client) {
        var objects = (selection.namespace() == null
                        ? client.resources(type).inAnyNamespace()
                        : client.resources(type).inNamespace(selection.namespace()))
                .withFields(selection.fields());
        return selection.labelSelector() == null ? objects : objects.withLabelSelector(selection.labelSelector());
    }

    /** Omits the resource version, so that equal bytes mean that no cached field changed. */
    byte[] encode(T object) {
        T reduced = fields.apply(object);
        reduced.setMetadata(METADATA.apply(object.getMetadata()));
        return Json.bytes(Json.tree(reduced).without(List.of("apiVersion", "kind")));
    }

    private static Map<String, String> withoutLastApplied(ObjectMeta metadata) {
        Map<String, String> annotations = new LinkedHashMap<>(Optionals.orEmpty(metadata.getAnnotations()));
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        return annotations;
    }
}
