package com.example.tenant.removal.gate;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.util.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A database that a removal would delete, with all that is known about it. */
public record DatabaseEvidence(
        Removal.Target target,
        ClusterFacts cluster,
        TenantArchive archive,
        Lineage lineage,
        Evidence.NamespaceEvidence namespaceEvidence) {
    NamespaceInventory inventory() {
        return namespaceEvidence.inventory();
    }

    List<BackupFacts> backups() {
        return inventory().backupsOf(cluster.name());
    }

    List<VolumeFacts> volumes() {
        return inventory().volumesOf(cluster.name());
    }

    List<InstanceFacts> instances() {
        return namespaceEvidence.instances().stream()
                .filter(pod -> pod.cluster().equals(cluster.name()))
                .toList();
    }

    boolean primaryReady() {
        return cluster.primarySettled()
                && instances().stream()
                        .anyMatch(pod -> pod.ready() && pod.name().equals(cluster.primary()));
    }

    long readyInstances() {
        return instances().stream().filter(InstanceFacts::ready).count();
    }

    /** The phase can say healthy while a pod is not ready. */
    boolean allReady() {
        return cluster.phase() == ClusterPhase.HEALTHY
                && primaryReady()
                && readyInstances() >= Math.max(cluster.instances(), instances().size());
    }

    /** An empty status does not prove that there is no data: a new Cluster may be about to adopt existing volumes. */
    public boolean neverStarted() {
        Instant created = cluster.ref().createdAt();
        return !cluster.everHadPrimary()
                && instances().isEmpty()
                && volumes().stream()
                        .allMatch(volume -> volume.borrowedFromArchive()
                                || (volume.initializing()
                                        && !volume.ref().createdAt().isBefore(created)));
    }

    /** Whether the Cluster's backups go where its archive says. */
    boolean atArchivedLocation() {
        ArchiveSpec spec = archive.getSpec();
        return spec.objectStore() == null
                || (cluster.archivesTo(spec)
                        && store().filter(store -> store.isAt(spec.objectStore()))
                                .isPresent());
    }

    private Optional<StoreFacts> store() {
        return Optional.ofNullable(cluster.store()).map(namespaceEvidence.stores()::get);
    }

    /** The end of the WAL. Empty unless the database is stopped and the end was read during this stop. */
    Optional<DatabaseEnd> end() {
        return Optional.ofNullable(cluster.gate().shutOut())
                .map(GateState.ShutOut::end)
                .filter(end -> cluster.stopped() && end.stop().equals(cluster.shutdownId()));
    }

    Instant locationSince() {
        return archive.getSpec().objectStore() == null
                ? Instant.MIN
                : store().map(StoreFacts::unchangedSince).orElse(Instant.MAX);
    }

    BackupFlaws flaws(Instant now) {
        return new BackupFlaws(cluster, archive.getSpec(), lineage, inventory(), locationSince(), now);
    }

    Block block(Reason reason, String cause) {
        return Block.of(reason, cluster.ref(), cause);
    }
}
