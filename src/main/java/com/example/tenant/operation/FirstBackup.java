package com.example.tenant.operation;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.backup.BackupProgress;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Optionals;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The Cluster's first base backup in its new archive. After an upgrade, clients wait for it. */
record FirstBackup(
        BackupFlaws judge,
        ClusterFacts cluster,
        DatabaseOperation operation,
        Installation.GateTimeouts timeouts,
        Instant now) {
    private static final int MAX_ATTEMPTS = 3;
    private static final int SLOWER_THAN_FINAL = 3;

    BackupRequest request() {
        return new BackupRequest(judge.archive(), cluster, "first", "operation:" + operation.uid());
    }

    OperationFacts.BackupState state() {
        // Once clients are back, only snapshots are waited for. Until the first, CloudNativePG would clone standbys
        // from one of the old data.
        boolean needsNoWait = operation.phase() == DatabaseOperation.Phase.FINISHING
                && judge.archive().method() == BackupConfig.Method.PLUGIN;
        if (isValid()
                || (needsNoWait
                        && request().progress(judge.inventory()).latest().isPresent())) {
            return OperationFacts.BackupState.DONE;
        }
        return terminalFailure().isPresent()
                ? OperationFacts.BackupState.GIVEN_UP
                : isDue() ? OperationFacts.BackupState.DUE : OperationFacts.BackupState.AWAITED;
    }

    boolean isValid() {
        return judge.newestValid().isPresent() && Optionals.isTrue(cluster.archiving());
    }

    /** Why waiting for the backup should be given up, if it should. */
    Optional<String> terminalFailure() {
        BackupProgress progress = request().progress(judge.inventory());
        BackupFacts last = progress.latest().orElse(null);
        if (Objects.equals(cluster.archiving(), false)
                && now.isAfter(operation.getStatus().began().plus(timeouts.queue()))) {
            return Optional.of("WAL archiving fails (" + cluster.archivingMessage() + ")");
        }
        if (last != null && last.running()) {
            return last.isOverdue(timeouts.queue(), timeAllowed(), now)
                    ? Optional.of("the Backup " + last.name() + " hangs")
                    : Optional.empty();
        }
        if (now.isAfter(operation.getStatus().began().plus(timeouts.restart()))) {
            return Optional.of("no valid base backup was taken in time");
        }
        return last != null && hasFailed(last) && progress.attempts().size() >= MAX_ATTEMPTS
                ? Optional.of("the Backup " + last.name() + " is not valid: " + judge.flawOf(last))
                : Optional.empty();
    }

    boolean isDue() {
        BackupFacts last = request().progress(judge.inventory()).latest().orElse(null);
        return Stream.of(judge.locationSince(), judge.lineage().from()).allMatch(now::isAfter)
                && (last == null
                        || (hasFailed(last) && now.isAfter(last.createdAt().plus(timeouts.retry()))));
    }

    private boolean hasFailed(BackupFacts backup) {
        return !backup.unfinished() && !judge.isSound(backup);
    }

    private Duration timeAllowed() {
        return Optional.ofNullable(requireNonNull(operation.getStatus().plan()).backupSeconds())
                .map(seconds -> Duration.ofSeconds(seconds * SLOWER_THAN_FINAL))
                .filter(time -> time.compareTo(timeouts.backup()) > 0)
                .orElse(timeouts.backup());
    }
}
