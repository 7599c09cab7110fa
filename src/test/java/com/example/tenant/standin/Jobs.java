package com.example.tenant.standin;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.rig.Programs;
import com.example.tenant.rig.Unchecked;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Runs the operator's Jobs on this machine, as the kubelet would in a pod. Without PostgreSQL they just end. */
final class Jobs {
    private final Life life;
    private final Set<String> ended = new HashSet<>();
    private final Map<String, Process> running = new ConcurrentHashMap<>();

    Jobs(Life life) {
        this.life = life;
    }

    void reconcile() {
        List<Job> jobs = life.cnpg.in(Job.class, life.namespace);
        running.forEach((uid, process) -> {
            if (jobs.stream().noneMatch(job -> job.getMetadata().getUid().equals(uid))) {
                Programs.kill(running.remove(uid));
            }
        });
        jobs.stream()
                .filter(job -> !ended.contains(job.getMetadata().getUid())
                        && !VolumeJobs.mountsVolumes(job)
                        && Metadata.label(job, Metadata.JOB_ROLE) == null)
                .forEach(this::run);
    }

    private void run(Job job) {
        String uid = job.getMetadata().getUid();
        Path log = life.cnpg.storage.folder().resolve(uid + ".log");
        var result = new Programs.Result(0, "");
        if (life.postgres != null) {
            Process process = running.computeIfAbsent(
                    uid,
                    key -> start(
                            job.getSpec()
                                    .getTemplate()
                                    .getSpec()
                                    .getContainers()
                                    .get(0),
                            log));
            if (process.isAlive()) {
                if (job.getStatus() == null || job.getStatus().getReady() == null) {
                    life.cnpg.patchStatus(
                            job,
                            Map.of("startTime", job.getMetadata().getCreationTimestamp(), "active", 1, "ready", 1));
                }
                return;
            }
            result = new Programs.Result(process.exitValue(), Unchecked.get(() -> Files.readString(log)));
        }
        ended.add(uid);
        boolean passed = result.status() == 0;
        Pod pod = life.pod(
                job.getMetadata().getName(),
                Map.of("job-name", job.getMetadata().getName()));
        pod.getMetadata().setOwnerReferences(List.of(Life.ownedBy(job)));
        life.cnpg.kubelet.log(life.namespace, pod.getMetadata().getName(), "postgres", result.output());
        life.cnpg.patchStatus(
                life.cnpg.client.resource(pod).create(),
                Life.endedWith(
                        passed ? "Succeeded" : "Failed",
                        result.output().substring(0, Math.min(result.output().length(), 4096))));
        end(life.cnpg, job, passed);
    }

    static void end(StandIn cnpg, Job job, boolean passed) {
        String now = Metadata.now();
        Map<String, Object> status = new HashMap<>(Map.of(
                "startTime",
                job.getMetadata().getCreationTimestamp(),
                "active",
                0,
                "ready",
                0,
                "conditions",
                Stream.of(passed ? "SuccessCriteriaMet" : "FailureTarget", passed ? "Complete" : "Failed")
                        .map(type -> Map.of("type", type, "status", "True"))
                        .toList()));
        if (passed) {
            status.put("completionTime", now);
        }
        cnpg.patchStatus(job, status);
    }

    private Process start(Container container, Path log) {
        Map<String, String> variables = new HashMap<>();
        container
                .getEnv()
                .forEach(variable -> variables.put(
                        variable.getName(),
                        variable.getValueFrom() != null
                                ? life.children.password(variable.getValueFrom()
                                        .getSecretKeyRef()
                                        .getName())
                                : requireNonNullElse(variable.getValue(), "").replace("$$", "$")));
        String[] host = variables.get("PGHOST").split("\\.");
        variables.putAll(Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGSSLMODE",
                "disable",
                "PGPORT",
                String.valueOf(life.cnpg.portOf(host.length > 1 ? host[1] : life.namespace, host[0]))));
        Process process = Programs.start(
                Stream.concat(container.getCommand().stream(), container.getArgs().stream())
                        .map(word -> word.replace("$$", "$").replace(">/dev/termination-log", ">&1"))
                        .toList(),
                variables,
                log);
        process.onExit().thenRun(() -> life.cnpg.wakeAfter(life.namespace, Duration.ZERO));
        return process;
    }

    void killAll() {
        running.values().forEach(Programs::kill);
    }
}
