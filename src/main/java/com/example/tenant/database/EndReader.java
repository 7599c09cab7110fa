package com.example.tenant.database;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads a stopped database's last WAL position from its volumes, in a Job that mounts them read-only. */
@Shell
public record EndReader(Kube kube, Duration timeout) {
    private static final String PURPOSE = "read-end";

    /** Reads the primary's claims of a hibernated Cluster. Returns empty until the Job has ended. */
    public Optional<DatabaseEnd> read(Cluster stopped) {
        ClusterFacts facts = ClusterFacts.of(stopped);
        List<PersistentVolumeClaim> claims = kube.caches().in(PersistentVolumeClaim.class, facts.namespace()).stream()
                .filter(claim -> facts.name().equals(MetadataKeys.label(claim, Cnpg.CLUSTER))
                        && facts.isPrimaryClaim(claim.getMetadata().getName()))
                .toList();
        return read(stopped, ScriptJobs.imageOf(stopped), claims, facts.shutdownId());
    }

    /**
     * Reads the given claims of one instance. Returns empty until the Job has ended.
     *
     * @param cluster gives the Job its namespace, placement and user; it need not exist yet
     * @param stop identifies this shutdown, so that an earlier Job's result is never used for it
     */
    public Optional<DatabaseEnd> read(Cluster cluster, String image, List<PersistentVolumeClaim> claims, String stop) {
        String name = PURPOSE + "-" + stop;
        JobResult result =
                JobResult.of(kube, cluster.getMetadata().getNamespace(), name, () -> job(name, cluster, image, claims));
        return result.succeeded()
                ? Optional.of(DatabaseEnd.parse(stop, result.output()))
                : result.failure().map(cause -> DatabaseEnd.unreadable(stop, cause));
    }

    /** Deletes the Jobs, because even a finished pod blocks the deletion of the claims that it mounted. */
    public void deleteJobs(String namespace) {
        Predicate<HasMetadata> readsEnd = job -> PURPOSE.equals(MetadataKeys.annotation(job, MetadataKeys.PURPOSE));
        kube.applier().prune(namespace, readsEnd, List.of(), List.of(Job.class));
    }

    private Job job(String name, Cluster cluster, String image, List<PersistentVolumeClaim> claims) {
        Job job = ScriptJobs.onVolumes(name, PURPOSE, cluster, image, DatabaseEnd.SCRIPT, claims, true);
        job.getSpec().setActiveDeadlineSeconds(timeout.toSeconds());
        job.getSpec().setTtlSecondsAfterFinished(Math.toIntExact(timeout.toSeconds()));
        return job;
    }
}
