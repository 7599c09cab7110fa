package com.example.tenant.standin;

import com.example.tenant.rig.Programs;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs the operator's Jobs that mount a database's volume, which they do while it is stopped or has no Cluster yet. */
final class VolumeJobs {
    private final StandIn cnpg;
    private final Set<String> ended = ConcurrentHashMap.newKeySet();
    /** By the volume's name, for databases that have no PostgreSQL behind them. */
    private final Map<String, Long> timelines = new ConcurrentHashMap<>();

    VolumeJobs(StandIn cnpg) {
        this.cnpg = cnpg;
    }

    static boolean mountsVolumes(Job job) {
        return !job.getSpec().getTemplate().getSpec().getVolumes().isEmpty();
    }

    void reconcile(String namespace, List<Life> lives) {
        cnpg.in(Job.class, namespace).stream()
                .filter(job ->
                        mountsVolumes(job) && !ended.contains(job.getMetadata().getUid()))
                .forEach(job -> run(job, lives));
    }

    private void run(Job job, List<Life> lives) {
        String namespace = job.getMetadata().getNamespace();
        String name = job.getMetadata().getName();
        PodSpec spec = job.getSpec().getTemplate().getSpec();
        PersistentVolumeClaim claim = cnpg.client
                .persistentVolumeClaims()
                .inNamespace(namespace)
                .withName(spec.getVolumes().get(0).getPersistentVolumeClaim().getClaimName())
                .require();
        Life life = lives.stream()
                .filter(one -> claim.hasOwnerReferenceFor(one.uid))
                .findFirst()
                .orElse(null);
        if (life == null && !cnpg.disks.isBound(claim)) {
            throw new IllegalStateException("the claim " + claim.getMetadata().getName() + " is not bound");
        }
        Path data = life != null && life.postgres != null
                ? life.postgres.primary.data
                : cnpg.storage.disk(Disks.nameFor(claim)).resolve("pgdata");
        Container container = spec.getContainers().get(0);
        Programs.Result result = life != null
                ? life.postgres == null
                        ? imagined(timelines.merge(Disks.nameFor(claim), life.timeline, (earlier, now) -> now))
                        : run(container, data)
                : Files.exists(data.getParent())
                        ? run(container, data)
                        : imagined(timelines.getOrDefault(Disks.nameFor(claim), 1L));
        Pod pod = Life.pod(
                new ObjectMetaBuilder()
                        .withName(name + "-" + job.getMetadata().getUid().substring(0, 5))
                        .withNamespace(namespace)
                        .addToLabels("job-name", name)
                        .withOwnerReferences(Life.ownedBy(job))
                        .build(),
                container.getResources());
        cnpg.patchStatus(
                cnpg.client
                        .resource(pod)
                        .createOr(existing -> cnpg.client.resource(pod).get()),
                Life.endedWith(result.status() == 0 ? "Succeeded" : "Failed", result.output()));
        Jobs.end(cnpg, job, result.status() == 0);
        ended.add(job.getMetadata().getUid());
    }

    private static Programs.Result run(Container container, Path data) {
        return Server.tool(
                "env",
                "PGDATA=" + data,
                "sh",
                "-c",
                container.getCommand().get(2).replace("$$", "$").replace(">/dev/termination-log ", ""));
    }

    /** What the script prints for a database that stopped cleanly with all its WAL archived. */
    private static Programs.Result imagined(long timeline) {
        return new Programs.Result(
                0,
                "system=1\ntimeline=" + timeline + "\nsegmentSize=16777216\nlast=0/5000110\nunarchived=\nunlogged=\n");
    }
}
