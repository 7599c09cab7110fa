package com.example.tenant.store;

import static java.util.Objects.requireNonNull;

import com.example.tenant.util.Messages;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only class that deletes from a store. Each call takes one batch, so that its permit is never old. */
public final class Eraser {
    public static final int BATCH = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(Eraser.class);
    private static final Pattern WAL = Pattern.compile("wals/[0-9A-F]{16}/[0-9A-F]{8}([0-9A-F]{16})(\\.[^/]+)?");

    /** A server or a proxy could resolve such a key to a file in another folder. */
    private static final Pattern LEADS_OUT = Pattern.compile("(^|[/\\\\])\\.\\.($|[/\\\\])");

    /**
     * What one call found and did.
     *
     * @param files those that were there, each version counted; a batch stops counting when it is full
     * @param newestWal when WAL was last stored, as a survey finds it
     * @param first one of those that were deleted, by which the next call can tell a store that only says so
     * @param refusal why something stays
     * @param stuck whether another call at once would get no further
     */
    public record Outcome(
            long files,
            long bytes,
            Instant newestWal,
            @Nullable StoredVersion first,
            @Nullable String refusal,
            boolean stuck) {
        /** Of an archive that has no store. */
        public static final Outcome NO_FILES = new Outcome(0, 0, Instant.EPOCH, null, null, false);

        /** Nothing was looked at, so something may be there. */
        public static final Outcome POSTPONED = new Outcome(1, 0, Instant.EPOCH, null, null, false);

        public static Outcome failed(String cause) {
            return new Outcome(0, 0, Instant.EPOCH, null, cause, true);
        }

        public boolean empty() {
            return files == 0 && refusal == null;
        }

        public Outcome after(@Nullable Outcome earlier) {
            return first != null && earlier != null && first.equals(earlier.first)
                    ? new Outcome(
                            files,
                            bytes,
                            newestWal,
                            first,
                            "the store still lists " + first.key() + " after deleting it",
                            true)
                    : this;
        }
    }

    private Eraser() {}

    /** Counts what an erasure would take, and deletes nothing. */
    public static Outcome survey(Bucket bucket, String serverName) {
        var sizes = new java.util.LongSummaryStatistics();
        var newestWal = new java.util.concurrent.atomic.LongAccumulator(Math::max, 0);
        bucket.versions(folder(serverName), version -> {
            sizes.accept(version.size());
            if (version.size() > 0 && version.key().startsWith(serverName + "/wals/")) {
                newestWal.accumulate(version.modified().getEpochSecond());
            }
            return true;
        });
        return new Outcome(sizes.getCount(), sizes.getSum(), Instant.ofEpochSecond(newestWal.get()), null, null, false);
    }

    public static Outcome erase(Bucket bucket, ErasePermit permit) {
        String folder = folder(permit.serverName());
        List<StoredVersion> batch = permit.walBefore() == null
                ? everything(bucket, folder)
                : oldWal(bucket, permit.serverName(), requireNonNull(permit.walBefore()));
        List<StoredVersion> deleted = new ArrayList<>();
        List<String> kept = new ArrayList<>();
        for (StoredVersion version : batch) {
            delete(bucket, folder, version)
                    .ifPresentOrElse(cause -> kept.add(version.key() + ": " + cause), () -> deleted.add(version));
        }
        if (!deleted.isEmpty()) {
            LOG.info(
                    "Deleted {} files from {}/{}",
                    deleted.size(),
                    Messages.printable(permit.store().destinationPath()),
                    folder);
        }
        return new Outcome(
                batch.size(),
                batch.stream().mapToLong(StoredVersion::size).sum(),
                Instant.EPOCH,
                deleted.isEmpty() ? null : deleted.get(0),
                kept.isEmpty() ? null : "files stay, such as " + kept.get(0),
                deleted.isEmpty() && !kept.isEmpty());
    }

    /** With its slash, so that no folder whose name only begins the same is touched. */
    private static String folder(String serverName) {
        if (!BarmanFolder.isName(serverName)) {
            throw new StoreFault(StoreFault.Kind.MISCONFIGURED, "serverName is not the name of one folder");
        }
        return serverName + "/";
    }

    /** Files beside base/ and wals/ go last, so that the archive's record stays for as long as it describes anything. */
    private static List<StoredVersion> everything(Bucket bucket, String folder) {
        List<StoredVersion> batch = new ArrayList<>();
        var softDeleted = new AtomicReference<@Nullable StoredVersion>();
        for (String part : List.of(folder + "base/", folder + "wals/", folder)) {
            if (batch.size() < BATCH && (batch.isEmpty() || !part.equals(folder))) {
                bucket.versions(part, version -> {
                    if (version.softDeleted()) {
                        softDeleted.compareAndSet(null, version);
                        return true;
                    }
                    return batch.add(version) && batch.size() < BATCH;
                });
            }
        }
        // One stands for all, or they would fill each batch ahead of what can be deleted.
        Stream.ofNullable(softDeleted.get()).forEach(batch::add);
        return batch;
    }

    /** Earlier versions stay, as they do under Barman's own retention. That has the say where there are base backups. */
    private static List<StoredVersion> oldWal(Bucket bucket, String serverName, String firstKept) {
        List<StoredVersion> batch = new ArrayList<>();
        if (!new BarmanFolder(bucket, serverName).hasBaseBackups()) {
            String position = firstKept.substring(8);
            bucket.list(serverName + "/wals/", file -> {
                Matcher name = WAL.matcher(file.key().substring(serverName.length() + 1));
                if (batch.size() < BATCH && name.matches() && name.group(1).compareTo(position) < 0) {
                    batch.add(StoredVersion.of(file));
                }
            });
        }
        return batch;
    }

    /** Returns why it stays, if it does. */
    private static Optional<String> delete(Bucket bucket, String folder, StoredVersion version) {
        if (version.softDeleted()) {
            return Optional.of("the store's soft delete keeps it until that period ends");
        }
        if (!version.key().startsWith(folder)
                || LEADS_OUT.matcher(version.key()).find()) {
            return Optional.of("its name leads out of the folder, so it is left to a person");
        }
        try {
            bucket.delete(version);
            return Optional.empty();
        } catch (StoreFault fault) {
            if (fault.kind().passes()) {
                throw fault;
            }
            return Optional.of(fault.getMessage() + ", as under Object Lock or without the right to delete versions");
        }
    }
}
