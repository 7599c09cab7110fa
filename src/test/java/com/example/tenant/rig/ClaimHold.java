package com.example.tenant.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.util.Json;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;
import java.util.function.Consumer;

/** Keeps a database's claim from going, so that its archive can be damaged after the seal and before its verification. */
public final class ClaimHold implements AutoCloseable {
    private static final String FINALIZER = "example.com/held";

    private final Resource<PersistentVolumeClaim> claim;

    public ClaimHold(KubernetesClient admin, String namespace) {
        claim = admin.persistentVolumeClaims().inNamespace(namespace).withName("db-1");
        edit(held -> held.addFinalizer(FINALIZER));
    }

    /** Returns once the gate has deleted the Cluster, after which it no longer looks in the store. */
    public void awaitDeletion() {
        Eventually.holds(() -> assertThat(claim.require().isMarkedForDeletion()).isTrue());
    }

    private void edit(Consumer<PersistentVolumeClaim> change) {
        Eventually.holds(() -> {
            PersistentVolumeClaim held = claim.require();
            change.accept(held);
            claim.patch(
                    PatchContext.of(PatchType.JSON_MERGE),
                    Json.write(Map.of(
                            "metadata",
                            Map.of(
                                    "resourceVersion",
                                    held.getMetadata().getResourceVersion(),
                                    "finalizers",
                                    held.getFinalizers()))));
        });
    }

    @Override
    public void close() {
        edit(held -> held.removeFinalizer(FINALIZER));
    }
}
