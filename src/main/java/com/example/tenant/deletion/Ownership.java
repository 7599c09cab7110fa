package com.example.tenant.deletion;

import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Ref;
import com.example.tenant.model.SnapshotFacts;
import com.example.tenant.model.VolumeFacts;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What goes when something else is deleted. An object goes with its owner; a disk or snapshot content goes with its
 * claim unless its policy retains it; and one that only refers to the Cluster by name, as Backups do, stays.
 */
public final class Ownership {
    private final Map<String, List<String>> goesWith = new HashMap<>();

    private Ownership() {}

    public static Ownership of(Holdings holdings) {
        var graph = new Ownership();
        holdings.backups().forEach(backup -> graph.owned(backup.ref()));
        for (VolumeFacts volume : holdings.volumes()) {
            graph.owned(volume.ref());
            if (volume.disk() != null && !volume.diskRetained()) {
                graph.goesWith.put(volume.disk().uid(), List.of(volume.ref().uid()));
            }
        }
        for (SnapshotFacts snapshot : holdings.snapshots()) {
            graph.owned(snapshot.ref());
            if (snapshot.content() != null && !snapshot.content().retained()) {
                graph.goesWith.put(
                        snapshot.content().ref().uid(), List.of(snapshot.ref().uid()));
            }
        }
        return graph;
    }

    private void owned(Ref object) {
        goesWith.put(object.uid(), object.owners());
    }

    /** The UIDs of all that goes when these do, themselves included. */
    public Set<String> takenAlong(Set<String> deleted) {
        Set<String> going = new HashSet<>(deleted);
        int before;
        do {
            before = going.size();
            goesWith.forEach((uid, owners) -> {
                if (!Collections.disjoint(owners, going)) {
                    going.add(uid);
                }
            });
        } while (going.size() > before);
        return going;
    }

    /** The UIDs of all that goes with the namespace. */
    public static Set<String> takenWithNamespace(Holdings holdings) {
        return of(holdings)
                .takenAlong(Stream.of(
                                holdings.clusters().stream().map(ClusterFacts::ref),
                                holdings.volumes().stream().map(VolumeFacts::ref),
                                holdings.backups().stream().map(BackupFacts::ref),
                                holdings.snapshots().stream().map(SnapshotFacts::ref))
                        .flatMap(refs -> refs)
                        .map(Ref::uid)
                        .collect(Collectors.toSet()));
    }
}
