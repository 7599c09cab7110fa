package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * The gate's last steps in every mode: stop the database, read the end of its WAL from its volume, and check that the
 * archive has it. Jobs inside the server can commit until it stops, and only a stop archives the last WAL segment.
 */
record CleanStop(
        DatabaseEvidence database,
        BackupAttempts attempts,
        BackupVerdict verdict,
        StoreCheck store,
        Installation.GateTimeouts timeouts,
        Instant now) {
    static final String STOPPING = "stopping the database, so that its last WAL is archived";

    /** Continues with {@code next} once all of the database's WAL is archived. */
    DatabaseProgress then(Supplier<DatabaseProgress> next) {
        ClusterFacts cluster = database.cluster();
        GateState.ShutOut shutOut = requireNonNull(cluster.gate().shutOut());
        Instant began = requireNonNull(shutOut.stopBegan());
        if (!cluster.hibernated() || shutOut.editedSince(cluster)) {
            return attempts.fail(Reason.SHUT_OUT_FAILED, "someone else woke or edited it while it was stopping");
        }
        if (Objects.equals(cluster.archiving(), false)) {
            return attempts.fail(
                    Reason.ARCHIVING_FAILING, "its last WAL was not archived (" + cluster.archivingMessage() + ")");
        }
        if (!cluster.stopped() || !database.instances().isEmpty()) {
            return now.isAfter(began.plus(timeouts.restart()))
                    ? attempts.fail(
                            Reason.SHUT_OUT_FAILED,
                            "its instances did not stop within " + Times.text(timeouts.restart()) + " ("
                                    + cluster.phaseText() + ")")
                    : DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, STOPPING);
        }
        if (database.end().isEmpty()) {
            // No timeout is needed: the Job has a deadline, and its failure is then recorded as the result.
            return DatabaseProgress.at(
                    DatabaseProgress.Stage.CLOSING,
                    "reading the end of the database from its volume",
                    new Action.ReadEnd(cluster));
        }
        return store.beforeSeal(attempts, requireNonNullElse(Times.instant(cluster.stoppedAt()), began))
                .or(() -> verdict.unarchivedWal(database).map(cause -> attempts.fail(Reason.WAL_NOT_ARCHIVED, cause)))
                .orElseGet(next);
    }
}
