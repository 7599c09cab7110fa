package com.example.tenant.removal.gate;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Seals an archive, and clears its claims, when its Cluster switches to other volumes. */
public final class SwitchSealing {
    private SwitchSealing() {}

    /**
     * Seals the archive of a lineage whose volumes are retained. That needs no backup: the release gate keeps the volumes until a restore has reached their end.
     *
     * @param archives all of the tenant's
     */
    public static List<Action> beforeSwitch(
            BackupFlaws flaws, TenantArchive archive, List<TenantArchive> archives, @Nullable String keepBackupsFor) {
        NamespaceInventory inventory = flaws.inventory();
        ClusterFacts cluster = flaws.cluster();
        List<VolumeFacts> volumes = inventory.volumesOf(cluster.name());
        List<BackupFacts> kept = flaws.newestValid().stream().toList();
        List<VolumeFacts> sources = inventory.sourceVolumesOf(inventory.snapshots(), archive.getSpec());
        List<VolumeFacts> withSnapshots = volumes.stream()
                .filter(volume -> sources.contains(volume)
                        || (volume.disk() != null
                                && archives.stream()
                                        .anyMatch(earlier -> earlier.getSpec()
                                                .snapshotVolumes()
                                                .contains(volume.disk().name()))))
                .toList();
        List<String> ofPrimary = volumes.stream()
                .map(VolumeFacts::ref)
                .filter(claim -> cluster.isPrimaryClaim(claim.name()))
                .map(ObjectRef::uid)
                .toList();
        Seal seal = Sealing.keeping(
                Sealing.seal(Seal.Basis.SWITCHED, ofPrimary, flaws.now()), kept, inventory, withSnapshots);
        List<Action> actions = Sealing.retain(
                kept.stream()
                        .flatMap(backup -> inventory.snapshotsOf(backup).stream())
                        .toList(),
                List.of());
        actions.add(new Action.WriteArchive(
                archive,
                Archives.sealed(
                        archive, Sealing.forErasure(seal, keepBackupsFor, inventory, flaws.lineage()), cluster.uid())));
        return actions;
    }

    /** For a claim that makes way for another: only if it has no volume, or the archive lists its volume and that is retained. */
    public static Optional<Clearance> clearance(VolumeFacts claim, TenantArchive archive) {
        ObjectRef disk = claim.disk();
        boolean safe = disk == null
                || (archive.name().equals(claim.retainedFor())
                        && archive.getSpec().retainedVolumes().stream()
                                .anyMatch(volume -> volume.uid().equals(disk.uid())
                                        && volume.state() == RetainedVolume.State.RETAINED));
        return Optional.of(
                        new Clearance(claim.ref(), disk == null ? Clearance.Rule.NO_VOLUME : Clearance.Rule.SWITCHED))
                .filter(any -> safe && !claim.ref().deleting());
    }
}
