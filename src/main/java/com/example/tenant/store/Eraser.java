package com.example.tenant.store;

import com.example.tenant.api.Erasure;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.util.Messages;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only class that deletes from a store. Each call deletes one batch, so that its permit is never stale. */
public final class Eraser {
    public static final int BATCH = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(Eraser.class);
    private static final Pattern WAL = Pattern.compile("wals/[0-9A-F]{16}/[0-9A-F]{8}([0-9A-F]{16})(\\.[\\w.]+)?");

    /** The keys that Barman and the operator write, relative to a server's folder. None can point outside it. */
    private static final Pattern SERVER_FILE = Pattern.compile(
            "base/(" + BarmanNames.BACKUP_ID + ")/(?:annotations/)?\\w[\\w.]*"
                    + "|(wals)/(?:[0-9A-F]{16}/[0-9A-F]{24}|[0-9A-F]{8}\\.history)[\\w.]*|archive\\.json|holds/[a-z0-9][-a-z0-9.]*");

    private static final int MAX_BACKUP_IDS = 10_000;

    /**
     * What one call found and did.
     *
     * @param files how many file versions of this server were found; a batch stops counting when it is full
     * @param first the first deleted file, by which the next call detects a store that only claims to delete
     * @param refusal why some files were not deleted
     * @param stuck whether an immediate retry would make no progress
     */
    @RecordBuilder
    public record Outcome(
            long files,
            long bytes,
            Seen seen,
            @Nullable StoredVersion first,
            @Nullable String refusal,
            boolean stuck) implements EraserOutcomeBuilder.With {
        /** For an archive that has no store. */
        public static final Outcome NO_FILES = new Outcome(0, 0, Seen.NOTHING, null, null, false);

        /** The store was not read, so files may remain. */
        public static final Outcome POSTPONED = new Outcome(1, 0, Seen.NOTHING, null, null, false);

        public static Outcome failed(String cause) {
            return new Outcome(0, 0, Seen.NOTHING, null, cause, true);
        }

        private static Outcome blockedByHolds(List<String> holds) {
            var seen = new Seen(holds, Set.of(), Instant.EPOCH, null);
            return new Outcome(0, 0, seen, null, "it is held by " + String.join(", ", holds), true);
        }

        public boolean empty() {
            return files == 0 && refusal == null;
        }

        /** This outcome of the first store with that of another location, where WAL can be stored long after it was written. */
        public Outcome and(Outcome other, String location) {
            var both = new Seen(
                    Stream.concat(seen.holds().stream(), other.seen.holds().stream())
                            .distinct()
                            .toList(),
                    Stream.concat(seen.backupIds().stream(), other.seen.backupIds().stream())
                            .collect(Collectors.toSet()),
                    seen.newestWal(),
                    seen.others() != null ? seen.others() : other.seen.others());
            String refused =
                    refusal != null || other.refusal == null ? refusal : "in " + location + ", " + other.refusal;
            return new Outcome(files + other.files, bytes + other.bytes, both, first, refused, stuck || other.stuck);
        }

        public Outcome after(@Nullable Outcome earlier) {
            return first != null && earlier != null && first.equals(earlier.first)
                    ? withRefusal("the store still lists " + first.key() + " after deleting it")
                            .withStuck(true)
                    : this;
        }
    }

    /**
     * What a listing of the whole folder showed.
     *
     * @param holds the holds that are marked in the folder
     * @param newestWal when WAL was last stored
     * @param others the files that are not this server's, and are not deleted
     */
    public record Seen(
            List<String> holds, Set<String> backupIds, Instant newestWal, Erasure.@Nullable OtherFiles others) {
        static final Seen NOTHING = new Seen(List.of(), Set.of(), Instant.EPOCH, null);

        public boolean hasData() {
            return !backupIds.isEmpty() || newestWal.isAfter(Instant.EPOCH);
        }
    }

    private Eraser() {}

    /** A mark contains no data, so deleting it needs no permit. */
    static void discardMark(BarmanFolder folder, String key) {
        if (!key.startsWith(HoldMarks.FOLDER) && !key.contains(KeepMarks.FOLDER)) {
            throw new IllegalArgumentException(key + " is not a hold mark or a keep mark");
        }
        folder.bucket().delete(new StoredVersion(folder(folder.serverName()) + key, null, 0, Instant.EPOCH, false));
    }

    /** Counts what an erasure would delete, and deletes nothing. */
    public static Outcome survey(Bucket bucket, String serverName) {
        String folder = folder(serverName);
        List<String> holds = new HoldMarks(new BarmanFolder(bucket, serverName)).names();
        if (!holds.isEmpty()) {
            return Outcome.blockedByHolds(holds);
        }
        var sizes = new LongSummaryStatistics();
        var newestWal = new LongAccumulator(Math::max, 0);
        Set<String> backups = new TreeSet<>();
        var others = new AtomicReference<Erasure.@Nullable OtherFiles>();
        bucket.versions(folder, version -> {
            Matcher own = SERVER_FILE.matcher(relative(folder, version));
            if (own.matches()) {
                sizes.accept(version.size());
                if (own.group(1) != null && backups.size() < MAX_BACKUP_IDS) {
                    backups.add(own.group(1));
                } else if (own.group(2) != null && version.size() > 0) {
                    newestWal.accumulate(version.modified().getEpochSecond());
                }
            } else if (!version.key().endsWith("/")) {
                others.updateAndGet(known -> known == null
                        ? new Erasure.OtherFiles(1, Messages.message(version.key()))
                        : new Erasure.OtherFiles(known.count() + 1, known.example()));
            }
            return true;
        });
        var seen = new Seen(List.of(), backups, Instant.ofEpochSecond(newestWal.get()), others.get());
        return new Outcome(sizes.getCount(), sizes.getSum(), seen, null, null, false);
    }

    /** Deletes one batch, unless a hold is marked in the folder. If nothing is left to erase, returns a survey. */
    public static Outcome erase(Bucket bucket, ErasePermit permit) {
        String folder = folder(permit.serverName());
        List<String> holds = new HoldMarks(new BarmanFolder(bucket, permit.serverName())).names();
        if (!holds.isEmpty()) {
            return Outcome.blockedByHolds(holds);
        }
        String walBefore = permit.walBefore();
        Predicate<String> expired = permit.expired();
        List<StoredVersion> batch = walBefore != null
                ? oldWal(bucket, permit.serverName(), walBefore)
                : versions(bucket, folder, expired == null ? key -> true : expired);
        if (batch.isEmpty() && walBefore == null && expired == null) {
            return survey(bucket, permit.serverName());
        }
        List<StoredVersion> deleted = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        for (StoredVersion version : batch) {
            delete(bucket, version)
                    .ifPresentOrElse(cause -> kept.add(version.key() + ": " + cause), () -> deleted.add(version));
        }
        if (!deleted.isEmpty()) {
            String store = Messages.printable(StoreLocation.of(permit.store()).url());
            LOG.info("Deleted {} files from {}/{}", deleted.size(), store, folder);
        }
        return new Outcome(
                batch.size(),
                batch.stream().mapToLong(StoredVersion::size).sum(),
                Seen.NOTHING,
                deleted.isEmpty() ? null : deleted.get(0),
                kept.isEmpty() ? null : "some files were not deleted, such as " + kept.get(0),
                deleted.isEmpty() && !kept.isEmpty());
    }

    private static String relative(String folder, StoredVersion version) {
        if (!version.key().startsWith(folder)) {
            throw new StoreFault(StoreFault.Kind.NO_LISTING, "it names files of another folder");
        }
        return version.key().substring(folder.length());
    }

    /** Appends a slash, so that the prefix does not match another folder whose name begins the same. */
    private static String folder(String serverName) {
        if (!BarmanFolder.isName(serverName)) {
            throw new StoreFault(StoreFault.Kind.MISCONFIGURED, "serverName is not the name of one folder");
        }
        return serverName + "/";
    }

    /** Files outside base/ and wals/ come last, so that archive.json remains until the backups are deleted. */
    private static List<StoredVersion> versions(Bucket bucket, String folder, Predicate<String> selected) {
        List<StoredVersion> batch = new ArrayList<>();
        var softDeleted = new AtomicReference<@Nullable StoredVersion>();
        for (String part : List.of(folder + "base/", folder + "wals/", folder)) {
            if (batch.size() < BATCH && (batch.isEmpty() || !part.equals(folder))) {
                bucket.versions(part, version -> {
                    String key = relative(folder, version);
                    if (!SERVER_FILE.matcher(key).matches() || !selected.test(key)) {
                        return true;
                    }
                    if (version.softDeleted()) {
                        softDeleted.compareAndSet(null, version);
                        return true;
                    }
                    return batch.add(version) && batch.size() < BATCH;
                });
            }
        }
        // Include only one soft-deleted version, or they would crowd the deletable ones out of every batch.
        Stream.ofNullable(softDeleted.get()).forEach(batch::add);
        return batch;
    }

    /** Keeps old versions, as Barman's retention does. Leaves a folder with base backups to that retention. */
    private static List<StoredVersion> oldWal(Bucket bucket, String serverName, String firstKept) {
        List<StoredVersion> batch = new ArrayList<>();
        if (!new BarmanFolder(bucket, serverName).hasBaseBackups()) {
            String position = WalSegment.withoutTimeline(firstKept);
            bucket.list(serverName + "/wals/", file -> {
                Matcher name = WAL.matcher(file.key().substring(serverName.length() + 1));
                if (batch.size() < BATCH && name.matches() && name.group(1).compareTo(position) < 0) {
                    batch.add(StoredVersion.of(file));
                }
            });
        }
        return batch;
    }

    /** Returns the reason if the version was not deleted. */
    private static Optional<String> delete(Bucket bucket, StoredVersion version) {
        if (version.softDeleted()) {
            return Optional.of("the store's soft delete keeps it until that period ends");
        }

        try {
            bucket.delete(version);
            return Optional.empty();
        } catch (StoreFault fault) {
            if (fault.kind().isTransient()) {
                throw fault;
            }
            return Optional.of(
                    fault.getMessage() + "; check for Object Lock, and for the permission to delete versions");
        }
    }
}
