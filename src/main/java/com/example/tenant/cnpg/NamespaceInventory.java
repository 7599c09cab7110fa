package com.example.tenant.cnpg;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.util.Optionals;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One namespace's databases, volumes, backups and snapshots. Backups are oldest first. */
public record NamespaceInventory(
        List<ClusterFacts> clusters,
        List<VolumeFacts> volumes,
        List<BackupFacts> backups,
        List<SnapshotFacts> snapshots) {
    public static final NamespaceInventory NONE = new NamespaceInventory(List.of(), List.of(), List.of(), List.of());

    public List<VolumeFacts> volumesOf(String cluster) {
        return volumes.stream()
                .filter(volume -> cluster.equals(volume.cluster()))
                .toList();
    }

    public List<BackupFacts> backupsOf(String cluster) {
        return backups.stream()
                .filter(backup -> backup.cluster().equals(cluster))
                .toList();
    }

    public List<SnapshotFacts> snapshotsOf(BackupFacts backup) {
        return snapshots.stream()
                .filter(snapshot -> backup.snapshots().contains(snapshot.ref().name()))
                .toList();
    }

    /** Includes snapshots that are not ready, and those whose Backup was deleted. */
    public List<SnapshotFacts> snapshotsOf(Lineage lineage) {
        return snapshots.stream()
                .filter(snapshot -> lineage.includes(BackupFacts.fromSnapshot(snapshot, List.of())))
                .toList();
    }

    /** The volume that the snapshot was taken of. A newer claim with the same name is a different volume. */
    public Optional<VolumeFacts> sourceOf(SnapshotFacts snapshot) {
        return volumes.stream()
                .filter(volume -> volume.ref().name().equals(snapshot.sourceClaim())
                        && volume.disk() != null
                        && !volume.ref().createdAt().isAfter(snapshot.ref().createdAt()))
                .findFirst();
    }

    /** The volumes whose deletion may destroy these snapshots, since some drivers store snapshots in the volume. */
    public List<VolumeFacts> sourceVolumesOf(List<SnapshotFacts> taken, ArchiveSpec archive) {
        return Optionals.isTrue(archive.independentSnapshots())
                ? List.of()
                : taken.stream()
                        .flatMap(snapshot -> sourceOf(snapshot).stream())
                        .distinct()
                        .toList();
    }

    /** Whether every snapshot that the Backup names can be restored from. */
    public boolean hasSnapshotsOf(BackupFacts backup) {
        return !backup.snapshots().isEmpty()
                && snapshotsOf(backup).stream().filter(SnapshotFacts::usable).count()
                        == backup.snapshots().size();
    }

    /** The lineage's restorable snapshot backups, newest first, including those whose Backup was deleted. */
    public List<BackupFacts> snapshotBackups(Lineage lineage, Instant now) {
        Stream<BackupFacts> left = snapshots.stream()
                .filter(snapshot -> backups.stream()
                        .noneMatch(
                                backup -> backup.name().equals(snapshot.labels().get(Cnpg.BACKUP_NAME))))
                .filter(snapshot -> SnapshotFacts.extraVolume(snapshot.labels(), snapshot.annotations())
                        .isEmpty())
                .flatMap(data -> Stream.of(takenWith(data))
                        .filter(names -> names.size() >= data.volumes())
                        .map(names -> BackupFacts.fromSnapshot(data, names)))
                .filter(lineage::includes);
        return Stream.concat(goodBackups(lineage, now).stream(), left)
                .filter(this::hasSnapshotsOf)
                .sorted(Comparator.comparing(BackupFacts::endedAt).reversed())
                .toList();
    }

    private List<String> takenWith(SnapshotFacts data) {
        String backup = data.labels().get(Cnpg.BACKUP_NAME);
        return snapshots.stream()
                .filter(other -> other.equals(data)
                        || (backup != null && backup.equals(other.labels().get(Cnpg.BACKUP_NAME))))
                .map(other -> other.ref().name())
                .toList();
    }

    /** The good backups of one lineage, newest first. */
    public List<BackupFacts> goodBackups(Lineage lineage, Instant now) {
        return backups.stream()
                .filter(backup -> backup.goodFor(lineage, now))
                .sorted(Comparator.comparing(BackupFacts::endedAt)
                        .thenComparing(BackupFacts.OLDEST_FIRST)
                        .reversed())
                .toList();
    }
}
