package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The state of one of the operator's own Jobs, and what it wrote to its termination log. */
@Shell
public record JobResult(LiveView live, Job job) {
    /** Creates the Job if the cache has none of that name. */
    public static JobResult of(Kube kube, String namespace, String name, Supplier<Job> desired) {
        Job job = kube.caches().get(Job.class, namespace, name);
        return new JobResult(
                kube.live(), job != null ? job : kube.applier().createOr(desired.get(), kube.applier()::requireOurs));
    }

    public static JobResult of(Kube kube, Job desired) {
        var metadata = desired.getMetadata();
        return of(kube, metadata.getNamespace(), metadata.getName(), () -> desired);
    }

    public boolean succeeded() {
        return hasCondition("Complete");
    }

    public boolean failed() {
        return hasCondition("Failed");
    }

    /** Whether a pod is running, or has just ended. */
    public boolean hasStarted() {
        return hasCondition("SuccessCriteriaMet")
                || hasCondition("FailureTarget")
                || (job.getStatus() != null
                        && requireNonNullElse(job.getStatus().getReady(), 0) > 0);
    }

    public Instant createdAt() {
        return Times.created(job);
    }

    /** Leaves out the pods of an earlier Job of the same name. */
    public String output() {
        String selector = "job-name=" + job.getMetadata().getName();
        return live.labelled(Pod.class, job.getMetadata().getNamespace(), selector).stream()
                .filter(pod -> !Times.created(pod).isBefore(createdAt()))
                .map(JobResult::terminationMessages)
                .collect(Collectors.joining(" "))
                .strip();
    }

    /** The cause, if the Job has failed. */
    public Optional<String> failure() {
        if (!failed()) {
            return Optional.empty();
        }
        boolean late = job.getStatus().getConditions().stream()
                .anyMatch(condition -> "DeadlineExceeded".equals(condition.getReason()));
        String fallback =
                late ? "its pod did not run in time; the namespace's Events say why" : "its pod gave no cause";
        String output = output();
        return Optional.of(output.isEmpty() ? fallback : output);
    }

    private boolean hasCondition(String type) {
        return job.getStatus() != null
                && job.getStatus().getConditions().stream()
                        .anyMatch(condition -> condition.getType().equals(type)
                                && condition.getStatus().equals("True"));
    }

    static String terminationMessages(Pod pod) {
        return String.join(
                "\n", Json.tree(pod.getStatus()).path("containerStatuses").findValuesAsText("message"));
    }
}
