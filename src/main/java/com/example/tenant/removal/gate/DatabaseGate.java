package com.example.tenant.removal.gate;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.settings.Installation;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides the next step for one database, regardless of the removal's other databases. */
record DatabaseGate(
        DatabaseEvidence database,
        Removal removal,
        Evidence evidence,
        BackupVerdict verdict,
        StoreCheck store,
        Installation.GateTimeouts timeouts,
        Instant now) {

    private ClusterFacts cluster() {
        return database.cluster();
    }

    private BackupAttempts attempts() {
        return new BackupAttempts(database, timeouts, now);
    }

    DatabaseProgress progress() {
        if (removal.waived().contains(cluster().uid())) {
            return Sealing.waived(database, verdict, now);
        }
        if (database.neverStarted()) {
            return Sealing.neverStarted(database, now);
        }
        Optional<Block> obstacle = obstacle();
        if (obstacle.isPresent()) {
            return cluster().gate().shutOut() == null
                    ? DatabaseProgress.blocked(obstacle.get())
                    : attempts().fail(obstacle.get().reason(), obstacle.get().cause());
        }
        if (cluster().fenced()
                && takesColdSnapshots()
                && database.backups().stream().noneMatch(BackupFacts::unfinished)) {
            // CNPG fences the primary for a cold snapshot, and only that Backup would have unfenced it.
            return DatabaseProgress.at(
                    DatabaseProgress.Stage.PROVING,
                    "unfencing the database after an interrupted snapshot",
                    new Action.Unfence(cluster()));
        }
        GateState.ShutOut shutOut = cluster().gate().shutOut();
        boolean recent = database.target().rules().mode() == DeletionSpec.Mode.RECENT && !lastStopLeftWalUnarchived();
        if (shutOut != null && shutOut.stopped() != recent) {
            // The deletion mode changed during the shut-out, so the gate starts over.
            return DatabaseProgress.at(DatabaseProgress.Stage.PROVING, "letting clients back in");
        }
        var stop = new CleanStop(database, attempts(), verdict, store, timeouts, now);
        if (shutOut != null && recent) {
            return stop.then(() -> verdict.newestValid(database)
                    .map(backup -> Sealing.with(database, Seal.Basis.RECENT, backup, now))
                    .orElseGet(() -> attempts()
                            .fail(Reason.BACKUP_FAILED, "the backup that it was stopped for is no longer valid")));
        }
        if (cluster().hibernated() && (shutOut == null || shutOut.stopBegan() == null)) {
            return DatabaseProgress.at(
                    DatabaseProgress.Stage.PROVING, "waking the database", new Action.Wake(cluster()));
        }
        if (recent) {
            return store.beforeShutOut(
                    verdict.newestValid(database).map(this::readyToStop).orElseGet(this::proveBackupsWork));
        }
        if (shutOut != null) {
            return new FinalBackup(database, shutOut, attempts(), verdict, timeouts, now)
                    .progress(stop, evidence.drills());
        }
        return store.beforeShutOut(backupsWork() ? readyToShutOut() : proveBackupsWork());
    }

    /** Another plain stop would fail the same way, whereas a final backup waits for the archiver to catch up. */
    private boolean lastStopLeftWalUnarchived() {
        GateState.Failure failure = cluster().gate().failure();
        return failure != null && Block.reasonOf(failure) == Reason.WAL_NOT_ARCHIVED;
    }

    private DatabaseProgress readyToStop(BackupFacts backup) {
        if (database.archive().getSpec().objectStore() == null) {
            // No WAL is archived, so a stop would add nothing to the backup.
            return Sealing.with(database, Seal.Basis.RECENT, backup, now);
        }
        GateState.Failure failure = cluster().gate().failure();
        if (failure != null && now.isBefore(Instant.parse(failure.retryAt()))) {
            return DatabaseProgress.blocked(block(failure));
        }
        return database.allReady()
                ? DatabaseProgress.at(DatabaseProgress.Stage.PROVEN, CleanStop.STOPPING, new Action.Stop(cluster()))
                : unavailable();
    }

    private Block block(GateState.Failure failure) {
        return database.block(Block.reasonOf(failure), failure.message());
    }

    private boolean takesColdSnapshots() {
        return database.archive().getSpec().method() == BackupConfig.Method.VOLUME_SNAPSHOT
                && !cluster().onlineSnapshots()
                && cluster().gate().shutOut() == null;
    }

    private Optional<Block> obstacle() {
        if (cluster().ref().deleting()) {
            return blocked(
                    Reason.DATABASE_UNAVAILABLE,
                    "it is being deleted without a backup, and CloudNativePG no longer manages it");
        }
        if (cluster().phase() == ClusterPhase.DISK_FULL) {
            return blocked(Reason.DISK_FULL, "it has stopped for lack of disk space");
        }
        if (cluster().phase() == ClusterPhase.UNFAMILIAR) {
            return blocked(
                    Reason.DATABASE_UNAVAILABLE,
                    "its phase is unfamiliar (" + cluster().phaseText() + ")");
        }
        if (!database.atArchivedLocation()) {
            ArchiveSpec spec = database.archive().getSpec();
            return blocked(
                    Reason.LOCATION_CHANGED,
                    "it does not archive to " + StoreLocation.describe(spec.objectStore()) + " as "
                            + spec.serverName());
        }
        return verdict.storeAtRisk(database.archive())
                .map(cause -> database.block(Reason.STORE_WOULD_BE_REMOVED, cause));
    }

    private Optional<Block> blocked(Reason reason, String cause) {
        return Optional.of(database.block(reason, cause));
    }

    /** An intact store proves it. Otherwise it takes a backup begun after the removal's start and its last failure. */
    private boolean backupsWork() {
        GateState.Failure failure = cluster().gate().failure();
        if (failure == null
                && store.showsBackupsWork()
                && verdict.newestValid(database).isPresent()) {
            return true;
        }
        Instant since = failure == null ? removal.startsAt() : Instant.parse(failure.at());
        return Stream.concat(
                        attempts().current().stream(),
                        database.backups().stream()
                                .filter(backup -> backup.createdAt().isAfter(since)))
                .anyMatch(backup -> verdict.objection(database, backup).isEmpty());
    }

    /** Requires every instance to be ready: an unready replica would block the restart, with clients shut out. */
    private DatabaseProgress readyToShutOut() {
        if (!database.allReady()) {
            return unavailable();
        }
        List<String> pods =
                database.instances().stream().map(InstanceFacts::uid).toList();
        return DatabaseProgress.at(
                DatabaseProgress.Stage.PROVEN, "shutting out writers", new Action.ShutOut(cluster(), pods));
    }

    private DatabaseProgress proveBackupsWork() {
        if (now.isBefore(database.locationSince())) {
            return DatabaseProgress.at(
                    DatabaseProgress.Stage.PROVING,
                    "waiting for an edit of the store's settings to reach the database");
        }
        if (Objects.equals(cluster().archiving(), false)) {
            return DatabaseProgress.blocked(database.block(
                    Reason.ARCHIVING_FAILING,
                    "WAL archiving fails (" + cluster().archivingMessage() + ")"));
        }
        Optional<BackupFacts> ended = attempts().current().filter(backup -> !backup.unfinished());
        if (ended.isPresent()) {
            return attempts()
                    .fail(
                            Reason.BACKUP_FAILED,
                            "the Backup " + ended.get().name() + " is not valid: "
                                    + verdict.objection(database, ended.get()).orElse(""));
        }
        GateState.Failure failure = cluster().gate().failure();
        Block block =
                failure == null ? database.block(Reason.AWAITING_BACKUP, "it needs a backup first") : block(failure);
        return attempts()
                .drainQueue(DatabaseProgress.Stage.PROVING)
                .map(queued -> queued.block() == null ? queued.with(block) : queued)
                .orElseGet(() -> {
                    if (failure != null && now.isBefore(Instant.parse(failure.retryAt()))) {
                        return DatabaseProgress.blocked(block);
                    }
                    return database.primaryReady()
                            ? attempts().start(DatabaseProgress.Stage.PROVING).with(block)
                            : unavailable();
                });
    }

    private DatabaseProgress unavailable() {
        if (cluster().gate().woken() && now.isBefore(removal.startsAt().plus(timeouts.restart()))) {
            return DatabaseProgress.at(DatabaseProgress.Stage.PROVING, "waking the database");
        }
        return DatabaseProgress.blocked(database.block(
                Reason.DATABASE_UNAVAILABLE,
                "its instances are not all ready (" + database.readyInstances() + " of "
                        + cluster().instances() + "; " + cluster().phaseText() + ")"));
    }
}
