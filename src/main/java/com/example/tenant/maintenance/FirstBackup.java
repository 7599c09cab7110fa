package com.example.tenant.maintenance;

import static java.util.Objects.requireNonNull;

import com.example.tenant.backup.BackupProgress;
import com.example.tenant.backup.BackupRequest;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Changeover;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.removal.gate.BackupFlaws;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Optionals;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The first base backup of the new lineage, which must succeed before clients are let back in. */
record FirstBackup(
        BackupFlaws judge, ClusterFacts cluster, Changeover record, Installation.GateTimeouts timeouts, Instant now) {
    private static final int MAX_ATTEMPTS = 3;
    private static final int SLOWER_THAN_FINAL = 3;

    BackupRequest request() {
        return new BackupRequest(judge.archive(), cluster, "first", record.purpose());
    }

    boolean isValid() {
        return judge.newestValid().isPresent() && Optionals.isTrue(cluster.archiving());
    }

    /** Why waiting for the backup should be given up, if it should. */
    Optional<String> terminalFailure() {
        BackupProgress progress = request().progress(judge.inventory());
        BackupFacts last = progress.latest().orElse(null);
        if (Objects.equals(cluster.archiving(), false)
                && now.isAfter(record.began().plus(timeouts.queue()))) {
            return Optional.of("WAL archiving fails (" + cluster.archivingMessage() + ")");
        }
        if (last != null && last.running()) {
            return last.isOverdue(timeouts.queue(), timeAllowed(), now)
                    ? Optional.of("the Backup " + last.name() + " hangs")
                    : Optional.empty();
        }
        if (now.isAfter(record.began().plus(timeouts.restart()))) {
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
        return Optional.ofNullable(requireNonNull(record.plan()).backupSeconds())
                .map(seconds -> Duration.ofSeconds(seconds * SLOWER_THAN_FINAL))
                .filter(time -> time.compareTo(timeouts.backup()) > 0)
                .orElse(timeouts.backup());
    }
}
