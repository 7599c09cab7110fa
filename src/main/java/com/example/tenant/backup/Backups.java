package com.example.tenant.backup;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.BackupSpec;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.ScheduledBackupSpec;
import io.fabric8.kubernetes.api.model.LocalObjectReference;

/** Backups and their schedule. They run on the primary, since only that proves that the last WAL was archived. */
public final class Backups {
    private Backups() {}

    public static ScheduledBackup scheduled(DatabaseSettings settings, ArchiveSpec archive) {
        BackupSettings backup = settings.requireBackup();
        ScheduledBackupSpec spec = Json.as(
                spec(archive.clusterName(), archive.method(), online(settings, archive)), ScheduledBackupSpec.class);
        spec.setSchedule(backup.schedule().forCnpg());
        spec.setImmediate(true);
        spec.setSuspend(settings.hibernated());
        spec.setBackupOwnerReference(backup.ownerReference());
        var scheduled = new ScheduledBackup();
        scheduled.setMetadata(settings.id().metadata(settings.clusterName(), Component.DATABASE));
        scheduled.setSpec(spec);
        return scheduled;
    }

    public static boolean online(DatabaseSettings settings, ArchiveSpec archive) {
        return archive.objectStore() != null
                && Optionals.isTrue(settings.requireBackup().snapshots().online());
    }

    static BackupSpec spec(String cluster, BackupConfig.Method method, boolean online) {
        var spec = new BackupSpec();
        spec.setCluster(new LocalObjectReference(cluster));
        spec.setMethod(Cnpg.method(method));
        spec.setTarget(Cnpg.PRIMARY);
        if (method == BackupConfig.Method.PLUGIN) {
            spec.setPluginConfiguration(new LocalObjectReference(Cnpg.PLUGIN));
        } else {
            // Set on each Backup, because its status does not reliably say whether it was online.
            spec.setOnline(online);
        }
        return spec;
    }
}
