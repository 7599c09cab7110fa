package com.example.tenant.cnpg;

import com.example.tenant.naming.MetadataKeys;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pod of one PostgreSQL instance. */
public record InstanceFacts(
        String name,
        String uid,
        String cluster,
        boolean ready,
        @Nullable String restartToken) {
    public static Optional<InstanceFacts> of(Pod pod) {
        String cluster = MetadataKeys.label(pod, Cnpg.CLUSTER);
        if (cluster == null || !"instance".equals(MetadataKeys.label(pod, Cnpg.POD_ROLE))) {
            return Optional.empty();
        }
        boolean ready = !pod.isMarkedForDeletion() && io.fabric8.kubernetes.client.readiness.Readiness.isPodReady(pod);
        return Optional.of(new InstanceFacts(
                pod.getMetadata().getName(),
                pod.getMetadata().getUid(),
                cluster,
                ready,
                MetadataKeys.annotation(pod, Cnpg.RESTARTED_AT)));
    }
}
