package com.example.tenant.database;

import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.JobResult;
import com.example.tenant.k8s.Kube;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.time.Duration;
import java.util.Optional;

/** Reads why pg_upgrade failed. It names the objects at fault only in files, which stay on the volume. */
@Shell
public record UpgradeReport(Kube kube) {
    private static final String JOB = "upgrade-report";
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private static final String SCRIPT = """
            exec >/dev/termination-log 2>/dev/null
            cd "$PGDATA"-new/pg_upgrade_output.d/*/ || exit 0
            sed -n '/fatal$/,$p' log/pg_upgrade_internal.log | grep -v "$PGDATA" | head -c 700
            cat ./*.txt | head -c 900
            """;

    /** Returns empty while the Job runs, and an empty string if there is no report. */
    public Optional<String> read(Cluster failed) {
        JobResult result = JobResult.of(kube, failed.getMetadata().getNamespace(), JOB, () -> {
            String image = ScriptJobs.imageOf(failed);
            var claims = new ClusterObjects(kube.live(), failed).list(PersistentVolumeClaim.class);
            return ScriptJobs.onVolumes(JOB, JOB, failed, image, SCRIPT, claims, true);
        });
        return result.succeeded()
                        || result.failed()
                        || kube.now().isAfter(result.createdAt().plus(TIMEOUT))
                ? Optional.of(result.output().replaceAll("\\s+", " ").replaceFirst("^fatal ", ""))
                : Optional.empty();
    }
}
