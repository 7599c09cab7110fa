package com.example.tenant.database;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.k8s.Kube;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs Jobs that query a database, and retries a failed Job after a delay. */
@Shell
public record QueryJobs(Kube kube) {
    static final Duration RETRY = Duration.ofMinutes(2);
    private static final Duration START = Duration.ofMinutes(1);

    /** While the Job runs, it has not succeeded and has no failure. */
    record QueryJobResult(boolean succeeded, @Nullable String failure) {}

    /** Requires all instances to be ready: a Job could use up the quota that an instance needs to restart. */
    static boolean canRunJobs(Cluster cluster) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        return !facts.hibernated() && facts.readyInstances() >= facts.instances();
    }

    QueryJobResult runOrPoll(ReconcileContext context, Job desired, Duration retry) {
        JobResult result = JobResult.of(kube, desired);
        if (result.succeeded()) {
            return new QueryJobResult(true, null);
        }
        String failure = result.failure().orElse(null);
        Instant deadline = result.createdAt().plus(failure == null ? START : retry);
        if (context.now().isBefore(deadline)) {
            context.recheckAt(deadline);
        } else if (failure != null) {
            kube.remover().discard(result.job());
        } else if (!result.hasStarted()) {
            failure = "the Job " + desired.getMetadata().getName() + " has no running pod; kubectl get events says why";
        }
        return new QueryJobResult(false, failure);
    }

    /** Deletes the Jobs with that name prefix that are not in {@code asked}. */
    void prune(String namespace, String prefix, List<Job> asked) {
        List<String> wanted =
                asked.stream().map(job -> job.getMetadata().getName()).toList();
        kube.caches().in(Job.class, namespace).stream()
                .filter(job -> job.getMetadata().getName().startsWith(prefix)
                        && !job.isMarkedForDeletion()
                        && !wanted.contains(job.getMetadata().getName()))
                .forEach(kube.remover()::discard);
    }
}
