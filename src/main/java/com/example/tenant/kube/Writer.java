package com.example.tenant.kube;

import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Ref;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plain writes, each visible in the caches at once. */
public record Writer(KubernetesClient client, Caches caches) {

    public <T extends HasMetadata> T create(T object) {
        return caches.write(object, () -> client.resource(object).create());
    }

    /** Fails with a conflict if the object has changed since it was read. */
    public <T extends HasMetadata> T update(T object) {
        return caches.write(object, () -> client.resource(object).update());
    }

    /** Fails with a conflict if the object has changed since it was read. */
    public <T extends HasMetadata> T updateStatus(T object) {
        return caches.write(object, () -> client.resource(object).updateStatus());
    }

    /** Never creates, and never touches a namesake that has taken the object's place. */
    public <T extends HasMetadata> T patch(T object, ObjectNode mergePatch) {
        mergePatch
                .withObjectProperty("metadata")
                .put("uid", object.getMetadata().getUid());
        return caches.write(
                object,
                () -> client.resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), mergePatch.toString()));
    }

    /** Fails with a conflict if the object has changed since it was seen. */
    public void patchAsSeen(Ref object, ObjectNode mergePatch) {
        mergePatch.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
        HasMetadata name = Json.as(
                Map.of(
                        "metadata",
                        new ObjectMetaBuilder()
                                .withName(object.name())
                                .withNamespace(object.namespace())
                                .withUid(object.uid())
                                .withResourceVersion(object.resourceVersion())
                                .build()),
                object.type());
        patch(name, mergePatch);
    }

    /** A null value takes the annotation off. */
    public void annotate(HasMetadata object, String key, @Nullable String value) {
        if (!Objects.equals(Marks.annotation(object, key), value)) {
            ObjectNode patch = Json.object();
            patch.withObjectProperty("metadata")
                    .withObjectProperty("annotations")
                    .put(key, value);
            patch(object, patch);
        }
    }
}
