package com.example.tenant.archive;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Seal;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.store.WalSegment;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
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
 * What is known of an archive without its store, and so must be found there.
 *
 * @param backupId the sealed backup, or else the newest that completed on the primary
 * @param snapshots the base backups where the method is volumeSnapshot, oldest first
 * @param segmentSize as the snapshots say, or else the usual one
 * @param lastWal the segment in which the seal says that the database ended
 * @param running null unless its Cluster runs
 * @param retentionPolicy the one that its sidecar applies
 */
public record Expectation(
        @Nullable String systemId,
        @Nullable String backupId,
        List<Snapshot> snapshots,
        int segmentSize,
        @Nullable String lastWal,
        @Nullable Running running,
        @Nullable String retentionPolicy) {
    /** What can leave a hole in the archive when it changes. */
    public record Running(String primary, long timeline, boolean archiving) {
        String text() {
            return primary + " on timeline " + timeline + (archiving ? ", archiving" : ", not archiving");
        }
    }

    /** Of a folder that no archive describes. */
    public static final Expectation NOTHING =
            new Expectation(null, null, List.of(), WalSegment.USUAL_SIZE, null, null, null);

    private static final Pattern SEGMENT_SIZE = Pattern.compile("Bytes per WAL segment: +([0-9]{1,10})");

    /** {@code endLsn} is set for one of a running server, which needs WAL from the store to start at all. */
    public record Snapshot(
            String id,
            Instant endedAt,
            @Nullable String beginWal,
            @Nullable String endLsn) {}

    Expectation retaining(@Nullable String policy) {
        return new Expectation(
                systemId, backupId, snapshots, segmentSize, lastWal, running, running == null ? null : policy);
    }

    public static Expectation of(ArchiveSpec archive, Lineage lineage, NamespaceInventory inventory, Instant now) {
        Seal seal = archive.seal();
        String sealed = seal == null ? null : seal.backupID();
        String lastWal = seal == null || seal.end() == null ? null : seal.end().segment();
        Running running = inventory.clusters().stream()
                .filter(cluster -> seal == null
                        && cluster.ref().uid().equals(lineage.clusterUid())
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
            return new Expectation(
                    archive.systemID(),
                    sealed != null ? sealed : newest.orElse(null),
                    List.of(),
                    WalSegment.USUAL_SIZE,
                    lastWal,
                    running,
                    null);
        }
        Map<String, Snapshot> snapshots = new HashMap<>();
        List<Map<String, String>> annotations = new ArrayList<>();
        if (seal != null
                && sealed != null
                && seal.snapshots() != null
                && !seal.snapshots().isEmpty()) {
            annotations.add(seal.snapshots().get(0).annotations());
            snapshots.put(
                    sealed,
                    new Snapshot(
                            sealed,
                            requireNonNullElse(Times.instant(seal.backupTime()), now),
                            annotations.get(0).get(Cnpg.BACKUP_START_WAL),
                            seal.backupEndLSN()));
        }
        for (BackupFacts backup : inventory.snapshotBackups(lineage, now)) {
            Map<String, String> own = inventory.snapshotsOf(backup).get(0).annotations();
            String id = requireNonNullElse(backup.id(), backup.ref().name());
            annotations.add(own);
            snapshots.putIfAbsent(
                    id, new Snapshot(id, backup.endedAt(), own.get(Cnpg.BACKUP_START_WAL), backup.walNeededUntil()));
        }
        List<Snapshot> ordered = snapshots.values().stream()
                .sorted(Comparator.comparing(Snapshot::endedAt).thenComparing(Snapshot::id))
                .toList();
        return new Expectation(
                archive.systemID(),
                sealed != null || ordered.isEmpty()
                        ? sealed
                        : ordered.get(ordered.size() - 1).id(),
                ordered,
                annotations.stream()
                        .flatMap(own -> SEGMENT_SIZE
                                .matcher(own.getOrDefault(Cnpg.CONTROL_DATA, ""))
                                .results())
                        .map(size -> Long.valueOf(size.group(1)))
                        .filter(WalSegment::isSize)
                        .findFirst()
                        .map(Long::intValue)
                        .orElse(WalSegment.USUAL_SIZE),
                lastWal,
                running,
                null);
    }
}
