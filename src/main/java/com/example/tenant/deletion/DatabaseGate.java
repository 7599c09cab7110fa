package com.example.tenant.deletion;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.ClusterPhase;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Installation;
import com.example.tenant.model.InstanceFacts;
import com.example.tenant.model.Stores;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Takes one database through the gate, as far as it gets alone. */
final class DatabaseGate {
    static final String STOPPING = "stopping the database, so that its last WAL is archived";
    private final Candidate database;
    private final ClusterFacts cluster;
    private final Removal removal;
    private final Evidence evidence;
    private final BackupVerdict verdict;
    private final Attempts attempts;
    private final Installation.Patience patience;
    private final Instant now;

    DatabaseGate(
            Candidate database,
            Removal removal,
            Evidence evidence,
            BackupVerdict verdict,
            Installation.Patience patience,
            Instant now) {
        this.database = database;
        this.cluster = database.cluster();
        this.removal = removal;
        this.evidence = evidence;
        this.verdict = verdict;
        this.attempts = new Attempts(database, patience, now);
        this.patience = patience;
        this.now = now;
    }

    Standing standing() {
        if (removal.waived().contains(cluster.ref().uid())) {
            return Sealing.waived(database, verdict, now);
        }
        if (database.neverStarted()) {
            return Sealing.neverStarted(database, now);
        }
        Optional<Block> obstacle = obstacle();
        if (obstacle.isPresent()) {
            return cluster.gate().shutOut() == null
                    ? Standing.blocked(obstacle.get())
                    : attempts.fail(obstacle.get().reason(), obstacle.get().cause());
        }
        if (cluster.fenced()
                && takesColdSnapshots()
                && database.backups().stream().noneMatch(BackupFacts::unfinished)) {
            // CNPG stops the primary for a cold snapshot, and only that Backup would have started it again.
            return Standing.at(
                    Standing.Stage.PROVING,
                    "starting the database after a cleared snapshot",
                    new Action.Unfence(cluster));
        }
        GateState.ShutOut shutOut = cluster.gate().shutOut();
        boolean recent = database.target().rules().mode() == DeletionSpec.Mode.RECENT;
        if (shutOut != null && shutOut.stopped() != recent) {
            // The mode has changed, so it begins again.
            return Standing.at(Standing.Stage.PROVING, "letting clients back in");
        }
        if (shutOut != null && recent) {
            return new CleanStop(database, shutOut, attempts, verdict, patience, now).standing();
        }
        if (cluster.hibernated()) {
            return Standing.at(Standing.Stage.PROVING, "waking the database", new Action.Wake(cluster));
        }
        if (recent) {
            return verdict.best(database).map(this::readyToStop).orElseGet(this::prove);
        }
        if (shutOut != null) {
            return new FinalBackup(database, shutOut, attempts, verdict, patience, now).standing(evidence.drills());
        }
        return backupsWork() ? readyToClose() : prove();
    }

    private Standing readyToStop(BackupFacts backup) {
        if (database.archive().getSpec().objectStore() == null) {
            // No WAL is kept, so the backup is all that there will be.
            return Sealing.with(database, Seal.Basis.RECENT, backup, now);
        }
        GateState.Failure failure = cluster.gate().failure();
        if (failure != null && now.isBefore(Instant.parse(failure.retryAt()))) {
            return Standing.blocked(block(failure));
        }
        return database.allReady()
                ? Standing.at(Standing.Stage.PROVEN, STOPPING, new Action.Stop(cluster))
                : unavailable();
    }

    private Block block(GateState.Failure failure) {
        return database.block(Block.Reason.valueOf(failure.reason()), failure.message());
    }

    private boolean takesColdSnapshots() {
        return database.archive().getSpec().method() == BackupConfig.Method.VOLUME_SNAPSHOT
                && !cluster.onlineSnapshots()
                && cluster.gate().shutOut() == null;
    }

    private Optional<Block> obstacle() {
        if (cluster.ref().deleting()) {
            return blocked(
                    Block.Reason.DATABASE_UNAVAILABLE,
                    "it is being deleted without a backup, and CloudNativePG no longer manages it");
        }
        if (cluster.phase() == ClusterPhase.DISK_FULL) {
            return blocked(Block.Reason.DISK_FULL, "it has stopped for lack of disk space");
        }
        if (cluster.phase() == ClusterPhase.UNFAMILIAR) {
            return blocked(Block.Reason.DATABASE_UNAVAILABLE, "its phase is unfamiliar (" + cluster.phaseText() + ")");
        }
        if (!database.atArchivedLocation()) {
            return blocked(
                    Block.Reason.LOCATION_CHANGED,
                    "it does not archive to "
                            + Stores.location(database.archive().getSpec().objectStore()) + " as "
                            + database.archive().getSpec().serverName());
        }
        return verdict.storeAtRisk(database.archive())
                .map(cause -> database.block(Block.Reason.STORE_WOULD_BE_REMOVED, cause));
    }

    private Optional<Block> blocked(Block.Reason reason, String cause) {
        return Optional.of(database.block(reason, cause));
    }

    /** Only a backup begun since the teardown started, and since the last failure, says anything about now. */
    private boolean backupsWork() {
        GateState.Failure failure = cluster.gate().failure();
        Instant since = failure == null ? removal.startsAt() : Instant.parse(failure.at());
        return Stream.concat(
                        attempts.current().stream(),
                        database.backups().stream()
                                .filter(backup -> backup.ref().createdAt().isAfter(since)))
                .anyMatch(backup -> verdict.objection(database, backup).isEmpty());
    }

    /** One unready replica would halt the restart for ever, with clients locked out. */
    private Standing readyToClose() {
        if (!database.allReady()) {
            return unavailable();
        }
        return Standing.at(
                Standing.Stage.PROVEN,
                "shutting out writers",
                new Action.ShutOut(
                        cluster,
                        database.instances().stream().map(InstanceFacts::uid).toList()));
    }

    private Standing prove() {
        if (now.isBefore(database.locationSince())) {
            return Standing.at(
                    Standing.Stage.PROVING, "waiting for an edit of the store's settings to reach the database");
        }
        if (Objects.equals(cluster.archiving(), false)) {
            return Standing.blocked(database.block(
                    Block.Reason.ARCHIVING_FAILING, "WAL archiving fails (" + cluster.archivingMessage() + ")"));
        }
        Optional<BackupFacts> ended = attempts.current().filter(backup -> !backup.unfinished());
        if (ended.isPresent()) {
            return attempts.fail(
                    Block.Reason.BACKUP_FAILED,
                    "the Backup " + ended.get().ref().name() + " does not count: "
                            + verdict.objection(database, ended.get()).orElse(""));
        }
        GateState.Failure failure = cluster.gate().failure();
        Block block = failure == null
                ? database.block(Block.Reason.AWAITING_BACKUP, "it needs a backup first")
                : block(failure);
        return attempts.queue(Standing.Stage.PROVING)
                .map(queued -> queued.block() == null ? queued.with(block) : queued)
                .orElseGet(() -> {
                    if (failure != null && now.isBefore(Instant.parse(failure.retryAt()))) {
                        return Standing.blocked(block);
                    }
                    return database.primaryReady()
                            ? attempts.start(Standing.Stage.PROVING).with(block)
                            : unavailable();
                });
    }

    private Standing unavailable() {
        if (cluster.gate().woken() && now.isBefore(removal.startsAt().plus(patience.restart()))) {
            return Standing.at(Standing.Stage.PROVING, "waking the database");
        }
        return Standing.blocked(database.block(
                Block.Reason.DATABASE_UNAVAILABLE,
                "its instances are not all ready (" + database.readyInstances() + " of " + cluster.instances() + "; "
                        + cluster.phaseText() + ")"));
    }
}
