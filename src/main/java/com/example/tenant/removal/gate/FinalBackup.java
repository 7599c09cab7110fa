package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.api.WalPosition;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The gate's steps while clients are shut out. Either the database passes, or a failure lets clients back in. */
record FinalBackup(
        DatabaseEvidence database,
        GateState.ShutOut shutOut,
        BackupAttempts attempts,
        BackupVerdict verdict,
        Installation.GateTimeouts timeouts,
        Instant now) {

    DatabaseProgress progress(CleanStop stop, List<RestoreDrill> drills) {
        ClusterFacts cluster = database.cluster();
        if (!cluster.rejectsClients() || !shutOut.token().equals(cluster.restartToken())) {
            return attempts.fail(Reason.SHUT_OUT_FAILED, "someone else let clients back in");
        }
        if (shutOut.editedSince(cluster)) {
            return attempts.fail(Reason.SHUT_OUT_FAILED, "someone else edited it while clients were shut out");
        }
        BackupFacts backup = attempts.current().orElse(null);
        if (shutOut.stopBegan() != null) {
            return backup == null
                    ? attempts.fail(Reason.BACKUP_FAILED, "the final Backup has gone")
                    : stop.then(() -> flaw(backup).orElseGet(() -> pass(backup, drills)));
        }
        if (backup == null) {
            return shutOutIsInEffect()
                    ? attempts.drainQueue(DatabaseProgress.Stage.CLOSING)
                            .orElseGet(() -> attempts.start(DatabaseProgress.Stage.CLOSING))
                    : awaitRestart(Instant.parse(shutOut.since()));
        }
        if (backup.unfinished()) {
            if (Objects.equals(cluster.archiving(), false)) {
                return attempts.fail(
                        Reason.ARCHIVING_FAILING,
                        "WAL archiving failed during the final backup (" + cluster.archivingMessage() + ")");
            }
            return attempts.drainQueue(DatabaseProgress.Stage.CLOSING).orElseThrow();
        }
        boolean keepsWal = database.archive().getSpec().objectStore() != null;
        // If WAL is archived, a completed backup is checked after the stop, so the store is inspected only once.
        Optional<DatabaseProgress> flawed = keepsWal && backup.completed() ? Optional.empty() : flaw(backup);
        if (flawed.isPresent()) {
            return flawed.get();
        }
        if (!shutOutIsInEffect()) {
            return awaitRestart(backup.endedAt());
        }
        return primaryChanged(backup)
                .orElseGet(() -> keepsWal
                        ? DatabaseProgress.at(
                                DatabaseProgress.Stage.CLOSING, CleanStop.STOPPING, new Action.Stop(cluster))
                        : pass(backup, drills));
    }

    private Optional<DatabaseProgress> flaw(BackupFacts backup) {
        return verdict.objection(database, backup)
                .map(objection -> attempts.fail(
                        Reason.BACKUP_FAILED, "the final Backup " + backup.name() + " is not valid: " + objection));
    }

    private Optional<DatabaseProgress> primaryChanged(BackupFacts backup) {
        ClusterFacts cluster = database.cluster();
        return Objects.equals(backup.pod(), cluster.primary())
                        && backup.timeline() != null
                        && backup.timeline().equals(cluster.timeline())
                ? Optional.empty()
                : Optional.of(attempts.fail(
                        Reason.BACKUP_FAILED, "the primary changed during the final Backup " + backup.name()));
    }

    private DatabaseProgress pass(BackupFacts backup, List<RestoreDrill> drills) {
        return database.target().rules().mode() == DeletionSpec.Mode.VERIFIED
                ? verify(backup, drills)
                : Sealing.with(database, Seal.Basis.FINAL, backup, now);
    }

    /** No earlier session can still be open once every pod has been replaced. */
    private boolean shutOutIsInEffect() {
        return database.primaryReady()
                && database.instances().stream()
                        .allMatch(pod -> shutOut.token().equals(pod.restartToken())
                                && !shutOut.formerPods().contains(pod.uid()));
    }

    private DatabaseProgress awaitRestart(Instant since) {
        if (now.isAfter(since.plus(timeouts.restart()))) {
            return attempts.fail(
                    Reason.SHUT_OUT_FAILED,
                    "its instances did not restart within " + Times.text(timeouts.restart()) + " ("
                            + database.cluster().phaseText() + ")");
        }
        return DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, "shutting out writers");
    }

    private DatabaseProgress verify(BackupFacts backup, List<RestoreDrill> drills) {
        WalPosition end = database.end().map(DatabaseEnd::position).orElse(null);
        String name = "verify-" + Hashes.of(database.cluster().uid())
                + Hashes.ofJson(backup.ref().uid(), end);
        String id = requireNonNull(backup.id());
        String step = "restoring the final backup in the drill " + name;
        RestoreDrill drill = drills.stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElse(null);
        if (drill == null) {
            var start = new Action.Drill(
                    name, database.archive(), id, end, database.target().rules().drill());
            return DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, step, start);
        }
        RestoreDrill.Outcome outcome = drill.getStatus();
        if (outcome == null || !outcome.phase().ended()) {
            return DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, step);
        }
        if (outcome.phase() == RestoreDrill.Phase.PASSED
                && id.equals(outcome.backupID())
                && Objects.equals(end, drill.getSpec().end())
                && drill.getSpec().archive().equals(database.archive().name())) {
            return Sealing.with(database, Seal.Basis.VERIFIED, backup, now);
        }
        return attempts.fail(
                Reason.VERIFICATION_FAILED,
                "the drill " + name + " did not prove the final backup: " + outcome.message());
    }
}
