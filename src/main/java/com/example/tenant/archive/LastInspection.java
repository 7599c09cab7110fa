package com.example.tenant.archive;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionBuilder;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An archive's last inspection, and whether decisions rely on it.
 *
 * @param authoritative whether its verdict decides, so that an unreadable store blocks removals and restores
 */
public record LastInspection(@Nullable Inspection last, boolean authoritative) {

    /** Nothing is destroyed on the word of an older inspection. */
    public static final Duration MAX_AGE = Duration.ofMinutes(10);

    public static LastInspection of(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        Inspection last = spec.inspects() && archive.getStatus() != null
                ? archive.getStatus().inspection()
                : null;
        return new LastInspection(
                last == null || isWellFormed(last) ? last : garbled(last),
                spec.inspects()
                        && (spec.inspection() == InspectionMode.REQUIRED || (last != null && last.contents() != null)));
    }

    /** The schema accepts any text, and anyone who may edit an archive can write its status. */
    private static boolean isWellFormed(Inspection inspection) {
        Inspection.Contents found = inspection.contents();
        return found == null
                || ((found.lastWAL() == null || Form.WAL_SEGMENT.matches(found.lastWAL()))
                        && Optionals.orEmpty(found.kept()).stream().allMatch(kept -> areTimes(kept.time()))
                        && found.ranges().stream().allMatch(range -> areTimes(range.from(), range.until()))
                        && found.baseBackups().stream()
                                .allMatch(base -> base.until() == null
                                        ? base.endedAt() == null || areTimes(base.endedAt())
                                        : areTimes(base.endedAt(), base.until())));
    }

    private static boolean areTimes(@Nullable String... texts) {
        return Stream.of(texts).allMatch(text -> Times.instant(text) != null);
    }

    /** Dated at the epoch, so that the next inspection is due at once. */
    private static Inspection garbled(Inspection inspection) {
        return InspectionBuilder.builder()
                .at(Instant.EPOCH.toString())
                .verdict(Inspection.Verdict.UNREADABLE)
                .cause("the times or segments in status.inspection are garbled")
                .contents(new Inspection.Contents(
                        Instant.EPOCH.toString(), List.of(), List.of(), 0, List.of(), false, null, null, null))
                .expectedBackupID(inspection.expectedBackupID())
                .recordDigest(inspection.recordDigest())
                .holdMarks(inspection.holdMarks())
                .otherInstallation(inspection.otherInstallation())
                .build();
    }

    /** What the last inspection found. Empty if it failed. */
    public Optional<Inspection.Contents> contents() {
        return Optional.ofNullable(last)
                .filter(inspection -> inspection.verdict() != Inspection.Verdict.UNREADABLE)
                .map(Inspection::contents);
    }

    /** Whether the last inspection found a base backup with all the WAL that was archived after it. */
    public boolean restoresEverything() {
        return contents()
                .filter(found -> !found.needsBackup() && found.ranges().stream().anyMatch(Inspection.Range::latest))
                .isPresent();
    }

    public List<Inspection.KeptBackup> kept() {
        return contents().map(Inspection.Contents::kept).orElse(List.of());
    }

    /** The last segment of the range that reaches the newest WAL, or "" if there is none. */
    public String newestWal() {
        return contents().stream()
                .flatMap(found -> found.ranges().stream())
                .filter(Inspection.Range::latest)
                .flatMap(range -> Stream.ofNullable(range.lastWAL()))
                .max(Comparator.naturalOrder())
                .orElse("");
    }

    /** Whether the store was read, or tried, after that restore or drill had asked. */
    public boolean hasAnswered(String occasion) {
        return answeredOccasions().contains(Hashes.of(occasion));
    }

    List<String> answeredOccasions() {
        return last == null ? List.of() : Optionals.orEmpty(last.answered());
    }

    /** Why the last inspection failed. */
    public Optional<String> fault() {
        return Optional.ofNullable(last)
                .filter(inspection -> inspection.verdict() == Inspection.Verdict.UNREADABLE)
                .map(inspection -> requireNonNullElse(inspection.cause(), "no cause given"));
    }

    /** The operator has tried to read this store and has never succeeded, and inspection is not required. */
    public boolean neverReachable() {
        return !authoritative && fault().isPresent();
    }

    public Instant at() {
        return requireNonNullElse(last == null ? null : Times.instant(last.at()), Instant.EPOCH);
    }

    /** When the first of the consecutive failed inspections ended. */
    public Instant unreadableSince() {
        return requireNonNullElse(last == null ? null : Times.instant(last.unreadableSince()), at());
    }

    /** The restorable ranges as text for users, or why they are not known. */
    public String restorable() {
        return contents()
                .map(LastInspection::ranges)
                .orElseGet(() -> "unknown: " + fault().orElse("the store has not been inspected"));
    }

    public static String ranges(Inspection.Contents found) {
        return found.ranges().isEmpty()
                ? "nothing"
                : found.ranges().stream()
                        .map(range -> from(range) + " to " + range.until())
                        .collect(Collectors.joining(", "));
    }

    /** When the last WAL that can be restored was stored. */
    public static Optional<String> until(Inspection.Contents found) {
        return found.ranges().stream().map(Inspection.Range::until).max(Comparator.comparing(Instant::parse));
    }

    /** The range's start, rounded up to the second so that it lies inside the range. */
    public static String from(Inspection.Range range) {
        return Times.stamp(Times.roundedUp(Instant.parse(range.from())));
    }
}
