package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.StoreLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists for users what removing an environment would delete and what it would keep. */
public final class RemovalImpact {
    private static final int MAX_NAMED = 20;

    private RemovalImpact() {}

    public static TenantStatus.Impact of(
            NamespaceInventory inventory,
            String cluster,
            @Nullable TenantArchive archive,
            DeletionRules.Volumes rules) {
        Set<String> going = OwnershipGraph.deletedWithNamespace(inventory);
        if (archive != null) {
            Stream.concat(
                            inventory.sourceVolumesOf(inventory.snapshots(), archive.getSpec()).stream(),
                            inventory.volumes().stream()
                                    .filter(volume -> VolumeRetention.wouldKeep(volume, inventory, rules)))
                    .forEach(
                            volume -> going.remove(requireNonNull(volume.disk()).uid()));
        }
        List<String> removes = new ArrayList<>(List.of("Cluster " + cluster));
        List<String> keeps = new ArrayList<>();
        inventory.volumes().stream().limit(MAX_NAMED).forEach(volume -> {
            removes.add("PersistentVolumeClaim " + volume.ref().name()
                    + (cluster.equals(volume.cluster()) ? "" : " (not backed up)"));
            if (volume.disk() != null) {
                (going.contains(volume.disk().uid()) ? removes : keeps)
                        .add(volume.disk().toString());
            }
        });
        if (inventory.volumes().size() > MAX_NAMED) {
            removes.add(inventory.volumes().size() - MAX_NAMED + " more PersistentVolumeClaims");
        }
        if (archive != null) {
            ArchiveSpec spec = archive.getSpec();
            removes.add("Backup objects");
            keeps.add("TenantArchive " + archive.name());
            if (spec.objectStore() != null) {
                keeps.add(
                        "files in " + StoreLocation.folderOf(spec).orElseThrow().url());
            }
            if (spec.method() == BackupConfig.Method.VOLUME_SNAPSHOT) {
                boolean olderGo = inventory.snapshots().stream()
                        .anyMatch(snapshot -> snapshot.content() != null
                                && going.contains(snapshot.content().ref().uid()));
                keeps.add("the snapshots of the newest valid backup");
                (olderGo ? removes : keeps).add("older snapshots");
            }
        }
        return new TenantStatus.Impact(removes, keeps);
    }
}
