package com.example.tenant.archive;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Optionals;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One look at an archive's folder, which also brings the record there up to date. It runs on a store's own thread.
 *
 * @param request the gate's, if it answers one
 * @param occasions of the restores and drills that it answers
 */
public record InspectionJob(
        TenantArchive archive,
        Expectation expected,
        @Nullable String request,
        Set<String> occasions,
        Duration grace) {
    private static final int MAX_ANSWERED = 64;

    public Inspection run(Bucket bucket, InstantSource clock) {
        var folder = new BarmanFolder(bucket, archive.getSpec().serverName());
        Inspection.Contents found;
        try {
            found = inspect(folder, clock.instant());
        } catch (StoreFault fault) {
            if (fault.kind() != StoreFault.Kind.NO_BUCKET || earlier().isPresent()) {
                throw fault;
            }
            // The store itself has answered, so from here on its verdict binds.
            Instant now = clock.instant();
            return result(
                    now,
                    Inspection.Verdict.UNREADABLE,
                    fault.getMessage(),
                    new Inspection.Contents(
                            now.toString(), List.of(), List.of(), 0, List.of(fault.getMessage()), true, null, null),
                    null);
        }
        List<String> known = earlier().map(Inspection.Contents::problems).orElse(List.of());
        if (!known.containsAll(found.problems()) || found.lateWAL() != null) {
            // A listing is no snapshot: retention or an upload may have been half done.
            found = inspect(folder, clock.instant());
        }
        String recordProblem = keepRecord(folder);
        return result(
                clock.instant(),
                found.problems().isEmpty() ? Inspection.Verdict.INTACT : Inspection.Verdict.DAMAGED,
                null,
                found,
                recordProblem);
    }

    /** What was found before stays, so that the verdict goes on binding. */
    Inspection failed(String cause, Instant now) {
        return result(now, Inspection.Verdict.UNREADABLE, cause, earlier().orElse(null), null);
    }

    private Inspection result(
            Instant at,
            Inspection.Verdict verdict,
            @Nullable String cause,
            Inspection.@Nullable Contents found,
            @Nullable String recordProblem) {
        return new Inspection(
                at.toString(),
                verdict,
                cause,
                cause == null ? null : last().map(Inspection::unreadableSince).orElse(at.toString()),
                found,
                expected.backupId(),
                request != null ? request : last().map(Inspection::request).orElse(null),
                Optionals.nullIfEmpty(
                        Stream.concat(occasions.stream().sorted(), Inspected.of(archive).answered().stream())
                                .distinct()
                                .limit(MAX_ANSWERED)
                                .toList()),
                ArchiveRecord.of(archive.getSpec()).digest(),
                recordProblem,
                expected.running() == null ? null : expected.running().text());
    }

    private Optional<Inspection> last() {
        return Optional.ofNullable(Inspected.of(archive).last());
    }

    private Optional<Inspection.Contents> earlier() {
        return last().map(Inspection::contents);
    }

    private Inspection.Contents inspect(BarmanFolder folder, Instant now) {
        FolderListing listing = folder.read(expected.systemId(), expected.segmentSize());
        // A newer backup says more than the mark, and clears one that planted files have left.
        boolean superseded = expected.backupId() != null
                && !last().map(Inspection::expectedBackupID).equals(Optional.of(expected.backupId()));
        Inspection.Contents found = Inspector.inspect(
                listing,
                expected,
                superseded ? null : earlier().map(Inspection.Contents::lastWAL).orElse(null),
                grace,
                now);
        return occasions.isEmpty()
                ? RangeEnds.carriedOver(
                        found, earlier().map(Inspection.Contents::ranges).orElse(List.of()))
                : RangeEnds.read(found, folder, listing.segmentSize());
    }

    /** Returns why it could not. That is no damage: the backups are none the worse for it. */
    private @Nullable String keepRecord(BarmanFolder folder) {
        ArchiveSpec spec = archive.getSpec();
        // The database of a lost or discovered archive may be running on another cluster, whose record it is.
        if (spec.phase() != TenantArchive.Phase.LIVE
                && MetadataKeys.annotation(archive, MetadataKeys.DISCOVERED) != null) {
            return null;
        }
        String key = spec.serverName() + "/" + ArchiveRecord.FILE;
        String wanted = ArchiveRecord.of(spec).text();
        try {
            String stored = folder.bucket()
                    .read(key, ArchiveRecord.MAX_BYTES)
                    .map(bytes -> new String(bytes, StandardCharsets.UTF_8))
                    .orElse(null);
            if (stored != null && ArchiveRecord.formatOf(stored) > ArchiveRecord.FORMAT) {
                return ArchiveRecord.FILE + " has the format of a newer release, and is left as it is";
            }
            // An emptied folder stays empty.
            if (!wanted.equals(stored)
                    && (spec.phase() == TenantArchive.Phase.LIVE
                            || (stored == null
                                    ? folder.hasBaseBackups()
                                    : spec.phase() == TenantArchive.Phase.SEALED))) {
                folder.bucket().write(key, wanted.getBytes(StandardCharsets.UTF_8));
            }
            return null;
        } catch (StoreFault fault) {
            return ArchiveRecord.FILE + " cannot be written: " + fault.getMessage();
        }
    }
}
