package com.example.tenant.model;

import com.example.tenant.api.ArchiveSpec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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

    /** The volume that it was taken of. A claim of that name that is newer than the snapshot is another. */
    public Optional<VolumeFacts> sourceOf(SnapshotFacts snapshot) {
        return volumes.stream()
                .filter(volume -> volume.ref().name().equals(snapshot.sourceClaim())
                        && volume.disk() != null
                        && !volume.ref().createdAt().isAfter(snapshot.ref().createdAt()))
                .findFirst();
    }

    /** The volumes that these snapshots may live inside. */
    public List<VolumeFacts> homesOf(List<SnapshotFacts> taken, ArchiveSpec archive) {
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

    /** The snapshot backups that a restore of that life could start from, newest first, with or without their Backup. */
    public List<BackupFacts> snapshotBackups(@Nullable String life, Instant now) {
        Stream<BackupFacts> left = snapshots.stream()
                .filter(snapshot -> backups.stream()
                        .noneMatch(backup ->
                                backup.ref().name().equals(snapshot.labels().get(Cnpg.BACKUP_NAME))))
                .map(BackupFacts::behind)
                .filter(backup -> life != null && life.equals(backup.clusterUid()));
        return Stream.concat(goodBackups(life, now).stream(), left)
                .filter(this::hasSnapshotsOf)
                .sorted(Comparator.comparing(BackupFacts::endedAt).reversed())
                .toList();
    }

    /** The good backups of one life, newest first. */
    public List<BackupFacts> goodBackups(@Nullable String life, Instant now) {
        return backups.stream()
                .filter(backup -> backup.goodFor(life, now))
                .sorted(Comparator.comparing(BackupFacts::endedAt)
                        .thenComparing(BackupFacts.OLDEST_FIRST)
                        .reversed())
                .toList();
    }
}
