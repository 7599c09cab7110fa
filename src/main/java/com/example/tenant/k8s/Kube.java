package com.example.tenant.k8s;

import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.InstantSource;

/** Everything that reads from or writes to the cluster, wired together. */
public record Kube(
        Caches caches,
        LiveView live,
        Writer writer,
        Applier applier,
        Remover remover,
        Events events,
        InstantSource clock) {
    public static Kube of(KubernetesClient client, Caches caches, Conventions conventions, InstantSource clock) {
        var writer = new Writer(client, caches);
        var remover = new Remover(writer, conventions);
        return new Kube(
                caches,
                new LiveView(client, conventions),
                writer,
                new Applier(writer, remover, conventions),
                remover,
                new Events(client, conventions.manager(), clock),
                clock);
    }

    public void warn(HasMetadata about, Reason reason, String message) {
        events.record(about, new Notice(true, reason, message));
    }

    public void inform(HasMetadata about, Reason reason, String message) {
        events.record(about, new Notice(false, reason, message));
    }

    /** The operator reads the time only here, so that a test can set it. */
    public Instant now() {
        return clock.instant();
    }
}
