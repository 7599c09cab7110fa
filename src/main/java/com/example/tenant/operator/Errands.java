package com.example.tenant.operator;

import com.example.tenant.kube.Applier;
import com.example.tenant.kube.Kube;
import com.example.tenant.kube.RestoreJobs;
import com.example.tenant.model.Times;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs Jobs that answer a question, and asks again a while after one has failed. */
record Errands(Kube kube) {
    private static final Duration RETRY = Duration.ofMinutes(2);

    /** Neither succeeded nor failed while it runs. */
    record Answer(boolean succeeded, @Nullable String failure) {}

    Answer ask(Pass pass, Job desired) {
        Job job = Optional.ofNullable(kube.caches()
                        .get(
                                Job.class,
                                desired.getMetadata().getNamespace(),
                                desired.getMetadata().getName()))
                .orElseGet(() -> kube.applier().createOr(desired, Applier::requireOurs));
        if (!RestoreJobs.is(job, "Failed")) {
            return new Answer(RestoreJobs.is(job, "Complete"), null);
        }
        var answer = new Answer(false, kube.restoreJobs().lastWords(job));
        Instant retryAt = Times.created(job).plus(RETRY);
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
