package com.example.tenant.backup;

import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.settings.Schedule;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Whether a database's backups work.
 *
 * @param recheckAt when the result could change without any watch event
 * @param retryNow whether the first backup is missing or failed, and should be taken ahead of the schedule
 */
public record BackupHealth(
        List<Finding> findings,
        @Nullable BackupFacts lastGood,
        @Nullable Instant recheckAt,
        boolean retryNow) {
    /** How late a scheduled backup may be, on top of the time that the last one took. */
    private static final Duration SLACK = Duration.ofHours(1);

    /** How long the first backup may run, since there is no earlier one to compare it with. */
    private static final Duration FIRST_BACKUP_TIMEOUT = Duration.ofHours(12);

    private static final Duration IMMEDIATE_BACKUP = Duration.ofMinutes(2);
    private static final Duration LONGEST_RETRY = Duration.ofHours(1);

    /** {@code paused} says that a move makes archiving fail on purpose. */
    public static BackupHealth of(BackupJudge judge, Schedule schedule, Duration firstRetry, boolean paused) {
        ClusterFacts cluster = judge.cluster();
        NamespaceInventory inventory = judge.inventory();
        Instant now = judge.now();
        BackupFacts good = judge.newestValid().orElse(null);
        if (cluster.hibernated()) {
            return new BackupHealth(List.of(), good, null, false);
        }
        Instant began = Collections.max(List.of(
                cluster.ref().createdAt(),
                judge.lineage().from(),
                cluster.tablespacesSince().equals(Instant.MAX) ? now.plus(firstRetry) : cluster.tablespacesSince()));
        boolean edited = judge.locationSince().isAfter(began);
        Instant since = good != null ? good.createdAt() : edited ? judge.locationSince() : began;
        Finding awaited = Finding.pending(
                ConditionType.BACKUP,
                Reason.FIRST_BACKUP_PENDING,
                edited
                        ? "the store's settings were edited, so earlier backups are no longer valid, and a new one has not completed yet"
                        : "the first backup has not completed yet");
        List<BackupFacts> later = inventory.backupsOf(cluster.name()).stream()
                .filter(backup -> good == null
                        ? !backup.createdAt().isBefore(since)
                        : BackupFacts.OLDEST_FIRST.compare(backup, good) > 0)
                .toList();
        List<BackupFacts> failed = later.stream()
                .filter(backup -> backup.failed() || (backup.completed() && !backup.hasKnownAge(now)))
                .toList();
        boolean queued = inventory.backupsOf(cluster.name()).stream().anyMatch(BackupFacts::unfinished);
        boolean needsBackup = good == null && !queued && cluster.phase() == ClusterPhase.HEALTHY;
        Instant due = good == null ? since : schedule.next(since, ZoneOffset.UTC);
        Duration running = good != null
                ? Duration.between(since, good.endedAt()).abs()
                : later.stream().anyMatch(BackupFacts::running) ? FIRST_BACKUP_TIMEOUT : Duration.ZERO;
        Instant overdueAt = due.plus(SLACK).plus(running);
        List<Finding> findings = new ArrayList<>();
        if (Objects.equals(cluster.archiving(), false) && !paused) {
            findings.add(Finding.failed(
                    ConditionType.BACKUP,
                    Reason.ARCHIVING_FAILING,
                    "WAL archiving fails: " + cluster.archivingMessage()));
        }
        if (!failed.isEmpty()) {
            BackupFacts last = failed.get(failed.size() - 1);
            String flaw = last.failed()
                    ? " failed: " + last.error()
                    : " is not valid: it is dated " + last.stoppedAt() + "; check the clock of its node";
            findings.add(
                    Finding.failed(ConditionType.BACKUP, Reason.BACKUP_FAILED, "the Backup " + last.name() + flaw));
            if (needsBackup) {
                Instant takeAt = retryAt(last, since, firstRetry);
                return new BackupHealth(findings, null, takeAt, !now.isBefore(takeAt));
            }
        } else if (needsBackup && later.isEmpty()) {
            // CNPG skips a schedule's immediate Backup if an earlier Cluster has left a Backup in the namespace.
            Instant takeAt = inventory.backupsOf(cluster.name()).isEmpty() ? since.plus(IMMEDIATE_BACKUP) : since;
            findings.add(awaited);
            return new BackupHealth(findings, null, takeAt, !now.isBefore(takeAt));
        } else if (needsBackup) {
            // Backups have completed but none is valid, for example because the volume of their snapshots was deleted.
            BackupFacts last = later.get(later.size() - 1);
            Instant takeAt = retryAt(last, since, IMMEDIATE_BACKUP);
            findings.add(awaited.withMessage("no backup is valid, so a new one is taken; the newest is " + last.name()
                            + ", and " + judge.flawOf(last))
                    .withTimeLimit(LONGEST_RETRY));
            return new BackupHealth(findings, null, takeAt, !now.isBefore(takeAt));
        } else if (good == null && now.isBefore(overdueAt)) {
            findings.add(awaited);
        } else if (!now.isBefore(overdueAt)) {
            findings.add(Finding.failed(
                    ConditionType.BACKUP,
                    Reason.BACKUP_OVERDUE,
                    "the backup due at " + Times.stamp(due) + " has not completed"
                            + later.stream()
                                    .filter(BackupFacts::unfinished)
                                    .findFirst()
                                    .map(backup ->
                                            "; the Backup " + backup.name() + " is in phase \"" + backup.phase() + "\"")
                                    .orElse("")));
        }
        return new BackupHealth(findings, good, overdueAt.isAfter(now) ? overdueAt : null, false);
    }

    /** Waits as long as the database has been without a backup, which doubles the wait each time. */
    private static Instant retryAt(BackupFacts last, Instant since, Duration firstWait) {
        Duration withoutBackup = Duration.between(since, last.createdAt());
        return last.createdAt().plus(Collections.min(List.of(LONGEST_RETRY, withoutBackup.plus(firstWait))));
    }
}
