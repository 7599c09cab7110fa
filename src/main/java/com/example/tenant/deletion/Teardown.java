package com.example.tenant.deletion;

import com.example.tenant.model.Installation;
import com.example.tenant.model.Ref;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The deletions after the point of no return: Clusters, their volumes, what else the database had, and namespaces. */
final class Teardown {
    private Teardown() {}

    static Decision next(Removal removal, Evidence evidence, Installation.Patience patience, Instant now) {
        List<Ref> clusters = new ArrayList<>();
        List<Ref> volumes = new ArrayList<>();
        List<Ref> belongings = new ArrayList<>();
        List<Ref> namespaces = new ArrayList<>();
        for (Removal.Target target : removal.targets()) {
            Evidence.Place place = evidence.at(target);
            evidence.clustersOf(target).forEach(cluster -> clusters.add(cluster.ref()));
            place.holdings().volumes().stream()
                    .filter(volume -> target.takes(volume.cluster()))
                    .forEach(volume -> volumes.add(volume.ref()));
            // The guard exempts no controller, so what it protects must be gone before its namespace can be.
            place.belongings().stream()
                    .filter(object -> !target.hasSuccessor() || object.type() != Secret.class)
                    .forEach(belongings::add);
            if (target.takesNamespace() && place.namespace() != null) {
                namespaces.add(place.namespace());
            }
        }
        List<Wave> waves = List.of(
                new Wave("deleting Clusters", clusters, Clearance::whileUnchanged),
                new Wave("deleting volumes", volumes, Clearance::of),
                new Wave("deleting the database's other objects", belongings, Clearance::of),
                new Wave(Gate.DELETING_NAMESPACES, namespaces, Clearance::of));
        return waves.stream()
                .filter(wave -> !wave.objects().isEmpty())
                .findFirst()
                .map(wave -> {
                    List<Action> deletes = wave.objects().stream()
                            .filter(object -> !object.deleting())
                            .<Action>map(
                                    object -> new Action.Delete(wave.clear().apply(object)))
                            .toList();
                    List<Block> stuck = wave.objects().stream()
                            .filter(object -> object.deletingSince() != null
                                    && now.isAfter(object.deletingSince().plus(patience.queue())))
                            .map(object -> stuck(object, evidence))
                            .toList();
                    return new Decision(Decision.State.DELETING, wave.step(), deletes, stuck);
                })
                .orElseGet(() -> new Decision(Decision.State.FINISHED, "finished", List.of(), List.of()));
    }

    private record Wave(String step, List<Ref> objects, Function<Ref, Clearance> clear) {}

    private static Block stuck(Ref object, Evidence evidence) {
        String holder = object.namespace() == null
                ? evidence.places()
                        .getOrDefault(object.name(), Evidence.Place.GONE)
                        .remains()
                : String.join(", ", object.finalizers());
        return new Block(
                Block.Reason.REMOVAL_STUCK,
                object.toString(),
                "it was deleted and is still there" + (holder.isEmpty() ? "" : " (" + holder + ")"));
    }
}
