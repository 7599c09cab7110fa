package com.example.tenant.deletion;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.BackupFacts;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.SnapshotFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps failed and superseded Backup objects, and expired snapshots, from piling up. */
public final class Retention {
    static final int FAILED_KEPT = 3;
    static final int COMPLETED_KEPT = 30;

    private Retention() {}

    /** Never the newest good backup, nor one that an archive names. */
    public static List<Clearance> expired(
            Holdings holdings,
            ClusterFacts cluster,
            List<TenantArchive> archives,
            @Nullable String policy,
            Instant now) {
        List<BackupFacts> backups = holdings.backupsOf(cluster.ref().name());
        List<BackupFacts> good = restorable(holdings, cluster.ref().uid(), now);
        List<BackupFacts> expired = new ArrayList<>(
                allButLast(backups.stream().filter(BackupFacts::failed).toList(), FAILED_KEPT));
        // A plugin Backup is only a record: deleting it leaves its files to the store's own retention.
        expired.addAll(allButLast(
                backups.stream()
                        .filter(backup -> backup.completed() && backup.method().equals("plugin"))
                        .toList(),
                COMPLETED_KEPT));
        if (policy != null) {
            Instant windowStart = now.minus(window(policy));
            // An earlier life's are left alone until this one, which may be restoring from them, has a backup.
            Stream<String> earlierLives = archives.stream()
                    .map(TenantArchive::getSpec)
                    .filter(life -> !good.isEmpty()
                            && life.seal() != null
                            && life.seal().backupName() != null)
                    .flatMap(life -> Stream.ofNullable(life.clusterUID()));
            Stream.concat(Stream.of(cluster.ref().uid()), earlierLives)
                    .distinct()
                    .flatMap(life -> restorable(holdings, life, now).stream()
                            .filter(backup -> !backup.snapshots().isEmpty()
                                    && backup.endedAt().isBefore(windowStart))
                            // The newest one from before the window is what a restore to the window's start begins
                            // from.
                            .skip(1))
                    .forEach(expired::add);
        }
        Set<String> named = archives.stream()
                .flatMap(archive -> Stream.ofNullable(archive.getSpec().seal()))
                .flatMap(seal -> Stream.ofNullable(seal.backupName()))
                .collect(Collectors.toSet());
        return expired.stream()
                .filter(backup -> !named.contains(backup.ref().name()) && good.indexOf(backup) != 0)
                .flatMap(backup -> Stream.concat(
                        holdings.snapshots().stream()
                                .filter(snapshot -> backup.ref()
                                        .name()
                                        .equals(snapshot.labels().get(Cnpg.BACKUP_NAME)))
                                .map(SnapshotFacts::ref),
                        Stream.of(backup.ref())))
                .filter(object -> !object.deleting())
                .map(Clearance::of)
                .toList();
    }

    private static List<BackupFacts> restorable(Holdings holdings, String life, Instant now) {
        return holdings.goodBackups(life, now).stream()
                .filter(backup -> backup.snapshots().isEmpty() || holdings.hasSnapshotsOf(backup))
                .toList();
    }

    private static List<BackupFacts> allButLast(List<BackupFacts> backups, int kept) {
        return backups.subList(0, Math.max(0, backups.size() - kept));
    }

    private static Duration window(String policy) {
        long count = Long.parseLong(policy.substring(0, policy.length() - 1));
        return Duration.ofDays(count * (policy.endsWith("d") ? 1 : policy.endsWith("w") ? 7 : 31));
    }
}
