package com.example.tenant.cnpg;

import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Hashes;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a DatabaseCopy's objects from a real database's. A copy is deleted without a backup, so all signs must fit. */
public final class CopyClusters {
    private static final String PREFIX = "copy-";

    private CopyClusters() {}

    /** The name comes from the DatabaseCopy's UID, so that a tenant cannot choose it. */
    public static String name(String copyUid) {
        return PREFIX + Hashes.of(copyUid);
    }

    /** A cheap check of the name alone. */
    public static boolean mayBeCopy(String clusterName) {
        return clusterName.startsWith(PREFIX);
    }

    public static boolean isCopy(Cluster cluster) {
        return isNamedForItsLabel(cluster, cluster.getMetadata().getName())
                && Component.COPY.has(cluster)
                && MetadataKeys.annotation(cluster, MetadataKeys.ARCHIVE) == null;
    }

    /** A tenant can label any claim, so its Cluster label must match too. The guard protects that label. */
    public static boolean isOfCopy(PersistentVolumeClaim claim) {
        return isNamedForItsLabel(claim, MetadataKeys.label(claim, Cnpg.CLUSTER));
    }

    public static List<Cluster> withoutCopies(List<Cluster> clusters) {
        return clusters.stream().filter(cluster -> !isCopy(cluster)).toList();
    }

    private static boolean isNamedForItsLabel(HasMetadata object, @Nullable String clusterName) {
        String uid = MetadataKeys.label(object, MetadataKeys.COPY_UID);
        return uid != null && name(uid).equals(clusterName);
    }
}
