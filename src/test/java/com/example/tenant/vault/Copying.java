package com.example.tenant.vault;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.Reported;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.archive.Locations;
import com.example.tenant.rig.BarmanFiles;
import com.example.tenant.store.Bucket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Drives the copy of the folder "db" from one store to another on the test's thread, by a clock that the test sets. */
public final class Copying {
    static final Duration INTERVAL = Duration.ofSeconds(150);
    static final Duration FULL = Duration.ofHours(6);

    private final StoreConfig from;
    private final StoreConfig to;
    private final Function<StoreConfig, Bucket> stores;
    final Map<String, Reported.Backup> reported = new TreeMap<>();
    private FolderCopy copy;

    Instant now = Instant.now();
    long timeline = 1;
    long maxBytes = Long.MAX_VALUE;
    Instant since = Instant.EPOCH;
    String walFrom = "";
    String backupsFrom = "";
    boolean move;
    boolean backupThreadsBusy;
    Duration turn = Duration.ofDays(1);

    public Copying(StoreConfig from, StoreConfig to, Function<StoreConfig, Bucket> stores) {
        this.from = from;
        this.to = to;
        this.stores = stores;
    }

    public Copying report(String... backups) {
        Stream.of(backups).forEach(id -> reported.put(id, new Reported.Backup(id, null, null)));
        return this;
    }

    private CopyTask task(CopyStatus stored) {
        return new CopyTask(
                "archive",
                "uid",
                "acme",
                "db",
                BarmanFiles.SYSTEM,
                List.of(),
                from,
                to,
                Locations.location(Location.Role.VAULT, to, since),
                move
                        ? null
                        : new CopyTask.VaultFilter(
                                timeline, Map.copyOf(reported), since, maxBytes, backupsFrom, walFrom),
                null,
                null,
                stored);
    }

    /** As when the worker is killed: only the status is left. */
    void restart() {
        copy = new FolderCopy(
                task(copy == null ? null : copy.status()),
                (task, store) -> stores.apply(store),
                new FolderCopy.Timing(INTERVAL, FULL, Duration.ofMinutes(5), Duration.ofSeconds(10), turn),
                () -> now);
    }

    /** Takes the turns that are due. Returns whether there was one. */
    boolean takeTurns() {
        if (copy == null) {
            restart();
        }
        copy.update(task(null));
        boolean backups = !backupThreadsBusy && copy.claimBackups();
        if (backups) {
            copy.copyBackups();
        }
        boolean wal = copy.claimWal();
        if (wal) {
            copy.copyWal();
        }
        return backups || wal;
    }

    /** Lets that much time pass, and takes turns until none is due. */
    CopyStatus after(Duration time) {
        now = now.plus(time);
        for (int turns = 0; takeTurns(); turns++) {
            assertThat(turns).as("turns, in case they go round in circles").isLessThan(100);
        }
        return copy.status();
    }

    public CopyStatus next() {
        return after(INTERVAL);
    }

    /** As when a person takes the damage out of the status. */
    void clearDamage() {
        copy.update(task(copy.status()));
        copy.update(task(copy.status().withDamage(null)));
    }

    Duration lag() {
        return copy.lag();
    }
}
