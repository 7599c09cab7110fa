package com.example.tenant.database;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.k8s.Kube;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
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
        Job job = Optional.ofNullable(kube.caches()
                        .get(
                                Job.class,
                                desired.getMetadata().getNamespace(),
                                desired.getMetadata().getName()))
                .orElseGet(() -> kube.applier().createOr(desired, kube.applier()::requireOurs));
        if (RestoreJobs.hasCondition(job, "Complete")) {
            return new QueryJobResult(true, null);
        }
        if (!RestoreJobs.hasCondition(job, "Failed")) {
            Instant startBy = Times.created(job).plus(START);
            context.recheckAt(context.now().isBefore(startBy) ? startBy : null);
            JobStatus status = requireNonNullElse(job.getStatus(), new JobStatus());
            boolean ending = RestoreJobs.hasCondition(job, "SuccessCriteriaMet")
                    || RestoreJobs.hasCondition(job, "FailureTarget");
            boolean stuck =
                    !context.now().isBefore(startBy) && !ending && requireNonNullElse(status.getReady(), 0) == 0;
            return new QueryJobResult(
                    false,
                    stuck
                            ? "the Job " + job.getMetadata().getName()
                                    + " has no running pod; kubectl get events says why"
                            : null);
        }
        var answer = new QueryJobResult(false, new RestoreJobs(kube).failureMessage(job));
        Instant retryAt = Times.created(job).plus(retry);
        if (context.now().isAfter(retryAt)) {
            kube.remover().discard(job);
        } else {
            context.recheckAt(retryAt);
        }
        return answer;
    }

    /** Deletes the Jobs with that name prefix that are not in {@code asked}. */
    void prune(String namespace, String prefix, List<Job> asked) {
        kube.caches().in(Job.class, namespace).stream()
                .filter(job -> job.getMetadata().getName().startsWith(prefix)
                        && !job.isMarkedForDeletion()
                        && asked.stream()
                                .noneMatch(wanted -> wanted.getMetadata()
                                        .getName()
                                        .equals(job.getMetadata().getName())))
                .forEach(kube.remover()::discard);
    }
}
