package com.example.tenant.removal.gate;

import com.example.tenant.api.Inspection;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.WalPosition;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.settings.StoreAddress;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says whether a Backup is valid for a removal, and if not, why. */
public record BackupVerdict(Set<BackupRule> rules, Removal removal, Evidence evidence, Instant now) {

    public static BackupVerdict of(Removal removal, Evidence evidence, Instant now) {
        return new BackupVerdict(EnumSet.allOf(BackupRule.class), removal, evidence, now);
    }

    public Optional<BackupFacts> newestValid(DatabaseEvidence database) {
        return database.backups().stream()
                .filter(backup -> objection(database, backup).isEmpty())
                .max(Comparator.comparing(BackupFacts::endedAt).thenComparing(BackupFacts.OLDEST_FIRST));
    }

    public Optional<String> objection(DatabaseEvidence database, BackupFacts backup) {
        return rules.stream()
                .flatMap(rule -> Stream.ofNullable(
                        switch (rule) {
                            case COMPLETED_IN_THIS_LINEAGE -> notOfThisLineage(database, backup);
                            case RECENT_ENOUGH -> tooOld(database, backup);
                            case WAL_ARCHIVED -> walMissing(database, backup);
                            case OUTLIVES_REMOVAL -> lostWithRemoval(database, backup);
                            case WHOLE_IN_THE_STORE -> notIntactInStore(database.archive(), backup);
                            case REACHES_THE_END -> unarchivedWal(database).orElse(null);
                        }))
                .findFirst();
    }

    private @Nullable String notOfThisLineage(DatabaseEvidence database, BackupFacts backup) {
        return backup.completed() && !database.atArchivedLocation()
                ? "it is not where the archive says"
                : database.flaws(now).notOfThisLineage(backup);
    }

    private @Nullable String tooOld(DatabaseEvidence database, BackupFacts backup) {
        Duration limit = database.target().rules().maxBackupAge();
        if (!backup.hasKnownAge(now)) {
            return "its age is unknown";
        }
        return backup.endedAt().plus(limit).isBefore(now) ? "it is older than " + Times.text(limit) : null;
    }

    private static @Nullable String walMissing(DatabaseEvidence database, BackupFacts backup) {
        if (!backup.onPrimary()) {
            return "it may have run on a standby, whose last WAL need not be archived";
        }
        if (database.archive().getSpec().objectStore() == null) {
            return backup.cold() ? null : "it is an online snapshot, and no WAL is archived";
        }
        if (!Optionals.isTrue(database.cluster().archiving())) {
            return "WAL is not being archived";
        }
        Long timeline = database.end()
                .map(DatabaseEnd::position)
                .map(WalPosition::timeline)
                .orElse(database.cluster().timeline());
        // A failover can leave WAL unarchived, and only an inspection would show the gap.
        return LastInspection.of(database.archive()).authoritative()
                        || (timeline != null && timeline.equals(backup.timeline()))
                ? null
                : "the primary has changed since, and the store is not inspected";
    }

    /** Why the archive lacks some of the stopped database's WAL. Also empty until the end of its WAL has been read. */
    Optional<String> unarchivedWal(DatabaseEvidence database) {
        return database.end()
                .filter(end -> rules.contains(BackupRule.REACHES_THE_END))
                .map(end -> unarchivedWalOf(end, database.archive()));
    }

    /** A clean stop proves nothing: CloudNativePG gives up waiting for the archiver, and reports success. */
    static @Nullable String unarchivedWalOf(DatabaseEnd end, TenantArchive archive) {
        WalPosition position = end.position();
        if (position == null) {
            return end.problem() == null
                    ? "it did not stop cleanly, so its last WAL was not archived"
                    : "its end could not be read from its volume: " + end.problem();
        }
        LastInspection inspected = LastInspection.of(archive);
        if (!inspected.authoritative()) {
            return end.unarchived() == null
                    ? null
                    : "it stopped before its WAL was archived, from the segment " + end.unarchived() + " on";
        }
        String stored = inspected.contents().map(Inspection.Contents::lastWAL).orElse(null);
        return stored != null
                        && WalPosition.timelineOf(stored) == position.timeline()
                        && stored.compareTo(position.segment()) >= 0
                ? null
                : "it stopped before its WAL was archived: it ends at " + position.text() + ", and the store has "
                        + (stored == null ? "no WAL" : "WAL up to " + stored);
    }

    private @Nullable String lostWithRemoval(DatabaseEvidence database, BackupFacts backup) {
        return Optional.ofNullable(database.flaws(now).dataMissing(backup))
                .or(() -> storeAtRisk(database.archive()))
                .orElse(null);
    }

    /** {@link StoreCheck} ensures that the inspection is fresh before the gate acts on this result. */
    static @Nullable String notIntactInStore(TenantArchive archive, BackupFacts backup) {
        LastInspection inspected = LastInspection.of(archive);
        if (!inspected.authoritative()) {
            return null;
        }
        Inspection.Contents found = inspected.contents().orElse(null);
        if (found == null) {
            return inspected.fault().orElse("the store has not been inspected yet");
        }
        Inspection.BaseBackup base = found.baseBackup(backup.id()).orElse(null);
        return base == null ? "it is not in the store" : base.problem();
    }

    /** A message, if the archive's object store is served from a namespace that is being removed. */
    Optional<String> storeAtRisk(TenantArchive archive) {
        StoreAddress store = StoreAddress.of(archive.getSpec());
        return removal.leavingNamespaces().stream()
                .filter(namespace -> rules.contains(BackupRule.OUTLIVES_REMOVAL)
                        && store.isServedFrom(
                                Set.of(namespace), evidence.atOrGone(namespace).addresses()))
                .findFirst()
                .map(namespace -> "its object store " + store.host() + " is served from the namespace " + namespace
                        + ", which is being removed");
    }
}
