package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Clients;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds in a database's pods the causes that CNPG's statuses leave out. Secret values are redacted. */
@Shell
public record PodLogs(LiveView live, Caches caches) {
    public PodLogs(Kube kube) {
        this(kube.live(), kube.caches());
    }

    private static final int LOG_LINES = 200;
    private static final int LOG_BYTES = 1 << 20;

    /** The latest error of the Barman sidecar in the primary's pod. */
    public Optional<String> latestStoreError(ClusterFacts cluster) {
        String namespace = cluster.namespace();
        return Optional.ofNullable(cluster.primary())
                .flatMap(pod -> LogCauses.latest(log(namespace, pod, Cnpg.SIDECAR), secrets(namespace, List.of())));
    }

    /** Why one of the Cluster's pods is not ready, or one of its Jobs has not finished. */
    public Optional<String> whyNotReady(ClusterFacts cluster) {
        return ClusterObjects.of(live, cluster).list(Pod.class).stream()
                .filter(pod -> !pod.isMarkedForDeletion()
                        && !"Succeeded".equals(pod.getStatus().getPhase()))
                // Failed restore attempts are reported separately, and are irrelevant once a later one has succeeded.
                .filter(pod -> !"Failed".equals(pod.getStatus().getPhase())
                        || !"full-recovery".equals(MetadataKeys.label(pod, Cnpg.JOB_ROLE)))
                .filter(pod -> MetadataKeys.label(pod, Cnpg.JOB_ROLE) != null
                        || InstanceFacts.of(pod)
                                .filter(instance -> !instance.ready())
                                .isPresent())
                .flatMap(pod -> whyNotReady(pod).stream())
                .findFirst();
    }

    private Optional<String> whyNotReady(Pod pod) {
        JsonNode status = Json.tree(pod.getStatus());
        Stream<JsonNode> unscheduled = status.path("conditions")
                .valueStream()
                .filter(condition -> condition.path("reason").asText().equals("Unschedulable"));
        return LogCauses.latest(logs(pod), secrets(pod.getMetadata().getNamespace(), List.of()))
                .or(() -> Stream.concat(unscheduled, status.findValues("waiting").stream())
                        .filter(state -> state.has("message"))
                        .map(state -> state.path("message").asText())
                        .findFirst())
                .map(cause -> "the pod " + pod.getMetadata().getName() + " says: " + cause);
    }

    List<String> secrets(String namespace, List<Secret> others) {
        return Stream.concat(caches.in(Secret.class, namespace).stream(), others.stream())
                // In a login Secret only the password is redacted; its other values are names that an error may need.
                .flatMap(secret -> Component.DATABASE.has(secret) || "kubernetes.io/basic-auth".equals(secret.getType())
                        ? Stream.ofNullable(secret.getData().get("password"))
                        : secret.getData().values().stream())
                .map(value -> new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8))
                .toList();
    }

    String logs(Pod pod) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .map(container ->
                        log(pod.getMetadata().getNamespace(), pod.getMetadata().getName(), container.getName()))
                .collect(Collectors.joining("\n"));
    }

    private String log(String namespace, String pod, String container) {
        String path = Clients.path(Pod.class, namespace) + "/" + URLEncoder.encode(pod, StandardCharsets.UTF_8)
                + "/log?container=" + container + "&tailLines=" + LOG_LINES + "&limitBytes=" + LOG_BYTES;
        try {
            return requireNonNullElse(live.client().raw(path), "");
        } catch (KubernetesClientException e) {
            return "";
        }
    }
}
