package com.example.tenant.removal.gate;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Holds;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.SnapshotFacts;
import com.example.tenant.util.DurationFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps failed and superseded Backup objects, and expired snapshots, from piling up. */
public final class BackupRetention {
    static final int FAILED_KEPT = 3;
    static final int COMPLETED_KEPT = 30;

    private BackupRetention() {}

    /** Never includes the newest good backup, a backup that a seal names, or a snapshot of a held archive. */
    public static List<Clearance> expired(
            NamespaceInventory inventory,
            ClusterFacts cluster,
            List<TenantArchive> archives,
            @Nullable String policy,
            Instant now) {
        List<BackupFacts> backups = inventory.backupsOf(cluster.name());
        Lineage current = Lineage.current(archives, cluster);
        List<BackupFacts> good = restorable(inventory, current, now);
        List<BackupFacts> expired = new ArrayList<>(
                allButLast(backups.stream().filter(BackupFacts::failed).toList(), FAILED_KEPT));
        // A plugin Backup is only a record: deleting it leaves its files to the store's own retention.
        expired.addAll(allButLast(
                backups.stream()
                        .filter(backup -> backup.completed() && backup.method().equals("plugin"))
                        .toList(),
                COMPLETED_KEPT));
        if (policy != null) {
            Instant windowStart = now.minus(DurationFormat.BARMAN.parse(policy).orElseThrow());
            // Earlier lineages' snapshots stay until the current one has a backup: it may be restoring from them.
            Stream<Lineage> earlier = archives.stream()
                    .filter(archive -> !good.isEmpty()
                            && archive.seal() != null
                            && archive.seal().backupName() != null)
                    .map(archive -> Lineage.of(archive, archives));
            Stream.concat(Stream.of(current), earlier)
                    .distinct()
                    .filter(lineage -> archives.stream()
                            .noneMatch(archive -> Holds.mayApply(archive)
                                    && archive.getSpec().serverName().equals(lineage.folder())))
                    .flatMap(lineage -> restorable(inventory, lineage, now).stream()
                            .filter(backup -> !backup.snapshots().isEmpty()
                                    && backup.endedAt().isBefore(windowStart))
                            // A restore to the window's start begins with the newest of these.
                            .skip(1))
                    .forEach(expired::add);
        }
        Set<String> named = archives.stream()
                .flatMap(archive -> Stream.ofNullable(archive.seal()))
                .flatMap(seal -> Stream.ofNullable(seal.backupName()))
                .collect(Collectors.toSet());
        return expired.stream()
                .filter(backup -> !named.contains(backup.name()) && good.indexOf(backup) != 0)
                .flatMap(backup -> Stream.concat(
                        inventory.snapshots().stream()
                                .filter(snapshot ->
                                        backup.name().equals(snapshot.labels().get(Cnpg.BACKUP_NAME)))
                                .map(SnapshotFacts::ref),
                        Stream.of(backup.ref())))
                .filter(object -> !object.deleting())
                .map(object -> new Clearance(object, Clearance.Rule.EXPIRED_BACKUP))
                .toList();
    }

    private static List<BackupFacts> restorable(NamespaceInventory inventory, Lineage lineage, Instant now) {
        return inventory.goodBackups(lineage, now).stream()
                .filter(backup -> backup.snapshots().isEmpty() || inventory.hasSnapshotsOf(backup))
                .toList();
    }

    private static List<BackupFacts> allButLast(List<BackupFacts> backups, int kept) {
        return backups.subList(0, Math.max(0, backups.size() - kept));
    }
}
