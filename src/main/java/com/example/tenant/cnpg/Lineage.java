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
 * What one archive describes: one folder of one PostgreSQL system. A Cluster can have several in turn, so its UID alone
 * does not say where a Backup went. Nor does the Backup, so it is placed by when it began.
 *
 * @param folder the archive's serverName, which no other lineage has
 * @param from when it took over from an earlier lineage of its Cluster, or when that was adopted
 * @param until when a later one took over
 */
public record Lineage(String folder, @Nullable String clusterUid, Instant from, Instant until) {
    /** Oldest first. One whose time cannot be read comes last, so that it is never passed over for an older one. */
    public static final Comparator<TenantArchive> IN_ORDER = Comparator.comparing(Lineage::start)
            .thenComparing(archive -> archive.getSpec().life());

    /** {@code archives} are all of its tenant's. */
    public static Lineage of(TenantArchive archive, List<TenantArchive> archives) {
        return of(archive, archive.getSpec().clusterUID(), archives);
    }

    /** The one that the Cluster's backups go to now. A Cluster that no archive describes has only one. */
    public static Lineage current(List<TenantArchive> archives, ClusterFacts cluster) {
        return archiveOf(archives, cluster)
                .map(archive -> of(archive, cluster.ref().uid(), archives))
                .orElseGet(() -> new Lineage("", cluster.ref().uid(), Instant.MIN, Instant.MAX));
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
            if (IN_ORDER.compare(other, archive) <= 0) {
                from = start(archive);
            } else if (start(other).isBefore(until)) {
                until = start(other);
            }
        }
        return new Lineage(folder, clusterUid, from, until);
    }

    /** The archive of the Cluster's current lineage: of those that are its own, the one that it names, or else the newest. */
    public static Optional<TenantArchive> archiveOf(List<TenantArchive> archives, ClusterFacts cluster) {
        return archives.stream()
                .filter(archive -> isOf(archive, cluster))
                .max(Comparator.comparing((TenantArchive archive) ->
                                archive.getMetadata().getName().equals(cluster.archive()))
                        .thenComparing(IN_ORDER));
    }

    /** Whether the archive describes any lineage of this Cluster. It is made first, and learns the UID a moment later. */
    public static boolean isOf(TenantArchive archive, ClusterFacts cluster) {
        ArchiveSpec spec = archive.getSpec();
        if (spec.clusterUID() != null) {
            return spec.clusterUID().equals(cluster.ref().uid());
        }
        return archive.getMetadata().getName().equals(cluster.archive())
                && spec.namespace().equals(cluster.ref().namespace())
                && spec.clusterName().equals(cluster.ref().name());
    }

    public boolean includes(BackupFacts backup) {
        Instant began = backup.ref().createdAt();
        return clusterUid != null
                && clusterUid.equals(backup.clusterUid())
                && !began.isBefore(from)
                && began.isBefore(until);
    }

    private static Instant start(TenantArchive archive) {
        return requireNonNullElse(Times.instant(archive.getSpec().createdAt()), Instant.MAX);
    }
}
