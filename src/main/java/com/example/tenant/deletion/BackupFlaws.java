package com.example.tenant.deletion;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.Optionals;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What can be wrong with a Backup itself, apart from any removal. The gate and the status both judge by it.
 *
 * @param locationSince from when the database's backups are known to have gone where its archive says
 */
public record BackupFlaws(
        ClusterFacts cluster, ArchiveSpec archive, Holdings holdings, Instant locationSince, Instant now) {
    public Optional<BackupFacts> newestSound() {
        return holdings.goodBackups(cluster.ref().uid(), now).stream()
                .filter(backup -> notOfThisLife(backup) == null && bytesMissing(backup) == null)
                .findFirst();
    }

    /** For one that is not sound. */
    public String of(BackupFacts backup) {
        return Optional.ofNullable(notOfThisLife(backup))
                .or(() -> Optional.ofNullable(bytesMissing(backup)))
                .orElse("it may have run on a standby");
    }

    @Nullable
    String notOfThisLife(BackupFacts backup) {
        if (!backup.completed()) {
            return backup.failed() ? "it failed: " + backup.error() : "its phase is \"" + backup.phase() + "\"";
        }
        if (!cluster.ref().uid().equals(backup.clusterUid())) {
            return "it is not known to be of this Cluster, rather than an earlier one of the same name";
        }
        if (backup.id() == null || !backup.method().equals(Cnpg.method(archive.method()))) {
            return "it is not where the archive says";
        }
        return backup.ref().createdAt().isBefore(locationSince)
                ? "the store's settings were edited after it began, so it or later WAL may have gone elsewhere"
                : null;
    }

    @Nullable
    String bytesMissing(BackupFacts backup) {
        if (backup.ref().deleting()) {
            return "it is being deleted";
        }
        if (archive.method() != BackupConfig.Method.VOLUME_SNAPSHOT) {
            return null;
        }
        if (!holdings.hasSnapshotsOf(backup)) {
            return "its snapshots are missing or not ready";
        }
        return Optionals.isTrue(archive.independentSnapshots())
                        || holdings.snapshotsOf(backup).stream()
                                .allMatch(
                                        snapshot -> holdings.sourceOf(snapshot).isPresent())
                ? null
                : "the volume that its snapshot was taken of has gone, and may have taken it along";
    }
}
