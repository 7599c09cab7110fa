package com.example.tenant.kube;

import io.fabric8.kubernetes.client.KubernetesClient;

/** Everything that reads from or writes to the cluster, wired together. */
public record Kube(
        Caches caches,
        LiveView live,
        Writer writer,
        Applier applier,
        Remover remover,
        Events events,
        PodLogs logs,
        RestoreJobs restoreJobs) {
    public static Kube of(KubernetesClient client, Caches caches) {
        var live = new LiveView(client);
        var writer = new Writer(client, caches);
        var remover = new Remover(writer);
        var logs = new PodLogs(live, caches);
        return new Kube(
                caches,
                live,
                writer,
                new Applier(writer, remover),
                remover,
                new Events(client),
                logs,
                new RestoreJobs(live, logs));
    }
}
