package com.example.tenant.cnpg;

import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at the pods of a restore's Job. Their logs are the only place where CNPG says why a restore failed. */
@Shell
public record RestoreJobs(LiveView live, PodLogs logs) {
    public RestoreJobs(Kube kube) {
        this(kube.live(), new PodLogs(kube));
    }

    /** Whether the Job has used up its retries. */
    public boolean gaveUp(Cluster cluster) {
        return new ClusterObjects(live, cluster)
                .list(Job.class, Cnpg.JOB_ROLE).stream()
                        .anyMatch(job -> new JobResult(live, job).failed()
                                && !Times.created(job).isBefore(Times.created(cluster)));
    }

    /** The WAL position that the Cluster's restore must reach. */
    public static @Nullable String targetLsn(Cluster cluster) {
        return Json.tree(cluster.getSpec().getBootstrap())
                .at("/recovery/recoveryTarget/targetLSN")
                .textValue();
    }

    /** Oldest first. The values of the namespace's Secrets, and of the given Secrets, are redacted. */
    public List<FailedTry> failedTries(Cluster cluster, List<Secret> sourceSecrets) {
        return failedTries(cluster, Cnpg.JOB_ROLE, sourceSecrets).toList();
    }

    /** The pod of the attempt that is scheduled, running or has succeeded. */
    public Optional<Pod> currentTry(Cluster cluster) {
        return new ClusterObjects(live, cluster)
                .list(Pod.class, Cnpg.JOB_ROLE).stream()
                        .filter(pod -> !"Failed".equals(pod.getStatus().getPhase())
                                && pod.getSpec().getNodeName() != null)
                        .findFirst();
    }

    /** The time of the last replayed commit, from the restore pod's log. CNPG deletes the pod once an instance runs. */
    public Optional<Instant> lastCommit(Cluster cluster) {
        return currentTry(cluster).flatMap(pod -> LogCauses.lastCommit(logs.logs(pod)));
    }

    /** Why the Job with that role first failed. */
    public Optional<String> failure(Cluster cluster, String role) {
        return failedTries(cluster, Cnpg.JOB_ROLE + "=" + role, List.of())
                .findFirst()
                .map(FailedTry::cause);
    }

    private Stream<FailedTry> failedTries(Cluster cluster, String selector, List<Secret> sourceSecrets) {
        String namespace = cluster.getMetadata().getNamespace();
        Instant since = Times.created(cluster);
        return new ClusterObjects(live, cluster)
                .list(Pod.class, selector).stream()
                        .filter(pod -> "Failed".equals(pod.getStatus().getPhase())
                                && !pod.isMarkedForDeletion()
                                && !Times.created(pod).isBefore(since))
                        .sorted(Comparator.comparing(Times::created))
                        .map(pod -> FailedTry.of(
                                pod.getMetadata().getName(),
                                logs.logs(pod) + "\n" + JobResult.terminationMessages(pod),
                                logs.secrets(namespace, sourceSecrets),
                                targetLsn(cluster) != null));
    }
}
