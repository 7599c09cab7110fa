package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.util.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts what a removal would delete into the tenant's databases, and blocks for data that no archive covers. */
public final class RemovalScope {
    private final List<DatabaseEvidence> candidates = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();

    public RemovalScope(Removal removal, Evidence evidence, BackupVerdict verdict) {
        Set<String> cleared = new HashSet<>(removal.waived());
        // Seals clear objects only after the point of no return. Before it the gate deletes nothing, so a Cluster that
        // disappeared then may have had writes after its seal.
        evidence.archives().stream()
                .filter(archive -> removal.committed())
                .flatMap(archive -> Stream.ofNullable(archive.seal()))
                .forEach(seal -> cleared.addAll(seal.clearedUIDs()));
        for (Removal.Target target : removal.targets()) {
            List<ClusterFacts> clusters = evidence.clustersOf(target);
            clusters.forEach(cluster -> classify(cluster, target, evidence, cleared));
            if (!target.ephemeral()) {
                Set<String> present =
                        clusters.stream().map(cluster -> cluster.name()).collect(Collectors.toSet());
                evidence.at(target).inventory().volumes().stream()
                        .filter(volume -> target.removesCluster(volume.cluster())
                                && !present.contains(volume.cluster())
                                && !volume.borrowedFromArchive())
                        .map(VolumeFacts::ref)
                        .filter(volume ->
                                !cleared.contains(volume.uid()) && Collections.disjoint(volume.owners(), cleared))
                        .forEach(volume -> blocks.add(Block.of(
                                Reason.ORPHANED_VOLUME,
                                volume,
                                "it is a database volume with no Cluster, so it cannot be backed up")));
            }
        }
        if (!removal.committed()) {
            evidence.archives().forEach(archive -> checkStoreOfOtherArchive(archive, removal, verdict));
        }
    }

    private void classify(ClusterFacts cluster, Removal.Target target, Evidence evidence, Set<String> cleared) {
        boolean wasCleared = cleared.contains(cluster.uid());
        if (cluster.ref().deleting() && wasCleared) {
            return;
        }
        Optional<TenantArchive> archive = Lineage.archiveOf(evidence.archives(), cluster);
        boolean needsBackup = !wasCleared && !target.ephemeral();
        if (needsBackup && target.clusterUids() != null && !target.clusterUids().contains(cluster.uid())) {
            blocks.add(Block.of(
                    Reason.FOREIGN_CLUSTER,
                    cluster.ref(),
                    "it appeared after the point of no return, so it is not part of the requested removal"));
        } else if (archive.isPresent()) {
            Lineage lineage = Lineage.current(evidence.archives(), cluster);
            candidates.add(new DatabaseEvidence(target, cluster, archive.get(), lineage, evidence.at(target)));
        } else if (needsBackup) {
            blocks.add(Block.of(
                    Reason.FOREIGN_CLUSTER,
                    cluster.ref(),
                    "no archive describes it, so the operator did not make it or cannot tell where its backups go"));
        }
    }

    /** A namespace without a database can still serve the object store of another database. */
    private void checkStoreOfOtherArchive(TenantArchive archive, Removal removal, BackupVerdict verdict) {
        ArchiveSpec spec = archive.getSpec();
        boolean judgedItself = candidates.stream()
                .anyMatch(candidate -> candidate.archive().name().equals(archive.name()));
        boolean givenUp = removal.waived().contains(requireNonNullElse(spec.clusterUID(), ""))
                || (spec.seal() != null
                        && spec.seal().basis() == Seal.Basis.WAIVED
                        && spec.seal().backupID() == null);
        if (spec.mayHaveData() && spec.phase() != TenantArchive.Phase.ERASED && !judgedItself && !givenUp) {
            verdict.storeAtRisk(archive)
                    .ifPresent(cause -> blocks.add(new Block(
                            Reason.STORE_WOULD_BE_REMOVED,
                            "TenantArchive " + archive.name() + " (Cluster UID " + spec.clusterUID() + ")",
                            cause)));
        }
    }

    public List<DatabaseEvidence> candidates() {
        return candidates;
    }

    List<Block> blocks() {
        return blocks;
    }
}
