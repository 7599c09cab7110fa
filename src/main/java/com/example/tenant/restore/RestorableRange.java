package com.example.tenant.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Inspector;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks a restore request against the time ranges that the inspection found in the store. */
public final class RestorableRange {
    /** The clocks of the store and the database differ. A target this far past a range is left to PostgreSQL. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /**
     * The base backup to start from.
     *
     * @param toTheEnd whether all following WAL is replayed, without a target time
     * @param range the range that contains the base backup
     */
    public record Start(String backupId, boolean toTheEnd, Inspection.Range range) {}

    private RestorableRange() {}

    /**
     * Chooses the base backup, or throws a {@link Problem} that lists the ranges. Empty if the inspection cannot tell.
     *
     * @param target null to restore everything
     * @param backupId the base backup that must be used, if any
     */
    public static Optional<Start> startFor(TenantArchive archive, @Nullable Instant target, @Nullable String backupId) {
        Inspection.Contents found = LastInspection.of(archive).contents().orElse(null);
        if (found == null
                || (backupId != null
                        && found.baseBackups().size() >= Inspector.MAX_LISTED
                        && found.baseBackup(backupId).isEmpty())) {
            return Optional.empty();
        }
        boolean live = archive.phase() == TenantArchive.Phase.LIVE;
        // The inspection lists only the newest base backups, but each range names its oldest one.
        Stream<Inspection.BaseBackup> oldest = found.ranges().stream()
                .map(range -> new Inspection.BaseBackup(
                        range.backupID(), range.from(), range.until(), 0, range.latest() ? null : "it ends at a gap"));
        Inspection.BaseBackup base = Stream.concat(oldest, found.baseBackups().stream())
                .filter(candidate ->
                        (backupId == null || backupId.equals(candidate.id())) && reaches(candidate, target))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> refusal(archive, found, target, backupId));
        // PostgreSQL stops at a target time only if a later commit exists, and none follows the end of a closed range.
        boolean closed = !live || base.problem() != null;
        Instant endedAt = Instant.parse(requireNonNull(base.endedAt()));
        Inspection.Range range = found.ranges().stream()
                .filter(candidate -> !Instant.parse(candidate.from()).isAfter(endedAt))
                .reduce((older, newer) -> newer)
                .orElseThrow(() -> refusal(archive, found, target, backupId));
        return Optional.of(
                new Start(base.id(), target == null || (closed && target.equals(Times.instant(base.until()))), range));
    }

    /** The kept backup that exactly this time names. */
    public static Optional<Inspection.KeptBackup> keptAt(TenantArchive archive, @Nullable String targetTime) {
        Instant target = Times.instant(targetTime);
        return LastInspection.of(archive).kept().stream()
                .filter(kept -> Instant.parse(kept.time()).equals(target))
                .findFirst();
    }

    /** Throws a {@link Problem} if the restore is certain to fail. WAL that may still be archived is not a failure. */
    public static void require(TenantArchive archive, @Nullable String targetTime, Instant now) {
        if (keptAt(archive, targetTime).isPresent()) {
            return;
        }
        Instant target = targetTime == null ? null : RestoreSources.reachable(archive, targetTime, now);
        boolean stillToCome =
                target != null && archive.phase() == TenantArchive.Phase.LIVE && endsBefore(archive, target);
        Optional<Inspection.Contents> found = LastInspection.of(archive).contents();
        if (!stillToCome && found.map(Inspection.Contents::lateWAL).isEmpty()) {
            startFor(archive, target, null);
        }
    }

    /** Whether the store is known to end before that time. */
    public static boolean endsBefore(TenantArchive archive, Instant time) {
        return ranges(archive).anyMatch(range -> range.latest() && time.isAfter(Instant.parse(range.until())));
    }

    static Stream<Inspection.Range> ranges(TenantArchive archive) {
        return LastInspection.of(archive).contents().stream().flatMap(found -> found.ranges().stream());
    }

    private static boolean reaches(Inspection.BaseBackup base, @Nullable Instant target) {
        if (base.until() == null || target == null) {
            return base.until() != null && base.problem() == null;
        }
        return !target.isBefore(Instant.parse(requireNonNull(base.endedAt())))
                && !target.isAfter(
                        Instant.parse(base.until()).plus(base.problem() == null ? CLOCK_SKEW : Duration.ZERO));
    }

    private static Problem refusal(
            TenantArchive archive, Inspection.Contents found, @Nullable Instant target, @Nullable String backupId) {
        String cause = backupId != null
                ? "; of the base backup " + backupId + ", "
                        + found.baseBackup(backupId)
                                .map(base -> requireNonNullElse(base.problem(), "the time is out of reach"))
                                .orElse("nothing is in the store")
                : found.problems().stream()
                        .limit(2)
                        .map(problem -> "; " + problem)
                        .collect(Collectors.joining());
        return new Problem(
                Reason.RESTORE_FAILED,
                "the archive " + archive.name()
                        + (target == null ? " cannot be restored completely" : " cannot reach " + target) + cause
                        + hint(archive) + (found.ranges().isEmpty() ? "" : ". Write a time within that range"));
    }

    /** A sentence with the restorable ranges, to append to an error. Empty if the ranges are unknown. */
    static String hint(TenantArchive archive) {
        LastInspection inspected = LastInspection.of(archive);
        return inspected.contents().isEmpty()
                ? ""
                : ". It can restore " + inspected.restorable()
                        + (inspected.kept().isEmpty()
                                ? ""
                                : ", and the kept backups that kubectl tenant archive list shows");
    }
}
