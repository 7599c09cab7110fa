package com.example.tenant.deletion;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Seal;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Names;
import com.example.tenant.model.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The part of the gate during which clients are shut out. Every way out of it is a pass or a failure that lifts. */
final class FinalBackup {
    private final Candidate database;
    private final GateState.ShutOut shutOut;
    private final Attempts attempts;
    private final BackupVerdict verdict;
    private final Installation.Patience patience;
    private final Instant now;

    FinalBackup(
            Candidate database,
            GateState.ShutOut shutOut,
            Attempts attempts,
            BackupVerdict verdict,
            Installation.Patience patience,
            Instant now) {
        this.database = database;
        this.shutOut = shutOut;
        this.attempts = attempts;
        this.verdict = verdict;
        this.patience = patience;
        this.now = now;
    }

    Standing standing(List<RestoreDrill> drills) {
        ClusterFacts cluster = database.cluster();
        if (!cluster.rejectsClients() || !shutOut.token().equals(cluster.restartToken())) {
            return attempts.fail(Block.Reason.SHUT_OUT_FAILED, "someone else let clients back in");
        }
        if (shutOut.editedSince(cluster)) {
            return attempts.fail(Block.Reason.SHUT_OUT_FAILED, "someone else edited it while clients were shut out");
        }
        BackupFacts backup = attempts.current().orElse(null);
        if (backup == null) {
            return inEffect()
                    ? attempts.queue(Standing.Stage.CLOSING).orElseGet(() -> attempts.start(Standing.Stage.CLOSING))
                    : awaitRestart(Instant.parse(shutOut.since()));
        }
        if (backup.unfinished()) {
            if (Objects.equals(cluster.archiving(), false)) {
                return attempts.fail(
                        Block.Reason.ARCHIVING_FAILING,
                        "WAL archiving failed during the final backup (" + cluster.archivingMessage() + ")");
            }
            return attempts.queue(Standing.Stage.CLOSING).orElseThrow();
        }
        Optional<String> objection = verdict.objection(database, backup);
        if (objection.isPresent()) {
            return attempts.fail(
                    Block.Reason.BACKUP_FAILED,
                    "the final Backup " + backup.ref().name() + " does not count: " + objection.get());
        }
        if (!inEffect()) {
            return awaitRestart(backup.endedAt());
        }
        if (!Objects.equals(backup.pod(), cluster.primary())
                || backup.timeline() == null
                || !backup.timeline().equals(cluster.timeline())) {
            return attempts.fail(
                    Block.Reason.BACKUP_FAILED,
                    "the primary changed during the final Backup "
                            + backup.ref().name());
        }
        return database.target().rules().mode() == DeletionSpec.Mode.VERIFIED
                ? verify(backup, drills)
                : Sealing.with(database, Seal.Basis.FINAL, backup, now);
    }

    /** No session from before can be open once every pod is new. */
    private boolean inEffect() {
        return database.primaryReady()
                && database.instances().stream()
                        .allMatch(pod -> shutOut.token().equals(pod.restartToken())
                                && !shutOut.formerPods().contains(pod.uid()));
    }

    private Standing awaitRestart(Instant since) {
        if (now.isAfter(since.plus(patience.restart()))) {
            return attempts.fail(
                    Block.Reason.SHUT_OUT_FAILED,
                    "its instances did not restart within " + Times.text(patience.restart()) + " ("
                            + database.cluster().phaseText() + ")");
        }
        return Standing.at(Standing.Stage.CLOSING, "shutting out writers");
    }

    private Standing verify(BackupFacts backup, List<RestoreDrill> drills) {
        String name = "verify-" + Names.hash(database.cluster().ref().uid())
                + Names.hash(backup.ref().uid());
        String id = requireNonNull(backup.id());
        String step = "restoring the final backup in the drill " + name;
        RestoreDrill drill = drills.stream()
                .filter(candidate -> candidate.getMetadata().getName().equals(name))
                .findFirst()
                .orElse(null);
        if (drill == null) {
            return Standing.at(
                    Standing.Stage.CLOSING,
                    step,
                    new Action.Drill(
                            name,
                            database.archive(),
                            id,
                            database.target().rules().drill()));
        }
        RestoreDrill.Outcome outcome = drill.getStatus();
        if (outcome == null || !outcome.phase().ended()) {
            return Standing.at(Standing.Stage.CLOSING, step);
        }
        if (outcome.phase() == RestoreDrill.Phase.PASSED
                && id.equals(outcome.backupID())
                && drill.getSpec()
                        .archive()
                        .equals(database.archive().getMetadata().getName())) {
            return Sealing.with(database, Seal.Basis.VERIFIED, backup, now);
        }
        return attempts.fail(
                Block.Reason.VERIFICATION_FAILED,
                "the drill " + name + " did not prove the final backup: " + outcome.message());
    }
}
