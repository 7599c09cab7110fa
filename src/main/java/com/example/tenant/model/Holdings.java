package com.example.tenant.model;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one namespace holds in the way of databases, volumes and backups. Backups are oldest first. */
public record Holdings(
        List<ClusterFacts> clusters,
        List<VolumeFacts> volumes,
        List<BackupFacts> backups,
        List<SnapshotFacts> snapshots) {
    public static final Holdings NONE = new Holdings(List.of(), List.of(), List.of(), List.of());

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

    /** Whether every snapshot that the Backup names can be restored from. */
    public boolean hasSnapshotsOf(BackupFacts backup) {
        return !backup.snapshots().isEmpty()
                && snapshotsOf(backup).stream().filter(SnapshotFacts::usable).count()
                        == backup.snapshots().size();
    }

    /** The snapshot backups that a restore of that life could start from, newest first, with or without their Backup. */
    public List<BackupFacts> snapshotBackups(@Nullable String life) {
        Stream<BackupFacts> left = snapshots.stream()
                .filter(snapshot -> backups.stream()
                        .noneMatch(backup ->
                                backup.ref().name().equals(snapshot.labels().get(Cnpg.BACKUP_NAME))))
                .map(BackupFacts::behind)
                .filter(backup -> life != null && life.equals(backup.clusterUid()));
        return Stream.concat(goodBackups(life).stream(), left)
                .filter(this::hasSnapshotsOf)
                .sorted(Comparator.comparing(BackupFacts::endedAt).reversed())
                .toList();
    }

    /** The good backups of one life, newest first. */
    public List<BackupFacts> goodBackups(@Nullable String life) {
        return backups.stream()
                .filter(backup -> backup.goodFor(life))
                .sorted(Comparator.comparing(BackupFacts::endedAt)
                        .thenComparing(BackupFacts.OLDEST_FIRST)
                        .reversed())
                .toList();
    }
}
