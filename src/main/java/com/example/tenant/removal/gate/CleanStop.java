package com.example.tenant.removal.gate;

import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.GateState;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * The end of the gate under {@code Recent}. An earlier backup holds the last commits only through their WAL, and deleting
 * a Cluster does not archive its last segment. So the database is stopped first.
 */
record CleanStop(
        DatabaseEvidence database,
        GateState.ShutOut stop,
        BackupAttempts attempts,
        BackupVerdict verdict,
        StoreCheck store,
        Installation.GateTimeouts timeouts,
        Instant now) {
    DatabaseProgress progress() {
        ClusterFacts cluster = database.cluster();
        if (!cluster.hibernated() || stop.editedSince(cluster)) {
            return attempts.fail(Block.Reason.SHUT_OUT_FAILED, "someone else woke or edited it while it was stopping");
        }
        if (Objects.equals(cluster.archiving(), false)) {
            return attempts.fail(
                    Block.Reason.ARCHIVING_FAILING,
                    "its last WAL was not archived (" + cluster.archivingMessage() + ")");
        }
        boolean stopped = cluster.stopped() && database.instances().isEmpty();
        Optional<DatabaseProgress> unseen =
                stopped ? store.beforeSeal(attempts, Instant.parse(stop.since())) : Optional.empty();
        if (unseen.isPresent()) {
            return unseen.get();
        }
        Optional<BackupFacts> backup = verdict.best(database);
        if (backup.isEmpty()) {
            return attempts.fail(Block.Reason.BACKUP_FAILED, "the backup that it was stopped for no longer counts");
        }
        if (stopped) {
            return Sealing.with(database, Seal.Basis.RECENT, backup.get(), now);
        }
        if (now.isAfter(Instant.parse(stop.since()).plus(timeouts.restart()))) {
            return attempts.fail(
                    Block.Reason.SHUT_OUT_FAILED,
                    "its instances did not stop within " + Times.text(timeouts.restart()) + " (" + cluster.phaseText()
                            + ")");
        }
        return DatabaseProgress.at(DatabaseProgress.Stage.CLOSING, DatabaseGate.STOPPING);
    }
}
