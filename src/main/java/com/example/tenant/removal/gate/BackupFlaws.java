package com.example.tenant.removal.gate;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.backup.BackupJudge;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.util.Optionals;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds what is wrong with a Backup itself, regardless of any removal. Both the gate and the status use it.
 *
 * @param locationSince since when the database's backups are known to go to the location in its archive
 */
public record BackupFlaws(
        ClusterFacts cluster,
        ArchiveSpec archive,
        Lineage lineage,
        NamespaceInventory inventory,
        Instant locationSince,
        Instant now)
        implements BackupJudge {

    @Override
    public Optional<BackupFacts> newestValid() {
        return inventory.goodBackups(lineage, now).stream()
                .filter(this::isSound)
                .findFirst();
    }

    public boolean isSound(BackupFacts backup) {
        return backup.goodFor(lineage, now) && notOfThisLineage(backup) == null && dataMissing(backup) == null;
    }

    @Override
    public String flawOf(BackupFacts backup) {
        return Optional.ofNullable(notOfThisLineage(backup))
                .or(() -> Optional.ofNullable(dataMissing(backup)))
                .orElse("it may have run on a standby");
    }

    @Nullable
    String notOfThisLineage(BackupFacts backup) {
        if (!backup.completed()) {
            return backup.failed() ? "it failed: " + backup.error() : "its phase is \"" + backup.phase() + "\"";
        }
        if (!cluster.uid().equals(backup.clusterUid())) {
            return "it is not known to be of this Cluster, rather than an earlier one of the same name";
        }
        if (backup.id() == null
                || !lineage.includes(backup)
                || !backup.method().equals(Cnpg.method(archive.method()))) {
            return "it is not where the archive says";
        }
        if (backup.createdAt().isBefore(cluster.tablespacesSince())) {
            return "a tablespace was added after it began, and no restore can replay that";
        }
        return backup.createdAt().isBefore(locationSince)
                ? "the store's settings were edited after it began, so it or later WAL may have gone elsewhere"
                : null;
    }

    @Nullable
    String dataMissing(BackupFacts backup) {
        if (backup.ref().deleting()) {
            return "it is being deleted";
        }
        if (archive.method() != BackupConfig.Method.VOLUME_SNAPSHOT) {
            return null;
        }
        if (!inventory.hasSnapshotsOf(backup)) {
            return "its snapshots are missing or not ready";
        }
        return Optionals.isTrue(archive.independentSnapshots())
                        || inventory.snapshotsOf(backup).stream()
                                .allMatch(
                                        snapshot -> inventory.sourceOf(snapshot).isPresent())
                ? null
                : "the volume that its snapshot was taken of is gone, so the snapshot may be lost too";
    }
}
