package com.example.tenant.k8s;

import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Plain writes, each visible in the caches at once. */
public record Writer(KubernetesClient client, Caches caches) {

    public <T extends HasMetadata> T create(T object) {
        return create(object, FieldValidateable.Validation.WARN);
    }

    <T extends HasMetadata> T create(T object, FieldValidateable.Validation validation) {
        return caches.write(
                object,
                () -> client.resource(object).fieldValidation(validation).create());
    }

    /** Sends only what differs, if anything. Fails with a conflict if the object has changed since it was seen. */
    public <T extends HasMetadata> T change(T seen, T wanted) {
        ObjectNode patch = MergePatch.between(seen, wanted);
        if (patch.isEmpty()) {
            return seen;
        }
        patch.withObjectProperty("metadata")
                .put("resourceVersion", seen.getMetadata().getResourceVersion());
        return patch(seen, patch);
    }

    /** Fails with a conflict if the object has changed since it was read. */
    public <T extends HasMetadata> T updateStatus(T object) {
        return caches.write(object, () -> client.resource(object).updateStatus());
    }

    /** Never creates the object, and fails if it was replaced by another of the same name. */
    public <T extends HasMetadata> T patch(T object, ObjectNode mergePatch) {
        return patch(object, mergePatch, FieldValidateable.Validation.WARN);
    }

    <T extends HasMetadata> T patch(T object, ObjectNode mergePatch, FieldValidateable.Validation validation) {
        mergePatch
                .withObjectProperty("metadata")
                .put("uid", object.getMetadata().getUid());
        return caches.write(
                object,
                () -> client.resource(object)
                        .fieldValidation(validation)
                        .patch(PatchContext.of(PatchType.JSON_MERGE), mergePatch.toString()));
    }

    /** Fails with a conflict if the object has changed since it was seen. */
    public void patchIfUnchanged(ObjectRef object, ObjectNode mergePatch) {
        mergePatch.withObjectProperty("metadata").put("resourceVersion", object.resourceVersion());
        ObjectMeta meta = new ObjectMetaBuilder()
                .withName(object.name())
                .withNamespace(object.namespace())
                .withUid(object.uid())
                .withResourceVersion(object.resourceVersion())
                .build();
        HasMetadata name = Json.as(Map.of("metadata", meta), object.type());
        patch(name, mergePatch);
    }

    /** Fails with a conflict if the object has changed since it was seen. */
    public void removeOwnerReferences(ObjectRef object) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putNull("ownerReferences");
        patchIfUnchanged(object, patch);
    }

    /** Sends nothing if the object has it. Fails with a conflict if the object has changed since it was seen. */
    public <T extends HasMetadata> T addFinalizer(T seen, String finalizer) {
        if (seen.hasFinalizer(finalizer)) {
            return seen;
        }
        T wanted = Json.copy(seen);
        wanted.addFinalizer(finalizer);
        return change(seen, wanted);
    }

    /**
     * Fails with a conflict if the object has changed since it was seen. The SDK's version retries by name, so it can
     * remove the finalizer of a new object of the same name, and then ignores that object's timers.
     */
    public void removeFinalizer(HasMetadata seen, String finalizer) {
        if (!seen.hasFinalizer(finalizer)) {
            return;
        }
        ObjectMeta meta = seen.getMetadata();
        List<String> remaining = new ArrayList<>(meta.getFinalizers());
        remaining.removeIf(finalizer::equals);
        Map<String, Object> patch =
                Map.of("uid", meta.getUid(), "resourceVersion", meta.getResourceVersion(), "finalizers", remaining);
        String body = Json.write(Map.of("metadata", patch));
        // Bypass the caches, which would otherwise keep an object that this patch has just let be deleted.
        Clients.ignoringNotFound(() -> client.resource(seen).patch(PatchContext.of(PatchType.JSON_MERGE), body));
    }

    /** A null value removes the annotation. */
    public void annotate(HasMetadata object, String key, @Nullable String value) {
        if (!Objects.equals(
                Optionals.orEmpty(object.getMetadata().getAnnotations()).get(key), value)) {
            patch(object, MergePatch.annotation(key, value));
        }
    }

    /** Fails if the object was replaced by another of the same name. */
    public <T extends HasMetadata> T patchStatus(T object, ObjectNode mergePatch) {
        mergePatch
                .withObjectProperty("metadata")
                .put("uid", object.getMetadata().getUid());
        return caches.write(
                object,
                () -> client.resource(object)
                        .subresource("status")
                        .patch(PatchContext.of(PatchType.JSON_MERGE), mergePatch.toString()));
    }
}
