package com.example.tenant.vault;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.LocationStatus;
import com.example.tenant.api.Move;
import com.example.tenant.api.Reported;
import com.example.tenant.api.RetentionRule;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.Seal;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.Variable;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Locations;
import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.store.BackupInfo;
import com.example.tenant.store.StoredFile;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.DurationFormat;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is to be copied from one location of an archive to another, according to the archive alone.
 *
 * @param location the entry of spec.locations whose status has the result
 * @param filter null for a move, which copies all that is sound
 * @param awaited a time that someone waits for the copy to reach
 * @param endsAt the time after which nothing more is stored in the source; null while the database lives
 * @param reported the status that was last written
 */
public record CopyTask(
        String archive,
        String uid,
        String tenant,
        String serverName,
        @Nullable String systemId,
        List<Variable> variables,
        StoreConfig from,
        StoreConfig to,
        Location location,
        @Nullable VaultFilter filter,
        @Nullable Instant awaited,
        @Nullable Instant endsAt,
        @Nullable CopyStatus reported) {

    /** How often the status of a live archive's copy to its vault is written while nothing but its time advances. */
    static final Duration HEARTBEAT = Duration.ofMinutes(10);

    /** How far a Backup's reported end may lie from that in its backup.info. */
    private static final Duration REPORT_DELAY = Duration.ofHours(1);

    /** The last WAL is stored shortly after a database has ended. */
    private static final Duration LAST_WAL_MARGIN = Duration.ofMinutes(10);

    /**
     * What a vault takes. The tenant's admins can write anything to the first store.
     *
     * @param since base backups that were stored before the vault was set need not be among {@code backups}
     * @param backupsFrom the vault's retention has expired the base backups before this
     * @param walFrom and the WAL before this
     */
    public record VaultFilter(
            long timeline,
            Map<String, Reported.Backup> backups,
            Instant since,
            long maxBytes,
            String backupsFrom,
            String walFrom) {
        /** Whether the backup ended when and where it was reported to. Retention and the WAL's filter rest on both. */
        boolean agreesWith(String backupId, BackupInfo info) {
            Reported.Backup reported = backups.getOrDefault(backupId, new Reported.Backup(backupId, null, null));
            Instant endedAt = requireNonNullElse(Times.instant(reported.endedAt()), info.endedAt());
            return Duration.between(endedAt, info.endedAt()).abs().compareTo(REPORT_DELAY) <= 0
                    && WalSegment.lsn(String.valueOf(reported.endLSN())).orElse(info.endLsn()) == info.endLsn()
                    && Math.abs(info.end().number() - Long.divideUnsigned(info.endLsn(), info.segmentSize())) <= 1;
        }

        boolean takes(String backupId, StoredFile info) {
            return backupId.compareTo(backupsFrom) >= 0
                    && (backups.containsKey(backupId) || info.modified().isBefore(since));
        }
    }

    /** Empty for an archive that was imported or discovered: nothing says which of its files are real. */
    public static List<CopyTask> of(TenantArchive archive, Instant now) {
        ArchiveSpec spec = archive.getSpec();
        Reported reported = Archives.state(archive).reported();
        if (!spec.inspects() || reported == null) {
            return List.of();
        }
        StoreConfig first = requireNonNull(spec.objectStore());
        Instant ended = Times.instant(spec.seal() != null ? spec.seal().sealedAt() : spec.lostAt());
        List<CopyTask> tasks = new ArrayList<>();
        for (Location location : spec.otherLocations()) {
            LocationStatus status = Locations.status(archive, location.objectStore());
            boolean former = location.role() == Location.Role.FORMER;
            boolean vault = location.role() == Location.Role.VAULT;
            if (former ? !drains(location, status.copy()) : !vault && ended != null) {
                continue;
            }
            Move move = vault ? null : spec.move();
            tasks.add(new CopyTask(
                    archive.name(),
                    archive.uid(),
                    spec.tenant(),
                    spec.serverName(),
                    spec.systemID(),
                    Optionals.orEmpty(spec.sidecarEnv()),
                    former ? location.objectStore() : first,
                    former ? first : location.objectStore(),
                    location,
                    vault ? filter(spec, location, reported, status.retention(), now) : null,
                    move == null ? ended : Times.instant(requireNonNullElse(move.effectiveAt(), move.since())),
                    ended == null ? null : ended.plus(LAST_WAL_MARGIN),
                    status.copy()));
        }
        return tasks;
    }

    /** Whether files may still have arrived at a former location after its last complete copy. */
    public static boolean drains(Location former, @Nullable CopyStatus copy) {
        Instant until = Times.instant(former.drainUntil());
        return until != null && copiedUpTo(copy).isBefore(until);
    }

    /** The epoch if no copy has been complete yet. */
    public static Instant copiedUpTo(@Nullable CopyStatus copy) {
        return requireNonNullElse(copy == null ? null : Times.instant(copy.copiedUpTo()), Instant.EPOCH);
    }

    private static VaultFilter filter(
            ArchiveSpec spec, Location vault, Reported reported, @Nullable RetentionStatus retention, Instant now) {
        Seal seal = spec.seal();
        Map<String, Reported.Backup> backups = new TreeMap<>();
        reported.backups().forEach(backup -> backups.put(backup.id(), backup));
        if (seal != null && seal.backupID() != null) {
            backups.putIfAbsent(seal.backupID(), new Reported.Backup(seal.backupID(), seal.backupTime(), null));
        }
        return new VaultFilter(
                Math.max(
                        reported.timeline(),
                        seal == null || seal.end() == null ? 0 : seal.end().timeline()),
                backups,
                requireNonNullElse(Times.instant(vault.since()), Instant.EPOCH),
                maxBytes(spec, vault, now),
                requireNonNullElse(retention == null ? null : retention.backupsFrom(), ""),
                requireNonNullElse(retention == null ? null : retention.walFrom(), ""));
    }

    /** The default is far more than a database of that size stores under its rule, and still a bound. */
    private static long maxBytes(ArchiveSpec spec, Location vault, Instant now) {
        BigDecimal most = BigDecimal.valueOf(Long.MAX_VALUE / 2);
        if (vault.maxSize() != null) {
            return Quantities.value(vault.maxSize()).min(most).longValue();
        }
        RetentionRule rule = requireNonNullElse(vault.retention(), RetentionRule.FOREVER);
        Duration history = DurationFormat.BARMAN
                .parse(rule.retentionPolicy())
                .orElseGet(() -> Duration.between(requireNonNullElse(Times.instant(spec.createdAt()), now), now)
                        .abs());
        BigDecimal volumes = Json.tree(spec.clusterOverlay()).findValuesAsText("size").stream()
                .map(size -> Quantities.value(new Quantity(size)))
                .reduce(Quantities.value(requireNonNullElse(spec.storage().size(), Defaults.STORAGE)), BigDecimal::add);
        return volumes.multiply(BigDecimal.valueOf(50 + 2 * history.toDays() + RetentionPlanner.mostKept(rule)))
                .min(most)
                .longValue();
    }

    /** Stays the same for as long as the same files go the same way. */
    public String key() {
        return uid + " " + StoreLocation.describe(from) + " " + StoreLocation.describe(to) + " " + location.since();
    }

    /** Changes when the source must be looked at before its next routine listing. */
    List<@Nullable Object> occasion() {
        return Arrays.asList(from, to, filter, awaited, systemId);
    }
}
