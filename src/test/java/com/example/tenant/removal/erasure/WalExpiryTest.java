package com.example.tenant.removal.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.tenant.archive.Archives;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.rig.MemoryBucket;
import com.example.tenant.rig.Specs;
import com.example.tenant.store.Eraser;
import com.example.tenant.util.Json;
import io.cnpg.postgresql.v1.Backup;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WalExpiryTest {
    private final MemoryBucket bucket = new MemoryBucket().segments(1, 1, 6).segments(2, 6, 9);
    private final SimulatedArchive life = new SimulatedArchive(1, MemoryBucket.START);
    private final List<SnapshotFacts> snapshots = new ArrayList<>();
    private final List<BackupFacts> backups = new ArrayList<>();
    private final List<String> readers = new ArrayList<>();

    @BeforeEach
    void withSnapshots() {
        life.edit("{serverName: db, method: volumeSnapshot, expireWAL: true}");
        life.inspect(MemoryBucket.START, "2026-03-01T00:00:00Z");
        snapshot("cluster-1", bucket.segmentName(2, 8));
        snapshot("cluster-1", bucket.segmentName(1, 5));
        snapshot("an-earlier-cluster", bucket.segmentName(1, 1));
    }

    private void snapshot(String cluster, String start) {
        snapshots.add(new SnapshotFacts(
                SimulatedArchive.ref(VolumeSnapshot.class, start),
                null,
                true,
                Map.of(Cnpg.BACKUP_NAME, "b" + start),
                Map.of(
                        Cnpg.BACKUP_START_WAL,
                        start,
                        Cnpg.CLUSTER_MANIFEST,
                        Json.write(Map.of("metadata", Map.of("uid", cluster)))),
                null));
    }

    private Optional<FolderClearance> clearance() {
        return WalExpiry.clearance(
                life.archive,
                Lineage.of(life.archive, List.of()),
                new NamespaceInventory(List.of(), List.of(), backups, snapshots),
                readers);
    }

    @Test
    void onlySegmentsBeforeTheOldestSnapshotGoAndOnlyOnce() {
        bucket.put("db/wals/00000002.history", "1\t0/6000000\tno reason");
        bucket.put("db/archive.json", "{}");
        Set<String> kept = new HashSet<>(
                new MemoryBucket().segments(1, 5, 6).segments(2, 6, 9).files.keySet());
        kept.addAll(List.of("db/wals/00000002.history", "db/archive.json"));

        assertThat(Eraser.erase(bucket, clearance().orElseThrow()).files()).isEqualTo(4);
        assertThat(bucket.files.keySet()).isEqualTo(kept);
        life.archive = Archives.withWalExpiredBefore(life.archive, bucket.segmentName(1, 5));
        assertThat(clearance()).isEmpty();
    }

    @Test
    void aBaseBackupInTheFolderKeepsAllWal() {
        bucket.base(1, 2, 2);
        assertThat(Eraser.erase(bucket, clearance().orElseThrow()).files()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "expireWAL: null",
                "method: plugin",
                "holds: [{name: case}]",
                "lostAt: '2026-03-01T00:00:00Z'",
                "inspection: 'Off'"
            })
    void itsRecordCanRuleItOut(String change) {
        life.edit(change);
        assertThat(clearance()).isEmpty();
    }

    @Test
    void soDoARestoreABackupUnderWayAndASnapshotThatDoesNotSayWhereItBegins() {
        readers.add("a drill");
        assertThat(clearance()).isEmpty();
        readers.clear();
        backups.add(BackupFacts.of(
                Specs.of(
                        Backup.class,
                        "{metadata: {name: b, creationTimestamp: '2026-03-01T00:00:00Z'}, spec: {cluster: {name: db}}}"),
                List.of()));
        assertThat(clearance()).isEmpty();
        backups.clear();
        snapshot("cluster-1", "");
        assertThat(clearance()).isEmpty();
        backups.add(BackupFacts.of(
                Specs.of(
                        Backup.class,
                        "{metadata: {name: b, creationTimestamp: '2026-03-01T00:00:00Z'}, spec: {cluster: {name: db}}, status: {phase: failed}}"),
                List.of()));
        assertThat(clearance()).as("unless its Backup failed").isPresent();
    }
}
