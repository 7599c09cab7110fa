package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.Move;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Locations;
import com.example.tenant.backup.StoreCredentials;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.vault.CopyTask;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Begins the move that the settings approve, and hands it to {@link MoveStep} once the archive has been copied. */
@Shell
public record MoveStart(Kube kube, SharedObjects shared) {

    private static final Duration DEGRADED_AFTER = Duration.ofDays(2);

    /** Whether a move is asked for or under way. An upgrade waits for it. */
    public static boolean isMoving(DatabaseSettings settings, ArchiveSpec archive) {
        return archive.move() != null || target(settings, archive).isPresent();
    }

    /** The store that the settings approve, if the archive is not there yet. */
    public static Optional<StoreConfig> target(DatabaseSettings settings, ArchiveSpec archive) {
        return Optional.ofNullable(settings.requireBackup().store())
                .filter(wanted -> archive.objectStore() != null
                        && settings.maintenance().approves(settings.id(), wanted)
                        && !StoreLocation.same(wanted, archive.objectStore()));
    }

    public void run(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            Cluster running,
            TenantArchive archive,
            boolean leaving) {
        ArchiveSpec spec = archive.getSpec();
        Move move = spec.move();
        if (move != null && move.switching()) {
            report(
                    context,
                    move,
                    spec,
                    move.step() == Move.Step.PAUSING ? Reason.PAUSING : Reason.PROVING,
                    move.step() == Move.Step.PAUSING
                            ? "copies the last WAL, while the database keeps newer WAL on its volume"
                            : "checks that the database can write there");
            return;
        }
        StoreConfig target = target(settings, spec)
                .filter(any -> !leaving && spec.seal() == null)
                .orElse(null);
        if (move != null && !move.to().equals(StoreLocation.describe(target))) {
            write(context, archive, Moves.withdrawn(archive, context.now()));
        } else if (target != null && move != null && move.step() == Move.Step.FAILED) {
            throw new Problem(
                    Reason.MOVE_FAILED,
                    move.title() + " failed, and the database backs up to " + StoreLocation.describe(spec.objectStore())
                            + ": " + move.failure() + "; to try again, remove postgres.approve and add it again");
        } else if (target != null) {
            requirePossible(context, spec, target);
            Location next = spec.location(Location.Role.NEXT).orElse(null);
            if (move == null || next == null) {
                TenantArchive begun = Moves.begun(
                        archive,
                        target,
                        DeletionRules.of(context.tenant().getSpec(), environment, shared.postgresClass(environment))
                                .keepBackupsFor(),
                        context.now());
                write(context, archive, begun);
                report(context, requireNonNull(begun.getSpec().move()), spec, Reason.COPYING, "begins");
            } else if (archive.uid().equals(MetadataKeys.annotation(archive, MetadataKeys.FILES_GONE))) {
                write(
                        context,
                        archive,
                        Moves.switchedWithoutCopy(archive, next.withObjectStore(target), context.now()));
            } else {
                copying(
                        context,
                        settings,
                        running,
                        kube.writer().change(archive, Locations.with(archive, next.withObjectStore(target))),
                        move,
                        target);
            }
        }
    }

    private void requirePossible(ReconcileContext context, ArchiveSpec spec, StoreConfig target) {
        Locations.obstacle(spec, target, Location.Role.NEXT)
                .or(() -> Optional.of("the archive cannot be copied while backup.inspection is Off")
                        .filter(any -> !spec.inspects()))
                .ifPresent(cause -> {
                    throw new Problem(
                            Reason.CHANGE_REFUSED,
                            "the move to " + StoreLocation.describe(target) + " is refused: " + cause);
                });
        StoreCredentials.require(target, shared.secrets(context.name()));
    }

    private void copying(
            ReconcileContext context,
            DatabaseSettings settings,
            Cluster running,
            TenantArchive archive,
            Move move,
            StoreConfig target) {
        ArchiveSpec spec = archive.getSpec();
        CopyStatus copy = Locations.status(archive, target).copy();
        if (copy != null && copy.problem() != null) {
            context.failure(
                    ConditionType.MAINTENANCE,
                    spec.namespace(),
                    Reason.COPY_FAILING,
                    move.title() + " cannot copy the archive, and the database is untouched: " + copy.problem());
            return;
        }
        ClusterFacts cluster = ClusterFacts.of(running);
        // The sidecar mounts the CA, so only a change of that restarts the instances.
        Instant opening = Objects.equals(
                        target.endpointCA(), requireNonNull(spec.objectStore()).endpointCA())
                ? null
                : RolloutStep.closedUntil(context, settings);
        if (CopyTask.copiedUpTo(copy).isBefore(Instant.parse(move.since()))) {
            report(
                    context,
                    move,
                    spec,
                    Reason.COPYING,
                    copy == null
                            ? "waits for a worker of the Deployment " + Names.VAULT_WORKERS
                            : "copies the archive");
        } else if (opening != null) {
            context.pending(
                    ConditionType.MAINTENANCE,
                    spec.namespace(),
                    Reason.AWAITING_WINDOW,
                    move.title() + " restarts the instances, and waits for the window that opens at " + opening);
            context.recheckAt(opening);
        } else if (cluster.hibernated()
                || cluster.phase() != ClusterPhase.HEALTHY
                || BootstrapPlan.hasRestoreSource(running)) {
            report(context, move, spec, Reason.AWAITING_INSTANCES, "waits for the database to run");
        } else if (InventoryReader.read(kube.caches(), spec.namespace()).backupsOf(cluster.name()).stream()
                .anyMatch(BackupFacts::unfinished)) {
            report(context, move, spec, Reason.AWAITING_BACKUP, "waits for a running backup");
        } else {
            write(context, archive, Moves.at(archive, Move.Step.PAUSING, context.now()));
            report(context, move, spec, Reason.PAUSING, "pauses the archiving");
        }
    }

    private void write(ReconcileContext context, TenantArchive seen, TenantArchive wanted) {
        kube.writer().change(seen, wanted);
        context.recheckIn(Duration.ZERO);
    }

    private static void report(ReconcileContext context, Move move, ArchiveSpec spec, Reason reason, String what) {
        context.add(
                spec.namespace(),
                Finding.pending(ConditionType.MAINTENANCE, reason, move.title() + " " + what)
                        .withTimeLimit(DEGRADED_AFTER));
    }
}
