package com.example.tenant.maintenance;

import com.example.tenant.database.SpecChange;
import com.example.tenant.naming.MetadataKeys;
import io.cnpg.postgresql.v1.Cluster;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What the next write of the Cluster leaves out and adds.
 *
 * @param deferred the changes to the Cluster that must wait
 * @param annotations the roll-out's annotations to set on the Cluster
 */
public record StagedWrite(List<SpecChange> deferred, boolean defersSidecar, Map<String, String> annotations) {
    public boolean isRecordedOn(Cluster cluster) {
        return !annotations.containsKey(MetadataKeys.ROLLOUT)
                || Objects.equals(
                        annotations.get(MetadataKeys.ROLLOUT), MetadataKeys.annotation(cluster, MetadataKeys.ROLLOUT));
    }
}
