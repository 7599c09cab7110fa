package com.example.tenant.vault;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.Buckets;
import com.example.tenant.store.FairPool;
import com.example.tenant.store.GuardedBucket;
import com.example.tenant.store.StoreFault;
import com.example.tenant.store.StoreSecrets;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Messages;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one worker's share of the copies, and reports each in its archive's status. */
@Shell
public final class Copier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Copier.class);

    private final Buckets buckets;
    private final StoreSecrets secrets;
    private final FolderCopy.Timing timing;
    private final InstantSource clock;
    private final BiConsumer<CopyTask, CopyStatus> report;
    private final FairPool backupThreads = new FairPool("copy-backups");
    private final FairPool walThreads = new FairPool("copy-wal");

    /** By the archive's name, and then by the task's key. */
    private final Map<String, Map<String, FolderCopy>> copies = new ConcurrentHashMap<>();

    /** {@code report} writes a status, and may throw. */
    public Copier(
            Buckets buckets,
            StoreSecrets secrets,
            FolderCopy.Timing timing,
            InstantSource clock,
            BiConsumer<CopyTask, CopyStatus> report) {
        this.buckets = buckets;
        this.secrets = secrets;
        this.timing = timing;
        this.clock = clock;
        this.report = report;
    }

    /** Whether the archive is this worker's. A worker that comes or goes moves only its own share. */
    public static boolean isShareOf(String worker, Set<String> others, String archive) {
        Function<String, String> rank = name -> Hashes.of(name, archive) + name;
        return others.stream().allMatch(other -> rank.apply(other).compareTo(rank.apply(worker)) <= 0);
    }

    /** Sets all that is to be copied of one archive. Any other copy of it stops before its next request. */
    public synchronized void assign(String archive, List<CopyTask> tasks) {
        Map<String, FolderCopy> earlier = copies.getOrDefault(archive, Map.of());
        Map<String, FolderCopy> current = new HashMap<>();
        for (CopyTask task : tasks) {
            FolderCopy copy = earlier.containsKey(task.key())
                    ? earlier.get(task.key())
                    : new FolderCopy(task, this::open, timing, clock);
            copy.update(task);
            current.put(task.key(), copy);
        }
        copies.compute(archive, (name, replaced) -> current.isEmpty() ? null : current);
    }

    /** Queues the turns that are due. It sends no request, and is called often. */
    public void startDueTurns() {
        all().forEach(this::startDueTurns);
    }

    private void startDueTurns(FolderCopy copy) {
        String tenant = copy.task().tenant();
        if (copy.claimBackups()) {
            backupThreads.execute(tenant, () -> turn(copy, copy::copyBackups));
        }
        if (copy.claimWal()) {
            walThreads.execute(tenant, () -> turn(copy, copy::copyWal));
        }
    }

    private void turn(FolderCopy copy, Runnable work) {
        work.run();
        if (isWanted(copy.task())) {
            publish(copy);
            startDueTurns(copy);
        }
    }

    /** One at a time for each copy, so that no status is written over a newer one. */
    private void publish(FolderCopy copy) {
        synchronized (copy.reporting) {
            CopyTask task = copy.task();
            CopyStatus status = copy.status();
            try {
                if (isNews(task, status)) {
                    report.accept(task, status);
                }
            } catch (RuntimeException e) {
                LOG.warn(
                        "The copy of {} could not be reported: {}",
                        task.archive(),
                        Messages.printable(Messages.cause(e)));
                copy.retrySoon();
            }
        }
    }

    /** Only a live archive's vault is reported sparingly. Someone waits for each other copy. */
    private static boolean isNews(CopyTask task, CopyStatus status) {
        CopyStatus stored = task.reported();
        if (stored == null
                || !stored.withAt(status.at())
                        .withCopiedUpTo(status.copiedUpTo())
                        .equals(status)) {
            return true;
        }
        Duration advance = Duration.between(CopyTask.copiedUpTo(stored), CopyTask.copiedUpTo(status));
        return advance.compareTo(task.filter() != null && task.endsAt() == null ? CopyTask.HEARTBEAT : Duration.ZERO)
                > 0;
    }

    private boolean isWanted(CopyTask task) {
        return copies.getOrDefault(task.archive(), Map.of()).containsKey(task.key());
    }

    private Bucket open(CopyTask task, StoreConfig store) {
        Runnable stopIfUnwanted = () -> {
            if (!isWanted(task)) {
                throw new CancellationException();
            }
        };
        return new GuardedBucket(
                buckets.open(store, task.variables(), secrets),
                stopIfUnwanted,
                failure -> failure instanceof StoreFault fault ? fault.at(store) : failure);
    }

    public Stream<FolderCopy> all() {
        return copies.values().stream().flatMap(ofArchive -> ofArchive.values().stream());
    }

    @Override
    public void close() {
        copies.clear();
        backupThreads.close();
        walThreads.close();
    }
}
