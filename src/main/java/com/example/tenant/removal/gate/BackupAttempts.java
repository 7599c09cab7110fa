package com.example.tenant.removal.gate;

import com.example.tenant.backup.BackupProgress;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gets one Backup through CNPG's queue, and records failed attempts. */
record BackupAttempts(DatabaseEvidence database, Installation.GateTimeouts timeouts, Instant now) {

    private static final Set<String> STUCK_PHASES = Set.of("walArchivingFailing", "invalid backup definition");
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);
    private static final Duration LONGEST_BACKUP = Duration.ofDays(2);
    /** An attempt that shut clients out cost them an outage, so the next waits this many times longer. */
    private static final int OUTAGE_FACTOR = 6;

    private static final int LAST_DURATION_FACTOR = 3;

    private boolean shutOut() {
        return database.cluster().gate().shutOut() != null;
    }

    /** Changes with each shut-out and each failure, so an earlier attempt's Backup is never mistaken for this one's. */
    private BackupRequest request() {
        GateState state = database.cluster().gate();
        String attempt = state.shutOut() != null
                ? state.shutOut().token()
                : database.target().requestedAt() + "/" + state.failures();
        return new BackupRequest(
                database.archive().getSpec(),
                database.cluster(),
                shutOut() ? "final" : "check",
                Gate.BACKUP_PURPOSE + database.cluster().uid() + "/" + attempt);
    }

    Optional<BackupFacts> current() {
        return request().progress(database.inventory()).attempts().stream().findFirst();
    }

    /** Waits for the first unfinished Backup, or deletes it. Empty if there is none. */
    Optional<DatabaseProgress> drainQueue(DatabaseProgress.Stage stage) {
        BackupProgress progress = request().progress(database.inventory());
        return progress.queueHead().map(head -> {
            boolean own = progress.attempts().contains(head);
            if (own && stuck(head)) {
                return fail(
                        Reason.BACKUP_FAILED, "the Backup " + head.name() + " hung in phase \"" + head.phase() + "\"");
            }
            // Clients must not stay shut out to wait for a Backup that the final one supersedes.
            if (!own && (shutOut() || takenByGate(head) || stuck(head))) {
                return DatabaseProgress.at(
                        stage,
                        "deleting the unfinished Backup " + head.name(),
                        new Action.DeleteUnfinishedBackup(head.ref()));
            }
            return DatabaseProgress.at(stage, "waiting for the Backup " + head.name());
        });
    }

    DatabaseProgress start(DatabaseProgress.Stage stage) {
        List<Action> actions = new ArrayList<>();
        database.backups().stream()
                .filter(backup -> backup.failed() && takenByGate(backup))
                .forEach(backup -> actions.add(new Action.DeleteUnfinishedBackup(backup.ref())));
        actions.add(new Action.TakeBackup(request()));
        return new DatabaseProgress(
                stage, shutOut() ? "taking the final backup" : "taking a backup", actions, null, null);
    }

    private static boolean takenByGate(BackupFacts backup) {
        return backup.purpose() != null && backup.purpose().startsWith(Gate.BACKUP_PURPOSE);
    }

    private boolean stuck(BackupFacts backup) {
        return STUCK_PHASES.contains(backup.phase()) || backup.isOverdue(timeouts.queue(), runTimeout(), now);
    }

    /** Grows with the last backup's duration and with each failure, so that a slow backup eventually completes. */
    private Duration runTimeout() {
        Duration last = database.inventory().goodBackups(database.lineage(), now).stream()
                .findFirst()
                .map(good -> Duration.between(good.createdAt(), good.endedAt()))
                .orElse(Duration.ZERO);
        Duration floor = shutOut()
                ? timeouts.restart()
                : Times.backoff(timeouts.backup(), database.cluster().gate().failures() + 1, LONGEST_BACKUP);
        return Collections.max(
                List.of(floor, Collections.min(List.of(last.multipliedBy(LAST_DURATION_FACTOR), LONGEST_BACKUP))));
    }

    DatabaseProgress fail(Reason reason, String cause) {
        return DatabaseProgress.blocked(
                database.block(reason, cause),
                letClientsInAfterFailure(database.cluster(), reason, cause, timeouts, now));
    }

    static Action.LetClientsIn letClientsInAfterFailure(
            ClusterFacts cluster, Reason reason, String cause, Installation.GateTimeouts timeouts, Instant now) {
        int count = cluster.gate().failures() + 1;
        Duration wait = Times.backoff(timeouts.retry(), count, LONGEST_RETRY)
                .multipliedBy(cluster.gate().shutOut() != null ? OUTAGE_FACTOR : 1);
        return new Action.LetClientsIn(
                cluster,
                new GateState.Failure(
                        count, now.toString(), now.plus(wait).toString(), reason.word(), Messages.message(cause)));
    }
}
