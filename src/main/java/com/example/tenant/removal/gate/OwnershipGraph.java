package com.example.tenant.removal.gate;

import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.k8s.ObjectRef;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which deletions cascade. An object is deleted with its owner. A PersistentVolume or snapshot content is deleted with
 * its claim unless its policy is Retain. An object that only names the Cluster, as a Backup does, stays.
 */
public final class OwnershipGraph {
    private final Map<String, List<String>> deletedWith = new HashMap<>();

    private OwnershipGraph() {}

    public static OwnershipGraph of(NamespaceInventory inventory) {
        var graph = new OwnershipGraph();
        inventory.backups().forEach(backup -> graph.owned(backup.ref()));
        for (VolumeFacts volume : inventory.volumes()) {
            graph.owned(volume.ref());
            if (volume.disk() != null && !volume.diskRetained()) {
                graph.deletedWith.put(volume.disk().uid(), List.of(volume.ref().uid()));
            }
        }
        for (SnapshotFacts snapshot : inventory.snapshots()) {
            graph.owned(snapshot.ref());
            if (snapshot.content() != null && !snapshot.content().retained()) {
                graph.deletedWith.put(
                        snapshot.content().ref().uid(), List.of(snapshot.ref().uid()));
            }
        }
        return graph;
    }

    /** Whether a Backup or a snapshot has an owner that the inventory does not show, such as a schedule. */
    public static boolean hasOutsideOwners(NamespaceInventory inventory) {
        Set<String> known = uids(inventory);
        return Stream.concat(
                        inventory.backups().stream().map(BackupFacts::ref),
                        inventory.snapshots().stream().map(SnapshotFacts::ref))
                .anyMatch(object -> !known.containsAll(object.owners()));
    }

    private void owned(ObjectRef object) {
        deletedWith.put(object.uid(), object.owners());
    }

    /** These UIDs, and those of everything that their deletion cascades to. */
    public Set<String> cascadeFrom(Set<String> deleted) {
        Set<String> going = new HashSet<>(deleted);
        int before;
        do {
            before = going.size();
            deletedWith.forEach((uid, owners) -> {
                if (!Collections.disjoint(owners, going)) {
                    going.add(uid);
                }
            });
        } while (going.size() > before);
        return going;
    }

    /** The UIDs of everything that is deleted with the namespace. */
    public static Set<String> deletedWithNamespace(NamespaceInventory inventory) {
        return of(inventory).cascadeFrom(uids(inventory));
    }

    private static Set<String> uids(NamespaceInventory inventory) {
        return Stream.of(
                        inventory.clusters().stream().map(ClusterFacts::ref),
                        inventory.volumes().stream().map(VolumeFacts::ref),
                        inventory.backups().stream().map(BackupFacts::ref),
                        inventory.snapshots().stream().map(SnapshotFacts::ref))
                .flatMap(refs -> refs)
                .map(ObjectRef::uid)
                .collect(Collectors.toSet());
    }
}
