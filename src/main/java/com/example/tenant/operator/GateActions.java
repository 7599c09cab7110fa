package com.example.tenant.operator;

import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.Action;
import com.example.tenant.deletion.Clearance;
import com.example.tenant.deletion.Removal;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Ref;
import com.example.tenant.postgres.Backups;
import com.example.tenant.postgres.Replication;
import com.example.tenant.postgres.ShutOuts;
import com.example.tenant.restore.Drills;
import com.example.tenant.status.Notice;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Carries out what the gate decides. Each write fails if its object has changed since the gate saw it. */
record GateActions(Kube kube, Telemetry telemetry) {

    void perform(Pass pass, Action action) {
        if (action instanceof Action.Wake wake) {
            patch(wake.cluster(), ShutOuts::wake);
        } else if (action instanceof Action.Unfence unfence) {
            kube.writer().patchAsSeen(unfence.cluster().ref(), ShutOuts.unfence());
        } else if (action instanceof Action.ShutOut shutOut) {
            patch(shutOut.cluster(), cluster -> ShutOuts.begin(cluster, shutOut.formerPods(), Instant.now()));
            announce(pass, false, "WritersShutOut", shutOut.cluster().ref() + " refuses clients for its final backup");
        } else if (action instanceof Action.Stop stop) {
            patch(stop.cluster(), cluster -> ShutOuts.stop(cluster, Instant.now()));
            announce(pass, false, "WritersShutOut", stop.cluster().ref() + " stops, so that its last WAL is archived");
        } else if (action instanceof Action.Lift lift) {
            patch(lift.cluster(), cluster -> ShutOuts.lift(cluster, lift.failure()));
            announceReturn(pass, lift.cluster());
        } else if (action instanceof Action.CallOff callOff) {
            patch(callOff.cluster(), ShutOuts::callOff);
            announceReturn(pass, callOff.cluster());
        } else if (action instanceof Action.TakeBackup take) {
            kube.writer()
                    .create(Backups.once(
                            take.archive().getSpec(), take.cluster(), take.word(), take.purpose(), Instant.now()));
        } else if (action instanceof Action.ClearBackup clear) {
            kube.remover().clear(clear);
        } else if (action instanceof Action.Drill drill) {
            kube.writer()
                    .create(Drills.of(
                            drill.name(),
                            pass.name(),
                            Drills.URGENT,
                            Drills.spec(
                                    drill.archive().getMetadata().getName(), drill.backupId(), null, drill.check())));
        } else if (action instanceof Action.Detach detach) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata").putNull("ownerReferences");
            kube.writer().patchAsSeen(detach.object(), patch);
        } else if (action instanceof Action.RetainContent retain) {
            kube.writer().patchAsSeen(retain.content(), Json.tree(Map.of("spec", Map.of("deletionPolicy", "Retain"))));
        } else if (action instanceof Action.RetainVolume retain) {
            kube.writer()
                    .patchAsSeen(
                            retain.disk(),
                            Json.tree(Map.of("spec", Map.of("persistentVolumeReclaimPolicy", "Retain"))));
        } else if (action instanceof Action.WriteArchive change) {
            announceSeal(pass, kube.writer().update(change.archive()));
        } else if (action instanceof Action.Delete delete) {
            delete(pass, delete.clearance());
        } else {
            throw new IllegalArgumentException("not an action on a single object: " + action);
        }
    }

    private void delete(Pass pass, Clearance clearance) {
        Ref object = clearance.object();
        Cluster cluster = object.type() == Cluster.class
                ? kube.live().get(Cluster.class, object.namespace(), object.name())
                : null;
        kube.remover().remove(clearance);
        Stream.ofNullable(cluster)
                .flatMap(gone -> Replication.outsidePublishers(gone).stream())
                .forEach(host -> announce(
                        pass,
                        true,
                        "SlotLeft",
                        object + " subscribed to " + host
                                + ", where its replication slot holds WAL until it is dropped there"));
        if (Removal.waivedOn(pass.tenant()).contains(clearance.object().uid())) {
            telemetry.waived();
            announce(
                    pass,
                    true,
                    "BackupWaived",
                    clearance.object() + " was deleted without a final backup, as " + Marks.WAIVE_BACKUP + " allows");
        }
    }

    private void patch(ClusterFacts seen, Function<Cluster, ObjectNode> change) {
        Cluster cluster = kube.live()
                .get(Cluster.class, seen.ref().namespace(), seen.ref().name());
        if (cluster != null) {
            kube.writer().patchAsSeen(seen.ref(), change.apply(cluster));
        }
    }

    private void announceReturn(Pass pass, ClusterFacts cluster) {
        if (cluster.gate().shutOut() != null) {
            announce(pass, false, "WritersLetIn", cluster.ref() + " accepts clients again");
        }
    }

    private void announceSeal(Pass pass, TenantArchive archive) {
        Seal seal = archive.getSpec().seal();
        if (seal != null) {
            announce(
                    pass,
                    false,
                    "ArchiveSealed",
                    "the archive " + archive.getMetadata().getName() + " is sealed"
                            + (seal.backupName() == null
                                    ? " without a backup"
                                    : " with the Backup " + seal.backupName()));
        }
    }

    private void announce(Pass pass, boolean warning, String reason, String message) {
        kube.events().record(pass.tenant(), new Notice(warning, reason, message));
    }
}
