package com.example.tenant.restore;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;

/** Tells from its pods and its source whether a Cluster's restore has failed. It writes nothing. */
@Shell
public record RestoreFailures(RestoreJobs jobs, SharedObjects shared) {
    public boolean hasFailed(String tenant, Cluster cluster) {
        String source = MetadataKeys.annotation(cluster, MetadataKeys.RESTORED_FROM);
        try {
            if (source != null && !BootstrapPlan.isFromOutside(cluster)) {
                ArchiveChoice.readable(tenant, source, shared.archives(tenant));
            }
        } catch (Problem refused) {
            return refused.reason().has(Reason.Trait.RESTORE_IMPOSSIBLE);
        }
        return RestoreState.duringReplay(
                        ClusterFacts.of(cluster), jobs.failedTries(cluster, List.of()), jobs.gaveUp(cluster))
                .failed();
    }
}
