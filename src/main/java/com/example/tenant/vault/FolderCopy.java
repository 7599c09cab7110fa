package com.example.tenant.vault;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one target folder up to date, in turns of limited length. Base backups and WAL take their turns on different
 * threads, so that no large backup holds up anyone's WAL. All that it remembers can be found again from the two stores.
 */
@Shell
public final class FolderCopy {
    /**
     * When turns are taken.
     *
     * @param interval between two listings of the WAL
     * @param fullInterval between two comparisons of all files
     * @param retry the wait after a failure, which doubles up to the interval
     * @param turn after this long, no further file is begun
     */
    public record Timing(Duration interval, Duration fullInterval, Duration walGrace, Duration retry, Duration turn) {}

    /** Opens a store of the task. The bucket throws a {@link CancellationException} once the task is not wanted. */
    public interface Access {
        Bucket open(CopyTask task, StoreConfig store);
    }

    /** The state of one kind of file's turns. */
    private final class Lane {
        Instant dueAt = Instant.MIN;
        boolean running;
        int failures;

        @Nullable
        String problem;

        boolean claim(Instant now) {
            boolean due = !running && !dueAt.isAfter(now);
            if (due) {
                running = true;
                dueAt = Instant.MAX;
            }
            return due;
        }

        void runBy(Instant time) {
            dueAt = Collections.min(List.of(dueAt, time));
        }

        void end(@Nullable String cause) {
            running = false;
            problem = cause;
            failures = cause == null ? 0 : failures + 1;
            if (cause != null) {
                runBy(clock.instant().plus(Times.backoff(timing.retry(), failures, timing.interval())));
            }
        }
    }

    /** Held while the status is reported. */
    final Object reporting = new Object();

    private final Access stores;
    private final Timing timing;
    private final InstantSource clock;
    private final DamageLog damage;
    private final VaultUsage usage = new VaultUsage();
    private final WalCopy wal;
    private final Lane backupLane = new Lane();
    private final Lane walLane = new Lane();

    private CopyTask task;
    private BackupCopy.Result backups = BackupCopy.Result.NOTHING;

    /** Since when base backups may have been waiting; null while none is. */
    private @Nullable Instant backupsWantedAt;

    /** How often a look at the base backups has been asked for, and how many of those requests have been answered. */
    private long listingsRequested = 1;

    private long listingsDone;

    private @Nullable Pass pass;
    private Instant nextFullPass;
    private boolean fullPassWanted;
    private @Nullable Instant copiedUpTo;
    private @Nullable String newestBackup;

    /** One pass over the WAL, and the base backups that had been copied when it began. */
    private record Pass(Instant upTo, Instant began, BackupCopy.Result backups) {}

    public FolderCopy(CopyTask task, Access stores, Timing timing, InstantSource clock) {
        this.task = task;
        this.stores = stores;
        this.timing = timing;
        this.clock = clock;
        this.damage = new DamageLog(task.reported());
        this.wal = new WalCopy(timing.walGrace());
        CopyStatus reported = task.reported();
        this.copiedUpTo = reported == null ? null : Times.instant(reported.copiedUpTo());
        this.newestBackup = reported == null ? null : reported.newestBackup();
        this.backupsWantedAt = CopyTask.copiedUpTo(reported);
        this.nextFullPass = clock.instant().plus(timing.fullInterval());
        backupLane.dueAt = Instant.MAX;
    }

    public synchronized CopyTask task() {
        return task;
    }

    public synchronized void update(CopyTask current) {
        if (!current.occasion().equals(task.occasion())) {
            wantBackups();
        }
        damage.dropCleared(task.reported(), current.reported());
        task = current;
    }

    private void wantBackups() {
        listingsRequested++;
        backupsWantedAt = requireNonNullElse(backupsWantedAt, clock.instant());
        walLane.runBy(Instant.MIN);
    }

    synchronized void retrySoon() {
        walLane.runBy(clock.instant().plus(timing.retry()));
    }

    /** If it returns true, {@link #copyBackups} must follow. */
    public synchronized boolean claimBackups() {
        return backupLane.claim(clock.instant());
    }

    /** If it returns true, {@link #copyWal} must follow. */
    public synchronized boolean claimWal() {
        return walLane.claim(clock.instant());
    }

    public void copyBackups() {
        attempt(backupLane, transfer -> visitBackups(transfer, true));
        synchronized (this) {
            walLane.runBy(Instant.MIN);
        }
    }

    private void visitBackups(Transfer transfer, boolean mayCopy) {
        Instant began = clock.instant();
        long answered;
        synchronized (this) {
            // A request that came after the turn had read its task is not answered by it.
            answered = transfer.task().occasion().equals(task.occasion()) ? listingsRequested : listingsDone;
        }
        BackupCopy.Result result = new BackupCopy(transfer).run(mayCopy);
        synchronized (this) {
            backups = result;
            listingsDone = answered;
            if (!result.complete()) {
                backupLane.runBy(Instant.MIN);
            } else {
                backupsWantedAt = listingsDone == listingsRequested ? null : began;
            }
        }
    }

    /** The WAL's turn looks at the base backups first, so only one that has something to copy queues behind large ones. */
    private synchronized boolean needsBackupListing() {
        if (pass == null && !clock.instant().isBefore(nextFullPass)) {
            nextFullPass = clock.instant().plus(timing.fullInterval());
            fullPassWanted = true;
            listingsRequested++;
            backupsWantedAt = requireNonNullElse(backupsWantedAt, clock.instant());
        }
        return listingsDone < listingsRequested && !backupLane.running && backupLane.dueAt.equals(Instant.MAX);
    }

    public void copyWal() {
        attempt(walLane, transfer -> {
            if (needsBackupListing()) {
                visitBackups(transfer, false);
            }
            Pass current = currentPass();
            if (wal.run(transfer, current.backups().lastWal())) {
                passEnded(current);
            } else {
                synchronized (this) {
                    walLane.runBy(Instant.MIN);
                }
            }
        });
    }

    private synchronized Pass currentPass() {
        Instant now = clock.instant();
        // After a failure the listing begins anew, so that the pass can vouch for the present.
        if (pass == null || walLane.failures > 0) {
            wal.begin(fullPassWanted || (pass != null && wal.isFull()), damage);
            fullPassWanted = false;
            pass = new Pass(requireNonNullElse(backupsWantedAt, now), now, backups);
        }
        return pass;
    }

    private synchronized void passEnded(Pass ended) {
        pass = null;
        if (ended.upTo().isAfter(Instant.EPOCH)) {
            copiedUpTo = ended.upTo();
        }
        newestBackup = ended.backups().complete() ? ended.backups().newestBackup() : newestBackup;
        walLane.runBy(hasEnded() ? nextFullPass : ended.began().plus(timing.interval()));
        Instant awaited = task.awaited();
        if (awaited != null && ended.began().isBefore(awaited)) {
            walLane.runBy(awaited);
        }
        if (!ended.backups().equals(backups)
                || (backupsWantedAt == null && ended.upTo().isBefore(ended.began()))) {
            // A turn at base backups has ended meanwhile.
            walLane.runBy(Instant.MIN);
        }
    }

    /** Whether the database is gone and all that it stored has been copied. */
    private boolean hasEnded() {
        return task.endsAt() != null && copiedUpTo != null && copiedUpTo.isAfter(task.endsAt());
    }

    private void attempt(Lane lane, Consumer<Transfer> work) {
        CopyTask current = task();
        String problem = "the worker failed";
        try (Bucket from = stores.open(current, current.from());
                Bucket to = stores.open(current, current.to())) {
            work.accept(new Transfer(
                    current,
                    new BarmanFolder(from, current.serverName()),
                    new BarmanFolder(to, current.serverName()),
                    damage,
                    usage,
                    clock,
                    clock.instant().plus(timing.turn())));
            problem = null;
        } catch (RuntimeException e) {
            problem = Messages.message(Messages.cause(e));
        } finally {
            synchronized (this) {
                lane.end(problem);
            }
        }
    }

    /** The age of the oldest file that may not have been copied. */
    public synchronized Duration lag() {
        Instant since = requireNonNullElse(
                copiedUpTo, requireNonNullElse(Times.instant(task.location().since()), Instant.EPOCH));
        return hasEnded() ? Duration.ZERO : Duration.between(since, clock.instant());
    }

    public synchronized CopyStatus status() {
        return new CopyStatus(
                clock.instant().toString(),
                Objects.toString(copiedUpTo, null),
                newestBackup,
                backupLane.problem != null ? backupLane.problem : walLane.problem,
                Optionals.nullIfEmpty(damage.newest()));
    }
}
