package com.example.tenant.removal.gate;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.LastInspection;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.util.Optionals;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ends a lineage whose Cluster continues in a new one. An upgrade drops the old data and the standbys' volumes, so it
 * needs what a removal needs: a valid backup, and a clean stop that has archived all later WAL.
 *
 * @param flaws checks the stopped Cluster's backups, from live evidence
 */
public record LineageEnd(BackupFlaws flaws, TenantArchive archive, String backupName, DatabaseEnd end) {

    private Optional<BackupFacts> backup() {
        return flaws.inventory().backupsOf(flaws.cluster().name()).stream()
                .filter(backup -> backup.name().equals(backupName))
                .findFirst();
    }

    /** Why the lineage cannot be ended safely, as far as that is known before the database is stopped. */
    public static Optional<String> obstacle(ArchiveSpec archive) {
        if (archive.objectStore() == null) {
            return Optional.of("it has no backup.objectStore, so no backup would have its last commits");
        }

        // Its volumes stay in use, so they cannot be retained for the lineage that ends.
        return Optional.of(
                        "its snapshots may live inside volumes that will be replaced; if they do not, set backup.volumeSnapshot.independent")
                .filter(text -> archive.method() == BackupConfig.Method.VOLUME_SNAPSHOT
                        && !Optionals.isTrue(archive.independentSnapshots()));
    }

    /** The archive's inspection must have begun after the stop. */
    public Optional<String> objection() {
        BackupFacts backup = backup().orElse(null);
        if (backup == null || !flaws.isSound(backup)) {
            return Optional.of("the final Backup " + backupName + " is not valid: "
                    + (backup == null ? "it has gone" : flaws.flawOf(backup)));
        }
        Optional<String> obstacle = obstacle(archive.getSpec());
        if (obstacle.isPresent()) {
            return obstacle;
        }
        if (!flaws.cluster().archivesTo(archive.getSpec())
                || !Optionals.isTrue(flaws.cluster().archiving())) {
            return Optional.of(
                    "its last WAL was not archived (" + flaws.cluster().archivingMessage() + ")");
        }
        return Optional.ofNullable(BackupVerdict.unarchivedWalOf(end, archive))
                .or(() -> Optional.ofNullable(BackupVerdict.notIntactInStore(archive, backup))
                        .map(flaw -> "the final Backup " + backupName + " is not valid: " + flaw));
    }

    /** The actions that make the backup outlive its namespace and seal the archive. They clear nothing for deletion. */
    public List<Action> actions(@Nullable String keepBackupsFor) {
        BackupFacts backup = backup().orElseThrow();
        NamespaceInventory inventory = flaws.inventory();
        List<Action> securing = Sealing.retain(inventory.snapshotsOf(backup), List.of());
        Seal bare = Sealing.seal(Seal.Basis.FINAL, List.of(), flaws.now());
        Seal base = Sealing.keeping(bare, List.of(backup), inventory, List.of());
        Seal seal = Sealing.forErasure(Sealing.withEnd(base, end), keepBackupsFor, inventory, flaws.lineage())
                .withStoreInspected(LastInspection.of(archive).authoritative());
        if (!Sealing.matches(archive.seal(), seal)) {
            securing.add(new Action.WriteArchive(
                    archive, Archives.sealed(archive, seal, flaws.cluster().uid())));
        }
        return securing;
    }
}
