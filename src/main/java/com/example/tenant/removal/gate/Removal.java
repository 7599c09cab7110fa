package com.example.tenant.removal.gate;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DeletionRules;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The targets that are removed together or not at all.
 *
 * @param waived the UIDs of the Clusters and volumes whose backup was waived
 * @param leavingNamespaces every namespace of the tenant that is being removed, by this removal or another
 * @param committed whether the point of no return has passed
 */
@RecordBuilder
public record Removal(List<Target> targets, Set<String> waived, Set<String> leavingNamespaces, boolean committed)
        implements RemovalBuilder.With {

    /**
     * One environment, or only its database: the Cluster of that name.
     *
     * @param hasSuccessor whether another try at a restore follows, and keeps its passwords
     * @param clusterUids the only Clusters that may be deleted; null until the point of no return
     */
    @RecordBuilder
    public record Target(
            EnvironmentId id,
            TenantStatus.Extent extent,
            String clusterName,
            boolean ephemeral,
            boolean hasSuccessor,
            DeletionRules rules,
            Instant requestedAt,
            @Nullable List<String> clusterUids)
            implements RemovalTargetBuilder.With {
        public Instant startsAt() {
            return requestedAt.plus(rules.gracePeriod());
        }

        public String namespace() {
            return id.namespace();
        }

        public boolean removesNamespace() {
            return extent == TenantStatus.Extent.ENVIRONMENT;
        }

        public boolean removesCluster(@Nullable String cluster) {
            return cluster != null && (removesNamespace() || cluster.equals(clusterName));
        }
    }

    public Instant startsAt() {
        return targets.stream()
                .map(Target::startsAt)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
    }

    public static Set<String> waivedOn(Tenant tenant) {
        return MetadataKeys.listed(tenant, MetadataKeys.WAIVE_BACKUP);
    }
}
