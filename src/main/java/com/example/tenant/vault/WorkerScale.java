package com.example.tenant.vault;

import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs the chart's workers while an archive has more than one location or there is a HistoryQuery, and none otherwise. */
@Shell
public record WorkerScale(Kube kube, Installation installation, Runnable wake, Set<String> needs) {

    public WorkerScale(Kube kube, Installation installation, Runnable wake) {
        this(kube, installation, wake, ConcurrentHashMap.newKeySet());
    }

    public void observe(Caches.Change change) {
        ObjectMeta metadata = change.object().getMetadata();
        if (change.object() instanceof TenantArchive archive && !Unreadable.isPartial(archive)) {
            // A former location needs them too, since a restore reads it through their gateway.
            boolean needed = !change.deleted()
                    && archive.getSpec().inspects()
                    && !archive.getSpec().otherLocations().isEmpty();
            note(archive, needed);
        } else if (change.object() instanceof HistoryQuery query) {
            note(query, !change.deleted());
        } else if (change.object() instanceof Deployment && metadata.getName().equals(Names.VAULT_WORKERS)) {
            wake.run();
        }
    }

    private void note(HasMetadata object, boolean needed) {
        String key =
                object.getMetadata().getNamespace() + "/" + object.getMetadata().getName();
        if (needed ? needs.add(key) : needs.remove(key)) {
            wake.run();
        }
    }

    /** Returns when to run again, which is never by itself. */
    public Optional<Duration> run() {
        int wanted = needs.isEmpty() ? 0 : installation.workers().count();
        kube.caches()
                .find(Deployment.class, installation.namespace(), Names.VAULT_WORKERS)
                .filter(workers -> !Objects.equals(workers.getSpec().getReplicas(), wanted))
                .ifPresent(workers ->
                        kube.writer().patch(workers, Json.tree(Map.of("spec", Map.of("replicas", wanted)))));
        return Optional.empty();
    }
}
