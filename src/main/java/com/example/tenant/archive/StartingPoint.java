package com.example.tenant.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.store.BackupInfo;
import com.example.tenant.store.FolderListing;
import com.example.tenant.store.WalSegment;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A base backup or a snapshot, judged by its own files alone.
 *
 * @param begin its first WAL segment; null if it has a flaw
 * @param end the last WAL segment that it needs in order to start, if it needs any
 * @param endLsn 0 if unknown
 * @param standalone whether Barman's keep mark retains it without the WAL that follows it
 */
record StartingPoint(
        String id,
        @Nullable Instant endedAt,
        long bytes,
        @Nullable String flaw,
        @Nullable WalSegment begin,
        @Nullable WalSegment end,
        long endLsn,
        boolean standalone) {
    static final String COLD = "it or its WAL is in cold storage";

    /** Oldest first. */
    static List<StartingPoint> all(FolderListing folder, ExpectedContents expected) {
        String system = Stream.concat(
                        Stream.ofNullable(expected.systemId()),
                        folder.bases().stream()
                                .sorted(Comparator.comparing((FolderListing.Base base) ->
                                                base.id().equals(expected.backupId()))
                                        .thenComparing(FolderListing.Base::id)
                                        .reversed())
                                .flatMap(base -> Stream.ofNullable(base.info()))
                                .map(BackupInfo::systemId))
                .findFirst()
                .orElse("");
        return Stream.concat(
                        folder.bases().stream().map(base -> of(base, system, folder)),
                        expected.snapshots().stream().map(snapshot -> of(snapshot, folder.segmentSize())))
                .toList();
    }

    private static StartingPoint of(FolderListing.Base base, String system, FolderListing folder) {
        int segmentSize = folder.segmentSize();
        BackupInfo info = base.info();
        if (info == null || folder.wal().hasColdFrom(info.begin())) {
            String unusable = base.flaw() == null ? COLD : "its backup.info " + base.flaw();
            return new StartingPoint(base.id(), null, base.bytes(), unusable, null, null, 0, false);
        }
        // A standby's backup that ends on a segment boundary names the next segment, but does not need it.
        WalSegment end = info.endLsn() == info.end().number() * segmentSize
                        && info.end().number() > info.begin().number()
                ? new WalSegment(info.end().timeline(), info.end().number() - 1)
                : info.end();
        String flaw = !info.systemId().equals(system) || info.segmentSize() != segmentSize
                ? "it is of another PostgreSQL system"
                : Stream.concat(Stream.of("data"), info.tablespaces().stream())
                        .flatMap(tar -> missingPart(tar, base.parts().getOrDefault(tar, Set.of())).stream())
                        .findFirst()
                        .map(file -> "its file " + file + " is missing or empty")
                        .orElse(null);
        return new StartingPoint(
                base.id(),
                info.endedAt(),
                base.bytes(),
                flaw,
                flaw == null ? info.begin() : null,
                flaw == null ? end : null,
                info.endLsn(),
                base.keep() == FolderListing.Keep.STANDALONE || base.keptByRule());
    }

    /** The number of parts is not recorded, so a missing last part cannot be detected. */
    private static Optional<String> missingPart(String tar, Set<Integer> present) {
        return IntStream.range(0, Math.max(present.size(), 1))
                .filter(part -> !present.contains(part))
                .mapToObj(part -> tar + (part == 0 ? "" : String.format(Locale.ROOT, "_%04d", part)) + ".tar")
                .findFirst();
    }

    private static StartingPoint of(ExpectedContents.Snapshot snapshot, int segmentSize) {
        WalSegment begin = WalSegment.parse(snapshot.beginWal(), segmentSize).orElse(null);
        long endLsn = WalSegment.lsn(requireNonNullElse(snapshot.endLsn(), "")).orElse(0);
        String flaw = begin == null ? "its snapshot does not say where its WAL begins" : null;
        WalSegment end = begin == null || endLsn == 0
                ? null
                : new WalSegment(begin.timeline(), Long.divideUnsigned(endLsn - 1, segmentSize));
        return new StartingPoint(snapshot.id(), snapshot.endedAt(), 0, flaw, begin, end, endLsn, false);
    }
}
