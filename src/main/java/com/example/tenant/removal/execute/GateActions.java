package com.example.tenant.removal.execute;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.RetainedVolume;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Inspections;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.VolumeFacts;
import com.example.tenant.cnpg.VolumeMarks;
import com.example.tenant.database.EndReader;
import com.example.tenant.database.Replication;
import com.example.tenant.drill.Drills;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.gate.Action;
import com.example.tenant.removal.gate.Clearance;
import com.example.tenant.removal.gate.LineageEnd;
import com.example.tenant.removal.gate.SwitchSealing;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContentSpec;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Carries out what the gate decides. Each write fails if its object has changed since the gate saw it. */
public record GateActions(
        Kube kube, Inspections inspections, EndReader ends, RetentionRecords retention, Runnable onWaiver) {

    public void perform(ReconcileContext context, Action action) {
        if (action instanceof Action.Wake wake) {
            patch(wake.cluster(), GatePatches::wake);
        } else if (action instanceof Action.Unfence unfence) {
            kube.writer().patchIfUnchanged(unfence.cluster().ref(), GatePatches.unfence());
        } else if (action instanceof Action.ShutOut shutOut) {
            patch(shutOut.cluster(), cluster -> GatePatches.shutOut(cluster, shutOut.formerPods(), kube.now()));
            kube.inform(
                    context.tenant(),
                    Reason.WRITERS_SHUT_OUT,
                    shutOut.cluster().ref() + " refuses clients for its final backup");
        } else if (action instanceof Action.Stop stop) {
            patch(stop.cluster(), cluster -> GatePatches.stop(cluster, kube.now()));
            if (stop.cluster().gate().shutOut() == null) {
                kube.inform(
                        context.tenant(),
                        Reason.WRITERS_SHUT_OUT,
                        stop.cluster().ref() + " stops, so that its last WAL is archived");
            }
        } else if (action instanceof Action.ReadEnd read) {
            readEnd(context, read.cluster());
        } else if (action instanceof Action.LetClientsIn lift) {
            patch(lift.cluster(), cluster -> GatePatches.letClientsIn(cluster, lift.failure()));
            announceClientsLetIn(context, lift.cluster());
        } else if (action instanceof Action.CallOff callOff) {
            patch(callOff.cluster(), GatePatches::callOff);
            announceClientsLetIn(context, callOff.cluster());
        } else if (action instanceof Action.TakeBackup take) {
            kube.writer().create(take.request().toBackup(kube.now()));
        } else if (action instanceof Action.DeleteUnfinishedBackup clear) {
            kube.remover().remove(clear.clearance());
        } else if (action instanceof Action.Drill drill) {
            var spec = Drills.spec(drill.archive().name(), drill.backupId(), drill.check());
            kube.writer().create(Drills.of(drill.name(), context.name(), Drills.FINAL, spec.withEnd(drill.end())));
        } else if (action instanceof Action.Inspect inspect) {
            inspections.requestForGate(inspect.archive(), inspect.request());
        } else if (action instanceof Action.RemoveOwnerReferences detach) {
            kube.writer().removeOwnerReferences(detach.object());
        } else if (action instanceof Action.RetainContent retain) {
            var spec = new VolumeSnapshotContentSpec();
            spec.setDeletionPolicy("Retain");
            ObjectNode patch = MergePatch.of(new VolumeSnapshotContent(), content -> content.setSpec(spec));
            kube.writer().patchIfUnchanged(retain.content(), patch);
        } else if (action instanceof Action.RetainVolume retain) {
            RetainedVolume entry = requireNonNull(retain.volume().entry());
            kube.writer()
                    .patchIfUnchanged(
                            requireNonNull(retain.volume().disk()),
                            retain.archive() == null
                                    ? VolumeMarks.retainPolicyPatch(entry)
                                    : VolumeMarks.retainForArchivePatch(entry, retain.archive()));
        } else if (action instanceof Action.RecordVolumes record) {
            retention.recordVolumes(context, record);
        } else if (action instanceof Action.KeepSecrets keep) {
            retention.keepSecrets(context, keep);
        } else if (action instanceof Action.WriteArchive change) {
            TenantArchive written = kube.writer().change(change.seen(), change.wanted());
            if (!Objects.equals(change.seen().seal(), change.wanted().seal())) {
                announceSeal(context, written);
            }
        } else if (action instanceof Action.Delete delete) {
            delete(context, delete.clearance());
        } else {
            throw new IllegalArgumentException("not an action on a single object: " + action);
        }
    }

    private void readEnd(ReconcileContext context, ClusterFacts seen) {
        Cluster cluster = kube.live().get(Cluster.class, seen.namespace(), seen.name());
        Optional.ofNullable(cluster).flatMap(ends::read).ifPresent(end -> {
            kube.writer().patchIfUnchanged(seen.ref(), GatePatches.recordEnd(seen.gate(), end));
            ends.deleteJobs(seen.namespace());
            context.recheckIn(Duration.ZERO);
        });
    }

    private void delete(ReconcileContext context, Clearance clearance) {
        ObjectRef object = clearance.object();
        Cluster cluster = object.type() == Cluster.class
                ? kube.live().get(Cluster.class, object.namespace(), object.name())
                : null;
        kube.remover().remove(clearance);
        Stream.ofNullable(cluster)
                .flatMap(gone -> Replication.externalPublishers(gone).stream())
                .forEach(host -> kube.warn(
                        context.tenant(),
                        Reason.SLOT_LEFT,
                        object + " subscribed to " + host
                                + ", where its replication slot holds WAL until it is dropped there"));
        if (clearance.rule() == Clearance.Rule.WAIVED) {
            onWaiver.run();
            kube.warn(
                    context.tenant(),
                    Reason.BACKUP_WAIVED,
                    clearance.object() + " was deleted without a final backup, as " + MetadataKeys.WAIVE_BACKUP
                            + " allows");
        }
    }

    private void patch(ClusterFacts seen, Function<Cluster, ObjectNode> change) {
        Cluster cluster = kube.live().get(Cluster.class, seen.namespace(), seen.name());
        if (cluster != null) {
            kube.writer().patchIfUnchanged(seen.ref(), change.apply(cluster));
        }
    }

    private void announceClientsLetIn(ReconcileContext context, ClusterFacts cluster) {
        if (cluster.gate().shutOut() != null) {
            ends.deleteJobs(cluster.namespace());
            kube.inform(context.tenant(), Reason.WRITERS_LET_IN, cluster.ref() + " accepts clients again");
        }
    }

    private void announceSeal(ReconcileContext context, TenantArchive archive) {
        Seal seal = archive.seal();
        String eraseAfter = archive.getSpec().eraseAfter();
        if (seal != null) {
            String backup = seal.backupName() == null ? "without a backup" : "with the Backup " + seal.backupName();
            kube.inform(
                    context.tenant(),
                    Reason.ARCHIVE_SEALED,
                    "the archive " + archive.name() + " is sealed " + backup
                            + (Objects.equals(seal.storeInspected(), false) ? "; the store was not inspected" : "")
                            + (eraseAfter == null ? "" : "; it is erased after " + eraseAfter));
        }
    }

    /** Deletes those of the claims that {@link LineageEnd#clearance} clears. */
    public void deleteSwitchedClaims(List<VolumeFacts> claims, TenantArchive archive) {
        claims.forEach(claim -> SwitchSealing.clearance(claim, archive).ifPresent(kube.remover()::remove));
    }
}
