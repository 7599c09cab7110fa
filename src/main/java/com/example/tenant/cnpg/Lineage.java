package com.example.tenant.cnpg;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one archive describes: one folder of one PostgreSQL system. A Cluster can have several lineages in turn, and a
 * Backup does not record its folder, so a Backup is matched to a lineage by its Cluster's UID and its creation time.
 *
 * @param folder the archive's serverName, which no other lineage has
 * @param from when it replaced an earlier lineage of its Cluster, or when the Cluster was adopted
 * @param until when a later lineage replaced it
 */
public record Lineage(String folder, @Nullable String clusterUid, Instant from, Instant until) {
    /** Oldest first. An archive with an unparsable time sorts last, so that an older one is never chosen over it. */
    public static final Comparator<TenantArchive> OLDEST_FIRST = Comparator.comparing(Lineage::start)
            .thenComparing(archive -> archive.getSpec().life());

    /** {@code archives} include all archives of the same namespace. */
    public static Lineage of(TenantArchive archive, List<TenantArchive> archives) {
        return of(archive, archive.getSpec().clusterUID(), archives);
    }

    /** The lineage that the Cluster backs up to. A Cluster that no archive describes has only one. */
    public static Lineage current(List<TenantArchive> archives, ClusterFacts cluster) {
        return archiveOf(archives, cluster)
                .map(archive -> of(archive, cluster.uid(), archives))
                .orElseGet(() -> new Lineage("", cluster.uid(), Instant.MIN, Instant.MAX));
    }

    private static Lineage of(TenantArchive archive, @Nullable String clusterUid, List<TenantArchive> archives) {
        String folder = archive.getSpec().serverName();
        ArchiveSpec.Adoption adoption = archive.getSpec().adoption();
        Instant from = adoption == null ? Instant.MIN : requireNonNullElse(Times.instant(adoption.at()), Instant.MAX);
        Instant until = Instant.MAX;
        for (TenantArchive other : archives) {
            if (clusterUid == null
                    || !clusterUid.equals(other.getSpec().clusterUID())
                    || folder.equals(other.getSpec().serverName())) {
                continue;
            }
            if (OLDEST_FIRST.compare(other, archive) <= 0) {
                from = start(archive);
            } else if (start(other).isBefore(until)) {
                until = start(other);
            }
        }
        return new Lineage(folder, clusterUid, from, until);
    }

    /** The archive of the Cluster's current lineage: among its archives, the one that it names, or else the newest. */
    public static Optional<TenantArchive> archiveOf(List<TenantArchive> archives, ClusterFacts cluster) {
        return archives.stream()
                .filter(archive -> isOf(archive, cluster))
                .max(Comparator.comparing(
                                (TenantArchive archive) -> archive.name().equals(cluster.archive()))
                        .thenComparing(OLDEST_FIRST));
    }

    /** Whether the archive belongs to this Cluster. A new archive has no clusterUID yet, so it is matched by name. */
    public static boolean isOf(TenantArchive archive, ClusterFacts cluster) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.clusterUID() != null) {
            return spec.clusterUID().equals(cluster.uid());
        }
        return archive.name().equals(cluster.archive())
                && spec.namespace().equals(cluster.namespace())
                && spec.clusterName().equals(cluster.name());
    }

    public boolean includes(BackupFacts backup) {
        Instant began = backup.createdAt();
        return clusterUid != null
                && clusterUid.equals(backup.clusterUid())
                && !began.isBefore(from)
                && began.isBefore(until);
    }

    private static Instant start(TenantArchive archive) {
        return requireNonNullElse(Times.instant(archive.getSpec().createdAt()), Instant.MAX);
    }
}
