package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.CopyStatus;
import com.example.tenant.api.Location;
import com.example.tenant.api.RetentionStatus;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What Kubernetes objects say about an archive, and what an inspection must therefore find in its store.
 *
 * @param backupId the sealed backup, or else the newest that completed on the primary
 * @param snapshots the base backups where the method is volumeSnapshot, oldest first
 * @param segmentSize the WAL segment size that the snapshots record, or else the default
 * @param lastWal the database's last WAL segment, according to the seal
 * @param running null unless the Cluster is running
 * @param retentionPolicy the policy that is applied to the folder
 */
@RecordBuilder
public record ExpectedContents(
        @Nullable String systemId,
        @Nullable String backupId,
        List<Snapshot> snapshots,
        int segmentSize,
        @Nullable String lastWal,
        @Nullable Running running,
        @Nullable String retentionPolicy)
        implements ExpectedContentsBuilder.With {
    /** The state of a running Cluster. A change of it can leave a gap in the archived WAL. */
    public record Running(String primary, long timeline, boolean archiving) {
        String text() {
            return primary + " on timeline " + timeline + (archiving ? ", archiving" : ", not archiving");
        }
    }

    /** For a folder that no archive describes. */
    public static final ExpectedContents NOTHING = ExpectedContentsBuilder.builder()
            .snapshots(List.of())
            .segmentSize(WalSegment.DEFAULT_SIZE)
            .build();

    private static final Pattern SEGMENT_SIZE = Pattern.compile("Bytes per WAL segment: +([0-9]{1,10})");

    /** {@code endLsn} is set for an online snapshot, which needs WAL from the store to start at all. */
    public record Snapshot(
            String id,
            Instant endedAt,
            @Nullable String beginWal,
            @Nullable String endLsn) {}

    /** Another location may trail the database, so it needs only what the workers say that they have copied there. */
    ExpectedContents atOtherLocation(TenantArchive view) {
        RetentionStatus retention =
                running == null ? null : Archives.state(view).retention();
        return withBackupId(
                        Locations.is(view, Location.Role.FORMER)
                                ? null
                                : Locations.copy(view)
                                        .map(CopyStatus::newestBackup)
                                        .orElse(null))
                .withLastWal(null)
                .withRunning(null)
                .withRetentionPolicy(
                        retention == null ? null : retention.applied().retentionPolicy());
    }

    ExpectedContents underRetentionPolicy(@Nullable String policy) {
        return withRetentionPolicy(running == null ? null : policy);
    }

    public static ExpectedContents of(ArchiveSpec archive, Lineage lineage, NamespaceInventory inventory, Instant now) {
        Seal seal = archive.seal();
        String sealed = seal == null ? null : seal.backupID();
        String lastWal = seal == null || seal.end() == null ? null : seal.end().segment();
        Running running = inventory.clusters().stream()
                .filter(cluster -> seal == null
                        && cluster.uid().equals(lineage.clusterUid())
                        && !cluster.hibernated()
                        && cluster.primary() != null)
                .map(cluster -> new Running(
                        requireNonNull(cluster.primary()),
                        requireNonNullElse(cluster.timeline(), 0L),
                        Optionals.isTrue(cluster.archiving())))
                .findFirst()
                .orElse(null);
        if (archive.method() != BackupConfig.Method.VOLUME_SNAPSHOT) {
            Optional<String> newest =
                    inventory.goodBackups(lineage, now).stream().findFirst().map(BackupFacts::id);
            String backupId = sealed != null ? sealed : newest.orElse(null);
            return new ExpectedContents(
                    archive.systemID(), backupId, List.of(), WalSegment.DEFAULT_SIZE, lastWal, running, null);
        }
        Map<String, Snapshot> snapshots = new HashMap<>();
        List<Map<String, String>> annotations = new ArrayList<>();
        if (seal != null
                && sealed != null
                && seal.snapshots() != null
                && !seal.snapshots().isEmpty()) {
            Map<String, String> own = seal.snapshots().get(0).annotations();
            Instant endedAt = requireNonNullElse(Times.instant(seal.backupTime()), now);
            annotations.add(own);
            snapshots.put(sealed, new Snapshot(sealed, endedAt, own.get(Cnpg.BACKUP_START_WAL), seal.backupEndLSN()));
        }
        for (BackupFacts backup : inventory.snapshotBackups(lineage, now)) {
            Map<String, String> own = inventory.snapshotsOf(backup).get(0).annotations();
            String id = requireNonNullElse(backup.id(), backup.name());
            annotations.add(own);
            snapshots.putIfAbsent(
                    id, new Snapshot(id, backup.endedAt(), own.get(Cnpg.BACKUP_START_WAL), backup.walNeededUntil()));
        }
        List<Snapshot> ordered = snapshots.values().stream()
                .sorted(Comparator.comparing(Snapshot::endedAt).thenComparing(Snapshot::id))
                .toList();
        String backupId = sealed != null || ordered.isEmpty()
                ? sealed
                : ordered.get(ordered.size() - 1).id();
        int segmentSize = annotations.stream()
                .flatMap(own -> SEGMENT_SIZE
                        .matcher(own.getOrDefault(Cnpg.CONTROL_DATA, ""))
                        .results())
                .map(size -> Long.valueOf(size.group(1)))
                .filter(WalSegment::isSize)
                .findFirst()
                .map(Long::intValue)
                .orElse(WalSegment.DEFAULT_SIZE);
        return new ExpectedContents(archive.systemID(), backupId, ordered, segmentSize, lastWal, running, null);
    }
}
