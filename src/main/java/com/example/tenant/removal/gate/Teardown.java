package com.example.tenant.removal.gate;

import com.example.tenant.api.AuditEntry;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Audit;
import com.example.tenant.cnpg.ArchiveHistory;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** After the point of no return: retains volumes, then deletes Clusters, claims, other objects and namespaces. */
final class Teardown {
    private Teardown() {}

    static Decision next(Removal removal, Evidence evidence, Installation.GateTimeouts timeouts, Instant now) {
        List<VolumeRetention> retentions = removal.targets().stream()
                .map(target -> new VolumeRetention(removal, target, evidence, now))
                .toList();
        List<Action> retaining = retentions.stream()
                .flatMap(retention -> retention.actions().stream())
                .toList();
        if (!retaining.isEmpty()) {
            return new Decision(Decision.State.DELETING, "retaining volumes", retaining, List.of());
        }
        List<Action> dating = removal.targets().stream()
                .flatMap(target -> setEraseAfter(target, evidence, now))
                .toList();
        if (!dating.isEmpty()) {
            return new Decision(Decision.State.DELETING, "setting eraseAfter on earlier archives", dating, List.of());
        }
        List<Clearance> clusters = new ArrayList<>();
        List<Clearance> volumes = new ArrayList<>();
        List<Clearance> databaseObjects = new ArrayList<>();
        List<Clearance> namespaces = new ArrayList<>();
        for (Removal.Target target : removal.targets()) {
            Evidence.NamespaceEvidence place = evidence.at(target);
            evidence.clustersOf(target).forEach(cluster -> clusters.add(ofData(cluster.ref(), target, removal)));
            place.inventory().volumes().stream()
                    .filter(volume -> target.removesCluster(volume.cluster()))
                    .forEach(volume -> volumes.add(
                            volume.borrowedFromArchive()
                                    ? new Clearance(volume.ref(), Clearance.Rule.LENT_CLAIM)
                                    : ofData(volume.ref(), target, removal)));
            // The guard refuses the namespace controller too, so the objects that it protects are deleted first.
            place.databaseObjects().stream()
                    .filter(object -> !target.hasSuccessor() || object.type() != Secret.class)
                    .forEach(object -> databaseObjects.add(new Clearance(object, Clearance.Rule.DATABASE_GONE)));
            if (target.removesNamespace() && place.namespace() != null) {
                namespaces.add(new Clearance(
                        place.namespace(),
                        target.ephemeral() ? Clearance.Rule.EPHEMERAL : Clearance.Rule.DATABASE_GONE));
            }
        }
        // An object without a finalizer is gone when its request returns, so the namespaces need not wait a step.
        boolean nothingToWaitFor = !namespaces.isEmpty()
                && databaseObjects.stream()
                        .map(Clearance::object)
                        .allMatch(object -> object.finalizers().isEmpty() && !object.deleting());
        if (nothingToWaitFor) {
            namespaces.addAll(0, databaseObjects);
            databaseObjects.clear();
        }
        List<Wave> waves = List.of(
                new Wave("deleting Clusters", clusters),
                new Wave("deleting volumes", volumes),
                new Wave("deleting the database's other objects", databaseObjects),
                new Wave(Gate.DELETING_NAMESPACES, namespaces));
        for (Wave wave : waves) {
            if (!wave.clearances().isEmpty()) {
                List<Action> deletes = wave.clearances().stream()
                        .filter(clearance -> !clearance.object().deleting())
                        .<Action>map(Action.Delete::new)
                        .toList();
                List<Block> stuck = wave.clearances().stream()
                        .map(Clearance::object)
                        .filter(object -> object.deletingSince() != null
                                && now.isAfter(object.deletingSince().plus(timeouts.queue())))
                        .map(object -> stuck(object, evidence))
                        .toList();
                Stream<Action> secrets = deletes.isEmpty() || wave.clearances().equals(volumes)
                        ? Stream.empty()
                        : retentions.stream().flatMap(VolumeRetention::keepSecrets);
                List<Action> actions = Stream.concat(secrets, deletes.stream()).toList();
                return new Decision(Decision.State.DELETING, wave.step(), actions, stuck);
            }
        }
        return new Decision(Decision.State.FINISHED, "finished", List.of(), List.of());
    }

    /** keepBackupsFor covers the whole environment, so archives of earlier rewinds, upgrades and moves get it too. */
    private static Stream<Action> setEraseAfter(Removal.Target target, Evidence evidence, Instant now) {
        String rule = target.rules().keepBackupsFor();
        Instant end = DurationFormat.CALENDAR.after(now, rule).orElse(null);
        if (end == null || target.hasSuccessor()) {
            return Stream.empty();
        }
        String date = Times.stamp(end);
        String why = "its environment was removed with keepBackupsFor: " + rule;
        AuditEntry entry = Audit.entry(now, AuditEntry.Action.SET_DATE, date, null, why);
        List<TenantArchive> own = evidence.archives().stream()
                .filter(archive -> archive.tenant().equals(target.id().tenant()))
                .toList();
        return ArchiveHistory.of(target.id().environment(), own).withoutEraseAfter().stream()
                .map(archive ->
                        new Action.WriteArchive(archive, Audit.add(Archives.withEraseAfter(archive, date), entry)));
    }

    private record Wave(String step, List<Clearance> clearances) {}

    /** {@link RemovalScope} has blocked the removal for any Cluster or volume that none of these rules covers. */
    private static Clearance ofData(ObjectRef object, Removal.Target target, Removal removal) {
        if (removal.waived().contains(object.uid())) {
            return new Clearance(object, Clearance.Rule.WAIVED);
        }
        if (!Collections.disjoint(object.owners(), removal.waived())) {
            return new Clearance(object, Clearance.Rule.OWNER_WAIVED);
        }
        return new Clearance(object, target.ephemeral() ? Clearance.Rule.EPHEMERAL : Clearance.Rule.SEALED);
    }

    private static Block stuck(ObjectRef object, Evidence evidence) {
        String holder = object.namespace() == null
                ? evidence.atOrGone(object.name()).remains()
                : String.join(", ", object.finalizers());
        return new Block(
                Reason.REMOVAL_STUCK,
                object.toString(),
                "it was deleted and is still there" + (holder.isEmpty() ? "" : " (" + holder + ")"));
    }
}
