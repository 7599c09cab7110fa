package com.example.tenant.operator;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.kube.Applier;
import com.example.tenant.kube.Kube;
import com.example.tenant.kube.RestoreJobs;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs Jobs that answer a question, and asks again a while after one has failed. */
record Errands(Kube kube) {
    static final Duration RETRY = Duration.ofMinutes(2);
    private static final Duration START = Duration.ofMinutes(1);

    /** Neither succeeded nor failed while it runs. */
    record Answer(boolean succeeded, @Nullable String failure) {}

    /** Under a tight quota a Job could take the room that an instance needs to come back. */
    static boolean mayRunBeside(Cluster cluster) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        return !facts.hibernated() && facts.readyInstances() >= facts.instances();
    }

    Answer ask(Pass pass, Job desired, Duration retry) {
        Job job = Optional.ofNullable(kube.caches()
                        .get(
                                Job.class,
                                desired.getMetadata().getNamespace(),
                                desired.getMetadata().getName()))
                .orElseGet(() -> kube.applier().createOr(desired, Applier::requireOurs));
        if (RestoreJobs.is(job, "Complete")) {
            return new Answer(true, null);
        }
        if (!RestoreJobs.is(job, "Failed")) {
            Instant startBy = Times.created(job).plus(START);
            pass.recheckAt(pass.now.isBefore(startBy) ? startBy : null);
            JobStatus status = requireNonNullElse(job.getStatus(), new JobStatus());
            boolean ending = RestoreJobs.is(job, "SuccessCriteriaMet") || RestoreJobs.is(job, "FailureTarget");
            boolean stuck = !pass.now.isBefore(startBy) && !ending && requireNonNullElse(status.getReady(), 0) == 0;
            return new Answer(
                    false,
                    stuck
                            ? "the Job " + job.getMetadata().getName()
                                    + " has no running pod; kubectl get events says why"
                            : null);
        }
        var answer = new Answer(false, kube.restoreJobs().lastWords(job));
        Instant retryAt = Times.created(job).plus(retry);
        if (pass.now.isAfter(retryAt)) {
            kube.remover().discard(job);
        } else {
            pass.recheckAt(retryAt);
        }
        return answer;
    }

    /** Discards the Jobs of that sort which are no longer asked. */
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
