package com.example.tenant.removal.gate;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Archives;
import com.example.tenant.archive.Inspected;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.DatabaseEnd;
import com.example.tenant.util.Optionals;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Ends a lineage whose Cluster continues in a new one. An upgrade drops the old data and the standbys' volumes, so it
 * needs what a removal needs: a valid backup, and a clean stop that has archived all later WAL.
 *
 * @param judge checks the stopped Cluster's backups, from live evidence
 */
public record LineageEnd(BackupFlaws judge, TenantArchive archive, String backupName, DatabaseEnd end) {

    private Optional<BackupFacts> backup() {
        return judge.inventory().backupsOf(judge.cluster().ref().name()).stream()
                .filter(backup -> backup.ref().name().equals(backupName))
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
        if (backup == null || !judge.isSound(backup)) {
            return Optional.of("the final Backup " + backupName + " is not valid: "
                    + (backup == null ? "it has gone" : judge.flawOf(backup)));
        }
        Optional<String> obstacle = obstacle(archive.getSpec());
        if (obstacle.isPresent()) {
            return obstacle;
        }
        if (!judge.cluster().archivesTo(archive.getSpec())
                || !Optionals.isTrue(judge.cluster().archiving())) {
            return Optional.of(
                    "its last WAL was not archived (" + judge.cluster().archivingMessage() + ")");
        }
        return Optional.ofNullable(BackupVerdict.shortOf(end, archive))
                .or(() -> Optional.ofNullable(BackupVerdict.notWhole(archive, backup))
                        .map(flaw -> "the final Backup " + backupName + " is not valid: " + flaw));
    }

    /** The actions that make the backup outlive its namespace and seal the archive. They clear nothing for deletion. */
    public List<Action> actions(@Nullable String keepBackupsFor) {
        BackupFacts backup = backup().orElseThrow();
        List<Action> securing = Sealing.retain(judge.inventory().snapshotsOf(backup), List.of());
        Seal seal = Sealing.forErasure(
                        Sealing.ended(
                                Sealing.seal(
                                        Seal.Basis.FINAL,
                                        List.of(backup),
                                        judge.inventory(),
                                        List.of(),
                                        List.of(),
                                        null,
                                        judge.now()),
                                end),
                        keepBackupsFor,
                        judge.inventory(),
                        judge.lineage())
                .withStoreInspected(Inspected.of(archive).binds());
        if (!Sealing.says(archive.getSpec().seal(), seal)) {
            securing.add(new Action.WriteArchive(
                    archive,
                    Archives.sealed(archive, seal, judge.cluster().ref().uid())));
        }
        return securing;
    }
}
