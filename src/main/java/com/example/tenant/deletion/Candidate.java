package com.example.tenant.deletion;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.InstanceFacts;
import com.example.tenant.model.StoreFacts;
import com.example.tenant.model.Stores;
import com.example.tenant.model.VolumeFacts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A database that a removal would take, with all that is known of it. */
public record Candidate(Removal.Target target, ClusterFacts cluster, TenantArchive archive, Evidence.Place place) {
    Holdings holdings() {
        return place.holdings();
    }

    List<BackupFacts> backups() {
        return holdings().backupsOf(cluster.ref().name());
    }

    List<VolumeFacts> volumes() {
        return holdings().volumesOf(cluster.ref().name());
    }

    List<InstanceFacts> instances() {
        return place.instances().stream()
                .filter(pod -> pod.cluster().equals(cluster.ref().name()))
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

    /** An empty status alone also fits a Cluster that is about to adopt full volumes. */
    public boolean neverStarted() {
        return !cluster.everHadPrimary()
                && instances().isEmpty()
                && volumes().stream()
                        .allMatch(volume -> volume.initializing()
                                && !volume.ref()
                                        .createdAt()
                                        .isBefore(cluster.ref().createdAt()));
    }

    /** Whether the Cluster's backups go where its archive says. */
    boolean atArchivedLocation() {
        ArchiveSpec spec = archive.getSpec();
        return spec.objectStore() == null
                || (cluster.archivesTo(spec)
                        && store().filter(store -> store.location().equals(Stores.location(spec.objectStore())))
                                .isPresent());
    }

    private Optional<StoreFacts> store() {
        return Optional.ofNullable(cluster.store()).map(place.stores()::get);
    }

    Instant locationSince() {
        return archive.getSpec().objectStore() == null
                ? Instant.MIN
                : store().map(StoreFacts::unchangedSince).orElse(Instant.MAX);
    }

    BackupFlaws flaws(Instant now) {
        return new BackupFlaws(cluster, archive.getSpec(), holdings(), locationSince(), now);
    }

    Block block(Block.Reason reason, String cause) {
        return Block.of(reason, cluster.ref(), cause);
    }
}
