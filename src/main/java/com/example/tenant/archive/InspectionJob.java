package com.example.tenant.archive;

import com.example.tenant.api.Hold;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionBuilder;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.store.BarmanFolder;
import com.example.tenant.store.Bucket;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.StoreFault;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One inspection of an archive's folder, which also updates archive.json and the hold marks. Runs on a store thread.
 *
 * @param request the deletion gate's request that this inspection answers, if any
 * @param occasions hashes that identify the restores and drills which wait for this inspection
 * @param installation the ID of this installation
 */
@Shell
public record InspectionJob(
        TenantArchive archive,
        ExpectedContents expected,
        @Nullable String request,
        Set<String> occasions,
        Duration grace,
        String installation) {
    private static final int MAX_ANSWERED = 64;

    public Inspection run(Bucket bucket, InstantSource clock) {
        var folder = new BarmanFolder(bucket, archive.getSpec().serverName());
        FolderListing listing;
        try {
            listing = folder.read(expected.systemId(), expected.segmentSize());
        } catch (StoreFault fault) {
            boolean missing = fault.kind() == StoreFault.Kind.NO_BUCKET;
            if (!(missing || fault.kind().isBusyResponse()) || earlier().isPresent()) {
                throw fault;
            }
            // The store itself has answered, so record contents: that makes inspections authoritative from here on.
            Instant now = clock.instant();
            List<String> problems = missing ? List.of(fault.getMessage()) : List.of();
            var empty = new Inspection.Contents(
                    now.toString(), List.of(), List.of(), 0, problems, missing, null, null, null);
            return unreadable(fault.getMessage(), now, empty);
        }
        Inspection.Contents found = inspect(folder, listing, clock.instant());
        List<String> known = earlier().map(Inspection.Contents::problems).orElse(List.of());
        if (!known.containsAll(found.problems()) || found.lateWAL() != null) {
            // A listing is not atomic: retention or an upload may have been in progress. List again to confirm.
            listing = folder.read(expected.systemId(), expected.segmentSize());
            found = inspect(folder, listing, clock.instant());
        }
        FolderRecords.State records = new FolderRecords(archive, folder, installation).update(listing);
        Instant now = clock.instant();
        String retentionProblem = Optionals.orEmpty(records.holds()).isEmpty()
                        && Locations.of(archive).isEmpty()
                ? OverdueBackups.in(listing, expected.retentionPolicy(), now)
                : null;
        return result(now, null, found, records, retentionProblem);
    }

    /** Keeps the earlier contents, so that the inspection stays authoritative. */
    Inspection failed(String cause, Instant now) {
        return unreadable(cause, now, earlier().orElse(null));
    }

    private Inspection unreadable(String cause, Instant now, Inspection.@Nullable Contents found) {
        List<Hold> marks = last().map(Inspection::holdMarks).orElse(null);
        String elsewhere = last().map(Inspection::otherInstallation).orElse(null);
        return result(now, cause, found, new FolderRecords.State(null, marks, elsewhere), null);
    }

    private Inspection result(
            Instant at,
            @Nullable String cause,
            Inspection.@Nullable Contents found,
            FolderRecords.State records,
            @Nullable String retentionProblem) {
        String failingSince = last().map(Inspection::unreadableSince).orElse(at.toString());
        String earlierRequest = last().map(Inspection::request).orElse(null);
        return InspectionBuilder.builder()
                .at(at.toString())
                .verdict(
                        cause != null || found == null
                                ? Inspection.Verdict.UNREADABLE
                                : found.problems().isEmpty() ? Inspection.Verdict.INTACT : Inspection.Verdict.DAMAGED)
                .cause(cause)
                .unreadableSince(cause == null ? null : failingSince)
                .contents(found)
                .expectedBackupID(expected.backupId())
                .request(request != null ? request : earlierRequest)
                .answered(Optionals.nullIfEmpty(Stream.concat(
                                occasions.stream().sorted(), LastInspection.of(archive).answeredOccasions().stream())
                        .distinct()
                        .limit(MAX_ANSWERED)
                        .toList()))
                .recordDigest(ArchiveRecord.digest(archive.getSpec()))
                .recordProblem(records.problem())
                .database(expected.running() == null ? null : expected.running().text())
                .holdMarks(records.holds())
                .otherInstallation(records.otherInstallation())
                .retentionProblem(retentionProblem)
                .build();
    }

    /** The holds that are marked in the store, and that the archive neither had nor had released at the job's start. */
    List<Hold> newHolds(Inspection found) {
        Set<String> known = Holds.namesOf(archive.getSpec().holds());
        known.addAll(Holds.everMarked(archive));
        return Optionals.orEmpty(found.holdMarks()).stream()
                .filter(hold -> !known.contains(hold.name()))
                .toList();
    }

    private Optional<Inspection> last() {
        return Optional.ofNullable(LastInspection.of(archive).last());
    }

    private Optional<Inspection.Contents> earlier() {
        return last().map(Inspection::contents);
    }

    private Inspection.Contents inspect(BarmanFolder folder, FolderListing listing, Instant now) {
        // A newer backup overrides the recorded lastWAL. That also clears a false lastWAL caused by planted files.
        boolean superseded = expected.backupId() != null
                && !last().map(Inspection::expectedBackupID).equals(Optional.of(expected.backupId()));
        String lastWal =
                superseded ? null : earlier().map(Inspection.Contents::lastWAL).orElse(null);
        Inspection.Contents found = Inspector.inspect(listing, expected, lastWal, grace, now);
        return occasions.isEmpty()
                ? RangeEnds.carriedOver(
                        found, earlier().map(Inspection.Contents::ranges).orElse(List.of()))
                : RangeEnds.read(found, folder, listing.segmentSize());
    }
}
