package com.example.tenant.database;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.k8s.Kube;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads the end of a stopped database from its volumes, in a Job that mounts them read-only. */
@Shell
public record EndReader(Kube kube, Duration timeout) {
    private static final String PURPOSE = "read-end";

    /** Of a hibernated Cluster. Empty until the Job has ended. */
    public Optional<DatabaseEnd> read(Cluster stopped) {
        ClusterFacts facts = ClusterFacts.of(stopped);
        List<PersistentVolumeClaim> claims =
                kube
                        .caches()
                        .in(PersistentVolumeClaim.class, stopped.getMetadata().getNamespace())
                        .stream()
                        .filter(claim -> facts.ref().name().equals(MetadataKeys.label(claim, Cnpg.CLUSTER))
                                && facts.isPrimaryClaim(claim.getMetadata().getName()))
                        .toList();
        return read(stopped, ScriptJobs.imageOf(stopped), claims, facts.stopName());
    }

    /**
     * Of any one instance's claims. Empty until the Job has ended.
     *
     * @param cluster says where and as whom to read; it need not exist yet
     * @param stop names this reading, so that an earlier Job's answer is never taken for it
     */
    public Optional<DatabaseEnd> read(Cluster cluster, String image, List<PersistentVolumeClaim> claims, String stop) {
        String name = PURPOSE + "-" + stop;
        Job job = kube.caches().get(Job.class, cluster.getMetadata().getNamespace(), name);
        if (job == null) {
            kube.applier().createOr(job(name, cluster, image, claims), kube.applier()::requireOurs);
            return Optional.empty();
        }
        var jobs = new RestoreJobs(kube);
        if (RestoreJobs.is(job, "Failed")) {
            return Optional.of(DatabaseEnd.unreadable(stop, jobs.lastWords(job)));
        }
        return RestoreJobs.is(job, "Complete")
                ? Optional.of(DatabaseEnd.parse(stop, jobs.lastWords(job)))
                : Optional.empty();
    }

    /** A Job's pod keeps the claims that it mounted from being deleted, even after it has ended. */
    public void tidy(String namespace) {
        kube.applier()
                .prune(
                        namespace,
                        job -> PURPOSE.equals(MetadataKeys.annotation(job, MetadataKeys.PURPOSE)),
                        List.of(),
                        List.of(Job.class));
    }

    private Job job(String name, Cluster cluster, String image, List<PersistentVolumeClaim> claims) {
        Job job = ScriptJobs.onVolumes(name, PURPOSE, cluster, image, DatabaseEnd.SCRIPT, claims, true);
        job.getSpec().setActiveDeadlineSeconds(timeout.toSeconds());
        job.getSpec().setTtlSecondsAfterFinished(Math.toIntExact(timeout.toSeconds()));
        return job;
    }
}
