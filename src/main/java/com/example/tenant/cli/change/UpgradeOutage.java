package com.example.tenant.cli.change;

import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import java.time.Duration;
import java.util.Optional;

/** Estimates how long a major upgrade keeps clients out, with and without approve.writesBeforeBackup. */
final class UpgradeOutage {
    /** pg_upgrade links the files, so this grows with the number of tables, and not with their size. */
    private static final Duration UPGRADE = Duration.ofMinutes(1);

    private UpgradeOutage() {}

    /** Words to follow "clients are out". */
    static String of(LiveView cluster, Cluster running) {
        ClusterFacts facts = ClusterFacts.of(running);
        Optional<Duration> backup =
                InventoryReader.readIfInstalled(cluster, facts.namespace()).backupsOf(facts.name()).stream()
                        .filter(BackupFacts::completed)
                        .max(BackupFacts.OLDEST_FIRST)
                        .map(last -> Duration.between(last.createdAt(), last.endedAt()));
        return "for "
                + backup.map(time -> "about " + Times.text(UPGRADE.plus(time)) + ", since the last backup took "
                                + Times.text(time))
                        .orElse("about " + Times.text(UPGRADE) + " and the time of one backup")
                + ", or for about " + Times.text(UPGRADE) + " with approve.writesBeforeBackup";
    }
}
