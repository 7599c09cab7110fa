package com.example.tenant.deletion;

import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Times;
import com.example.tenant.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gets one Backup through CNPG's queue, and records attempts that led nowhere. */
final class Attempts {
    private static final String GATE_PURPOSE = "gate:";
    private static final Set<String> DEAD_ENDS = Set.of("walArchivingFailing", "invalid backup definition");
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(5);
    private static final Duration LONGEST_BACKUP = Duration.ofDays(2);
    /** An attempt that shut clients out cost them an outage, so the next waits this many times longer. */
    private static final int OUTAGE_FACTOR = 6;

    private static final int SLOWER_THAN_LAST = 3;

    private final Candidate database;
    private final Installation.Patience patience;
    private final Instant now;

    Attempts(Candidate database, Installation.Patience patience, Instant now) {
        this.database = database;
        this.patience = patience;
        this.now = now;
    }

    private boolean shutOut() {
        return database.cluster().gate().shutOut() != null;
    }

    /** Each shut-out and each failure begins another attempt, so an earlier Backup is never taken for this one. */
    private String purpose() {
        GateState state = database.cluster().gate();
        String attempt = state.shutOut() != null
                ? state.shutOut().token()
                : database.target().requestedAt() + "/" + state.failures();
        return GATE_PURPOSE + database.cluster().ref().uid() + "/" + attempt;
    }

    Optional<BackupFacts> current() {
        return database.backups().stream()
                .filter(backup -> purpose().equals(backup.purpose()))
                .findFirst();
    }

    /** Waits for or clears whatever is in the queue. Empty when the queue is free. */
    Optional<Standing> queue(Standing.Stage stage) {
        return database.backups().stream()
                .filter(BackupFacts::unfinished)
                .findFirst()
                .map(head -> {
                    boolean own = purpose().equals(head.purpose());
                    if (own && stuck(head)) {
                        return fail(
                                Block.Reason.BACKUP_FAILED,
                                "the Backup " + head.ref().name() + " hung in phase \"" + head.phase() + "\"");
                    }
                    // Clients must not stay out for the sake of a Backup that the final one supersedes.
                    if (!own && (shutOut() || abandoned(head) || stuck(head))) {
                        return Standing.at(
                                stage,
                                "clearing the Backup " + head.ref().name() + " out of the way",
                                new Action.ClearBackup(head.ref()));
                    }
                    return Standing.at(
                            stage, "waiting for the Backup " + head.ref().name());
                });
    }

    Standing start(Standing.Stage stage) {
        List<Action> actions = new ArrayList<>();
        database.backups().stream()
                .filter(backup -> backup.failed() && abandoned(backup))
                .forEach(backup -> actions.add(new Action.ClearBackup(backup.ref())));
        actions.add(new Action.TakeBackup(
                database.cluster(), database.archive(), shutOut() ? "final" : "check", purpose()));
        return new Standing(stage, shutOut() ? "taking the final backup" : "taking a backup", actions, null, null);
    }

    private static boolean abandoned(BackupFacts backup) {
        return backup.purpose() != null && backup.purpose().startsWith(GATE_PURPOSE);
    }

    private boolean stuck(BackupFacts backup) {
        Duration allowed = backup.running() ? timeToRun() : patience.queue();
        return DEAD_ENDS.contains(backup.phase())
                || now.isAfter(backup.ref().createdAt().plus(allowed));
    }

    /** Grows with the database and with each failure, so that a slow backup gets through in the end. */
    private Duration timeToRun() {
        Duration last = database.holdings().goodBackups(database.cluster().ref().uid(), now).stream()
                .findFirst()
                .map(good -> Duration.between(good.ref().createdAt(), good.endedAt()))
                .orElse(Duration.ZERO);
        Duration floor = shutOut()
                ? patience.restart()
                : Times.backoff(patience.backup(), database.cluster().gate().failures() + 1, LONGEST_BACKUP);
        return Collections.max(
                List.of(floor, Collections.min(List.of(last.multipliedBy(SLOWER_THAN_LAST), LONGEST_BACKUP))));
    }

    Standing fail(Block.Reason reason, String cause) {
        return Standing.blocked(database.block(reason, cause), lift(database.cluster(), reason, cause, patience, now));
    }

    static Action.Lift lift(
            ClusterFacts cluster, Block.Reason reason, String cause, Installation.Patience patience, Instant now) {
        int count = cluster.gate().failures() + 1;
        Duration wait = Times.backoff(patience.retry(), count, LONGEST_RETRY)
                .multipliedBy(cluster.gate().shutOut() != null ? OUTAGE_FACTOR : 1);
        return new Action.Lift(
                cluster,
                new GateState.Failure(
                        count, now.toString(), now.plus(wait).toString(), reason.name(), Words.message(cause)));
    }
}
