package com.example.tenant.cnpg;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One environment's archives, oldest first. The newest need not be the current one: an archive is created before its
 * Cluster, and a failed upgrade or move leaves an unused one behind.
 */
public record ArchiveHistory(List<TenantArchive> archives) {
    /** {@code archives} all belong to one tenant. */
    public static ArchiveHistory of(String environment, List<TenantArchive> archives) {
        return where(archives, spec -> spec.environment().equals(environment));
    }

    public static ArchiveHistory inNamespace(String namespace, List<TenantArchive> archives) {
        return where(archives, spec -> spec.namespace().equals(namespace));
    }

    private static ArchiveHistory where(List<TenantArchive> archives, Predicate<ArchiveSpec> belongs) {
        return new ArchiveHistory(archives.stream()
                .filter(archive -> belongs.test(archive.getSpec()))
                .sorted(Lineage.OLDEST_FIRST)
                .toList());
    }

    /** The archive that the environment's Cluster backs up to, or last backed up to. */
    public Optional<TenantArchive> current() {
        return archives.stream()
                .filter(archive -> archive.getSpec().clusterUID() != null
                        && !archive.getSpec().unused())
                .reduce((older, newer) -> newer);
    }

    /** Leaves out the archives that are known never to have had data. */
    public List<TenantArchive> withData() {
        return archives.stream()
                .filter(archive -> archive.getSpec().mayHaveData())
                .toList();
    }

    /** The archives whose database is gone and that have no eraseAfter, so that nothing would ever erase them. */
    public List<TenantArchive> withoutEraseAfter() {
        return archives.stream()
                .filter(archive -> archive.phase() != TenantArchive.Phase.LIVE
                        && archive.getSpec().eraseAfter() == null
                        && !archive.getSpec().erasingOrErased())
                .toList();
    }
}
