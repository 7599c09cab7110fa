package com.example.tenant.kube;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.Json;
import com.example.tenant.model.Times;
import com.example.tenant.restore.RestoreLogs;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks at the pods of a restore's Job. Their logs are the only place where CNPG says why a restore failed. */
public record RestoreJobs(LiveView live, Caches caches) {
    private static final int LOG_LINES = 200;

    /** Whether the Job has used up its tries. */
    public boolean gaveUp(Cluster cluster) {
        return live.labelled(Job.class, cluster.getMetadata().getNamespace(), ofJobs(cluster)).stream()
                .anyMatch(job -> is(job, "Failed") && !Times.created(job).isBefore(Times.created(cluster)));
    }

    public static boolean is(Job job, String type) {
        return job.getStatus() != null
                && job.getStatus().getConditions().stream()
                        .anyMatch(condition -> condition.getType().equals(type)
                                && condition.getStatus().equals("True"));
    }

    private static String ofJobs(Cluster cluster) {
        return Cnpg.CLUSTER + "=" + cluster.getMetadata().getName() + "," + Cnpg.JOB_ROLE;
    }

    /** The cause, once a try has failed, without the values of the namespace's Secrets or of those given. */
    public Optional<String> failure(Cluster cluster, List<Secret> formerlyLent) {
        String namespace = cluster.getMetadata().getNamespace();
        Instant since = Times.created(cluster);
        return live.labelled(Pod.class, namespace, ofJobs(cluster)).stream()
                .filter(pod -> "Failed".equals(pod.getStatus().getPhase())
                        && !pod.isMarkedForDeletion()
                        && !Times.created(pod).isBefore(since))
                .min(Comparator.comparing(Times::created))
                .map(pod -> {
                    List<String> secrets = Stream.concat(
                                    caches.in(Secret.class, namespace).stream(), formerlyLent.stream())
                            .filter(secret -> !Component.DATABASE.has(secret))
                            .flatMap(secret -> secret.getData().values().stream())
                            .map(value -> new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8))
                            .toList();
                    String log = Stream.concat(
                                    pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                            .map(container -> log(pod, container.getName()))
                            .collect(Collectors.joining("\n"));
                    String cause = RestoreLogs.cause(log + "\n" + terminationMessages(pod), secrets);
                    return (cause.isEmpty() ? "no cause is logged" : cause) + " (see the log of the pod "
                            + pod.getMetadata().getName() + ")";
                });
    }

    public static String terminationMessages(Pod pod) {
        return String.join(
                "\n", Json.tree(pod.getStatus()).path("containerStatuses").findValuesAsText("message"));
    }

    private String log(Pod pod, String container) {
        try {
            return requireNonNullElse(
                    live.client()
                            .pods()
                            .resource(pod)
                            .inContainer(container)
                            .tailingLines(LOG_LINES)
                            .withReadyWaitTimeout(0)
                            .getLog(),
                    "");
        } catch (KubernetesClientException e) {
            return "";
        }
    }
}
