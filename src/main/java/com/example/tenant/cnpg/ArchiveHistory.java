package com.example.tenant.cnpg;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One environment's archives, oldest first. The newest need not be the current one: an archive is made before its
 * Cluster, and one that an upgrade or a move did not get to use stays behind.
 */
public record ArchiveHistory(List<TenantArchive> archives) {
    /** {@code archives} are all of one tenant. */
    public static ArchiveHistory of(String environment, List<TenantArchive> archives) {
        return where(archives, spec -> spec.environment().equals(environment));
    }

    public static ArchiveHistory inNamespace(String namespace, List<TenantArchive> archives) {
        return where(archives, spec -> spec.namespace().equals(namespace));
    }

    private static ArchiveHistory where(List<TenantArchive> archives, Predicate<ArchiveSpec> belongs) {
        return new ArchiveHistory(archives.stream()
                .filter(archive -> belongs.test(archive.getSpec()))
                .sorted(Lineage.IN_ORDER)
                .toList());
    }

    /** The one that the environment's Cluster backs up to, or last did. */
    public Optional<TenantArchive> current() {
        return archives.stream()
                .filter(archive -> archive.getSpec().clusterUID() != null
                        && !archive.getSpec().unused())
                .reduce((older, newer) -> newer);
    }

    /** Without those that are known never to have had any. */
    public List<TenantArchive> withData() {
        return archives.stream().filter(archive -> archive.getSpec().heldData()).toList();
    }

    /** Those whose database has gone, and that nothing would ever erase. */
    public List<TenantArchive> undated() {
        return archives.stream()
                .filter(archive -> archive.getSpec().phase() != TenantArchive.Phase.LIVE
                        && archive.getSpec().eraseAfter() == null
                        && !archive.getSpec().erasingOrErased())
                .toList();
    }
}
