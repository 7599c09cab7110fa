package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.Inspection;
import com.example.tenant.api.InspectionMode;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An archive's last inspection, and what it is worth.
 *
 * @param binds whether its verdict decides, so that not being able to read the store blocks
 */
public record Inspected(@Nullable Inspection last, boolean binds) {

    public static Inspected of(TenantArchive archive) {
        ArchiveSpec spec = archive.getSpec();
        Inspection last = spec.inspects() && archive.getStatus() != null
                ? archive.getStatus().inspection()
                : null;
        return new Inspected(
                last == null || isWellFormed(last) ? last : garbled(last),
                spec.inspects()
                        && (spec.inspection() == InspectionMode.REQUIRED || (last != null && last.contents() != null)));
    }

    /** The schema lets any text in, and whoever may edit an archive can write its status. */
    private static boolean isWellFormed(Inspection look) {
        Inspection.Contents found = look.contents();
        return found == null
                || ((found.lastWAL() == null || found.lastWAL().matches(requireNonNull(Form.WAL_SEGMENT.pattern())))
                        && found.ranges().stream().allMatch(range -> areTimes(range.from(), range.until()))
                        && found.baseBackups().stream()
                                .allMatch(base -> base.until() == null
                                        ? base.endedAt() == null || areTimes(base.endedAt())
                                        : areTimes(base.endedAt(), base.until())));
    }

    private static boolean areTimes(@Nullable String... texts) {
        return Stream.of(texts).allMatch(text -> Times.instant(text) != null);
    }

    /** Long past, so that the next look is due at once. */
    private static Inspection garbled(Inspection look) {
        return new Inspection(
                Instant.EPOCH.toString(),
                Inspection.Verdict.UNREADABLE,
                "the times or segments in status.inspection are garbled",
                null,
                new Inspection.Contents(
                        Instant.EPOCH.toString(), List.of(), List.of(), 0, List.of(), false, null, null),
                look.expectedBackupID(),
                null,
                null,
                look.recordDigest(),
                null,
                null,
                look.holdMarks(),
                look.otherInstallation(),
                null);
    }

    /** What the last look found, unless that one failed. */
    public Optional<Inspection.Contents> contents() {
        return Optional.ofNullable(last)
                .filter(look -> look.verdict() != Inspection.Verdict.UNREADABLE)
                .map(Inspection::contents);
    }

    /** Whether the last look found a base backup with all the WAL that was archived after it. */
    public boolean restoresEverything() {
        return contents()
                .filter(found -> !found.needsBackup() && found.ranges().stream().anyMatch(Inspection.Range::latest))
                .isPresent();
    }

    List<String> answered() {
        return last == null ? List.of() : Optionals.orEmpty(last.answered());
    }

    /** Why the last look failed. */
    public Optional<String> fault() {
        return Optional.ofNullable(last)
                .filter(look -> look.verdict() == Inspection.Verdict.UNREADABLE)
                .map(look -> requireNonNullElse(look.cause(), "no cause given"));
    }

    /** The operator has tried, and has never got to read this store. */
    public boolean outOfReach() {
        return !binds && fault().isPresent();
    }

    public Instant at() {
        return requireNonNullElse(last == null ? null : Times.instant(last.at()), Instant.EPOCH);
    }

    /** When the first of the looks that have failed in a row ended. */
    public Instant unreadableSince() {
        return requireNonNullElse(last == null ? null : Times.instant(last.unreadableSince()), at());
    }

    /** The restorable ranges for people, or why they are not known. */
    public String restorable() {
        return contents()
                .map(Inspected::ranges)
                .orElseGet(() -> "unknown: " + fault().orElse("the store has not been inspected"));
    }

    public static String ranges(Inspection.Contents found) {
        return found.ranges().isEmpty()
                ? "nothing"
                : found.ranges().stream()
                        .map(range -> from(range) + " to " + range.until())
                        .collect(Collectors.joining(", "));
    }

    /** To the second, and inside the range. */
    public static String from(Inspection.Range range) {
        return Times.stamp(Times.roundedUp(Instant.parse(range.from())));
    }
}
