package com.example.tenant.k8s;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Preconditions;
import io.fabric8.kubernetes.client.KubernetesClient;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only class that deletes. An object with data needs a {@link DeletePermit}. Every delete checks the UID. */
public record Remover(Writer writer, Conventions conventions) {
    private static final Logger LOG = LoggerFactory.getLogger(Remover.class);

    public void remove(DeletePermit permit) {
        delete(permit.object(), permit.onlyIfUnchanged(), permit.ground());
    }

    /** Sends the patch that lets the object's controller destroy the underlying data. */
    public void allowDataDeletion(DeletePermit permit, ObjectNode patch) {
        Clients.ignoringNotFound(() -> {
            writer.patchIfUnchanged(permit.object(), patch);
            LOG.info(
                    "Allowed the deletion of the data of {} with UID {}: {}",
                    permit.object(),
                    permit.object().uid(),
                    permit.ground());
        });
    }

    /** Deletes an object that contains no data. */
    public void discard(HasMetadata object) {
        if (!conventions.isDisposable(object)) {
            throw new IllegalArgumentException("a " + object.getKind() + " is deleted only with the gate's clearance");
        }
        ObjectNode patch = conventions.beforeDiscarding(object);
        if (!patch.isEmpty()) {
            Clients.ignoringNotFound(() -> writer.patch(object, patch));
        }
        delete(ObjectRef.of(object), false, "it holds no data");
    }

    /** Deletes an object that has no dependents, and whose finalizer decides what else is deleted. */
    public static void requestDeletion(KubernetesClient client, HasMetadata object) {
        send(client, ObjectRef.of(object), null, "Background", "a user requested it");
    }

    private void delete(ObjectRef object, boolean onlyIfUnchanged, String ground) {
        send(
                writer.client(),
                object,
                onlyIfUnchanged ? object.resourceVersion() : null,
                conventions.orphansDependents(object.type()) ? "Orphan" : "Background",
                ground);
    }

    /** The client's own delete cannot send a UID precondition. */
    private static void send(
            KubernetesClient client,
            ObjectRef object,
            @Nullable String resourceVersion,
            String propagation,
            String ground) {
        var options = new DeleteOptionsBuilder()
                .withPropagationPolicy(propagation)
                .withPreconditions(new Preconditions(resourceVersion, object.uid()))
                .build();
        Clients.ignoringNotFound(() -> {
            client.raw(Clients.path(object.type(), object.namespace()) + "/" + object.name(), "DELETE", options);
            LOG.info("Deleted {} with UID {}: {}", object, object.uid(), ground);
        });
    }
}
