package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Holds;
import com.example.tenant.archive.Inspections;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.BackupValidation;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.removal.erasure.ExpirySchedule;
import com.example.tenant.removal.execute.GateActions;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.removal.gate.LineageEnd;
import com.example.tenant.removal.gate.SwitchSealing;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Backup;
import java.time.Instant;
import java.util.List;

/** Carries out the actions that end the old archive and begin the next. */
@Shell
record ArchiveActions(
        Kube kube, Inspections inspections, GateActions gate, ReconcileContext context, OperationObjects objects) {
    private BackupFlaws backups() {
        return BackupValidation.of(kube.live(), objects.requireCluster(), objects.from(), kube.now());
    }

    void seal() {
        List<TenantArchive> archives =
                kube.caches().of(TenantArchive.class, objects.spec().tenant());
        SwitchSealing.beforeSwitch(
                        backups(), objects.from(), archives, objects.plan().keepBackupsFor())
                .forEach(action -> gate.perform(context, action));
    }

    /** Does nothing until the store has been inspected. Throws a {@link Problem} if it lacks anything. */
    void sealIfArchived() {
        if (inspections
                .reasonToWait(
                        objects.from(),
                        "after the stop for " + objects.operation().uid())
                .isPresent()) {
            return;
        }
        DatabaseOperation.End end = requireNonNull(objects.state().end());
        var read = new DatabaseEnd("", null, end.position(), end.unarchived(), end.unloggedTables(), end.problem());
        var lineage = new LineageEnd(
                backups(), objects.from(), requireNonNull(objects.plan().backup()), read);
        lineage.objection().ifPresent(cause -> {
            throw new Problem(Reason.OPERATION_FAILED, cause);
        });
        lineage.actions(objects.plan().keepBackupsFor()).forEach(action -> gate.perform(context, action));
    }

    void unseal() {
        kube.writer().change(objects.from(), Archives.unsealed(objects.from()));
    }

    /** A Backup belongs to the archive in which it began, so the next one must begin after the newest Backup. */
    void beginNext() {
        // The seal's time, not the clock's, so that a repeat has nothing to write.
        Instant sealed = Instant.parse(requireNonNull(objects.from().seal()).sealedAt());
        Instant last = kube.live().in(Backup.class, objects.spec().namespace()).stream()
                .map(Times::created)
                .reduce(sealed, (one, other) -> one.isAfter(other) ? one : other);
        TenantArchive next = Holds.add(
                objects.to(), Optionals.orEmpty(objects.from().getSpec().holds()));
        kube.writer().change(objects.to(), Archives.withCreatedAt(next, last.plusSeconds(1)));
    }

    void openNext() {
        TenantArchive next = objects.to();
        kube.writer()
                .change(
                        next,
                        Archives.withSpec(
                                next,
                                next.getSpec().withClusterUID(objects.spec().clusterUID())));
    }

    /** Its folder has only a copy of other backups, and is erased at once, unless the Cluster may have used it. */
    void sealUnused() {
        TenantArchive next = objects.to();
        boolean untouched = objects.state().switchedAt() == null;
        TenantArchive sealed =
                Archives.unused(next, untouched ? null : objects.plan().keepBackupsFor(), kube.now());
        if (untouched) {
            sealed = Archives.withEraseAfter(sealed, Times.stamp(kube.now()));
            sealed = Archives.annotated(sealed, MetadataKeys.ERASE_NOW, ExpirySchedule.eraseNowValue(sealed));
        } else if (Optionals.isTrue(objects.state().fromVolumes())) {
            sealed = keptAsLongAsSource(sealed);
        }
        kube.writer().change(next, sealed);
    }

    /** It has taken over the source's retained volumes, and its erasure destroys them. */
    private TenantArchive keptAsLongAsSource(TenantArchive unused) {
        ArchiveSpec source = kube.caches()
                .find(TenantArchive.class, requireNonNull(objects.spec().source()))
                .map(TenantArchive::getSpec)
                .orElse(null);
        if (source == null) {
            return unused;
        }
        Instant own = Times.instant(unused.getSpec().eraseAfter());
        Instant ofSource = Times.instant(source.eraseAfter());
        String later = own == null || ofSource == null ? null : Times.stamp(own.isAfter(ofSource) ? own : ofSource);
        return Archives.withEraseAfter(Holds.add(unused, Optionals.orEmpty(source.holds())), later);
    }
}
