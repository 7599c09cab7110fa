package com.example.tenant.database;

import com.example.tenant.cnpg.JobResult;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.Kube;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;

/**
 * Frees the disk space that failed restore attempts use. CloudNativePG begins each attempt by renaming the previous
 * one's data directory and never deletes it, so a large database would not fit a second time.
 */
@Shell
public record FailedTryCleanup(Kube kube) {
    private static final String PURPOSE = "clear-tries";
    private static final long TIMEOUT_SECONDS = 3600;

    /** Waits for CNPG to rename the directories, and deletes no path that PostgreSQL uses. */
    private static final String SCRIPT = """
            for second in $(seq 120); do
              for old in "$PGDATA"_[0-9]*Z; do
                [ -d "$old" ] && exec rm -rf "$PGDATA"_[0-9]*Z "$PGDATA"/../../wal/pg_wal_[0-9]*Z
              done
              sleep 1
            done
            """;

    /** Runs on the later attempt's node, and only on claims that were created for this restore. */
    public void startCleanupJob(Cluster restoring, Pod laterTry) {
        String namespace = restoring.getMetadata().getNamespace();
        String name = PURPOSE + "-" + Hashes.of(laterTry.getMetadata().getUid());
        List<PersistentVolumeClaim> claims = kube.caches().in(PersistentVolumeClaim.class, namespace).stream()
                .filter(claim -> claim.hasOwnerReferenceFor(restoring)
                        && VolumeFacts.of(claim, null).initializing()
                        && !Times.created(claim).isBefore(Times.created(restoring)))
                .toList();
        if (claims.isEmpty()) {
            return;
        }
        Job job = ScriptJobs.onVolumes(name, PURPOSE, restoring, ScriptJobs.imageOf(restoring), SCRIPT, claims, false);
        job.getSpec().getTemplate().getSpec().setNodeName(laterTry.getSpec().getNodeName());
        job.getSpec().setActiveDeadlineSeconds(TIMEOUT_SECONDS);
        job.getSpec().setTtlSecondsAfterFinished(Math.toIntExact(TIMEOUT_SECONDS));
        JobResult.of(kube, job);
    }
}
