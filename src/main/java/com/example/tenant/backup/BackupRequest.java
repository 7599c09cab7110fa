package com.example.tenant.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.cnpg.BackupFacts;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import io.cnpg.postgresql.v1.Backup;
import java.time.Instant;
import java.util.List;

/**
 * The one way to ask for a Backup outside the schedule, and to find it again after a restart.
 *
 * @param nameHint goes into the Backup's name
 * @param purpose is stored on the Backup, and tells this request's Backups from all others
 */
public record BackupRequest(
        EnvironmentId id, ClusterFacts cluster, BackupConfig.Method method, String nameHint, String purpose) {
    public BackupRequest(ArchiveSpec archive, ClusterFacts cluster, String nameHint, String purpose) {
        this(EnvironmentId.of(archive), cluster, archive.method(), nameHint, purpose);
    }

    public Backup toBackup(Instant now) {
        var backup = new Backup();
        backup.setMetadata(id.metadata(Names.backup(cluster.name(), nameHint, now), Component.DATABASE));
        backup.getMetadata().getLabels().put(Cnpg.CLUSTER, cluster.name());
        backup.getMetadata().getAnnotations().put(MetadataKeys.PURPOSE, purpose);
        backup.setSpec(Backups.spec(cluster.name(), method, cluster.onlineSnapshots()));
        return backup;
    }

    public BackupProgress progress(NamespaceInventory inventory) {
        List<BackupFacts> all = inventory.backupsOf(cluster.name());
        return new BackupProgress(
                all.stream().filter(backup -> purpose.equals(backup.purpose())).toList(),
                all.stream().filter(BackupFacts::unfinished).findFirst());
    }
}
