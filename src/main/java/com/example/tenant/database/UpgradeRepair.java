package com.example.tenant.database;

import com.example.tenant.util.Hashes;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.List;

/**
 * The Job that lets the old version start after pg_upgrade was interrupted. pg_upgrade renames the old control file before it links the data files, and changes none of them.
 */
public final class UpgradeRepair {
    public static final String PURPOSE = "repair-upgrade";

    private static final String SCRIPT = """
            exec >/dev/termination-log 2>&1
            cd "$PGDATA" || exit 1
            major=$(pg_controldata --version | sed 's/^[^0-9]*\\([0-9]*\\).*/\\1/')
            [ "$(cat PG_VERSION)" = "$major" ] || { echo 'the new version has taken the place of the old data directory'; exit 1; }
            [ -e global/pg_control ] || mv global/pg_control.old global/pg_control || exit 1
            rm -rf "$PGDATA"-new "$PGDATA"/../../wal/pg_wal-new
            """;

    private UpgradeRepair() {}

    /** {@code image} has the old version. */
    public static Job job(
            String occasion, Cluster stopped, String image, List<PersistentVolumeClaim> claims, Duration timeout) {
        Job job = ScriptJobs.onVolumes(
                PURPOSE + "-" + Hashes.of(occasion), PURPOSE, stopped, image, SCRIPT, claims, false);
        job.getSpec().setActiveDeadlineSeconds(timeout.toSeconds());
        return job;
    }
}
