package com.example.tenant.deletion;

import com.example.tenant.api.Seal;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.GateState;
import com.example.tenant.model.Installation;
import com.example.tenant.model.Times;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/**
 * The end of the gate under {@code Recent}. An earlier backup holds the last commits only through their WAL, and deleting
 * a Cluster does not archive its last segment. So the database is stopped first.
 */
record CleanStop(
        Candidate database,
        GateState.ShutOut stop,
        Attempts attempts,
        BackupVerdict verdict,
        Installation.Patience patience,
        Instant now) {
    Standing standing() {
        ClusterFacts cluster = database.cluster();
        if (!cluster.hibernated() || stop.editedSince(cluster)) {
            return attempts.fail(Block.Reason.SHUT_OUT_FAILED, "someone else woke or edited it while it was stopping");
        }
        if (Objects.equals(cluster.archiving(), false)) {
            return attempts.fail(
                    Block.Reason.ARCHIVING_FAILING,
                    "its last WAL was not archived (" + cluster.archivingMessage() + ")");
        }
        Optional<BackupFacts> backup = verdict.best(database);
        if (backup.isEmpty()) {
            return attempts.fail(Block.Reason.BACKUP_FAILED, "the backup that it was stopped for no longer counts");
        }
        if (cluster.stopped() && database.instances().isEmpty()) {
            return Sealing.with(database, Seal.Basis.RECENT, backup.get(), now);
        }
        if (now.isAfter(Instant.parse(stop.since()).plus(patience.restart()))) {
            return attempts.fail(
                    Block.Reason.SHUT_OUT_FAILED,
                    "its instances did not stop within " + Times.text(patience.restart()) + " (" + cluster.phaseText()
                            + ")");
        }
        return Standing.at(Standing.Stage.CLOSING, DatabaseGate.STOPPING);
    }
}
