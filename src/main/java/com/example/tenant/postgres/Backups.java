package com.example.tenant.postgres;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.model.BackupSettings;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Json;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Names;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Site;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.BackupSpec;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.ScheduledBackupSpec;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.time.Instant;

/** Backups and their schedule. They always run on the primary, since only that proves the last WAL was archived. */
public final class Backups {
    private Backups() {}

    public static ScheduledBackup scheduled(DatabaseSettings settings, ArchiveSpec archive) {
        BackupSettings backup = requireNonNull(settings.backup());
        ScheduledBackupSpec spec = Json.as(spec(archive, online(settings, archive)), ScheduledBackupSpec.class);
        spec.setSchedule(backup.schedule().forCnpg());
        spec.setImmediate(true);
        spec.setSuspend(settings.hibernated());
        spec.setBackupOwnerReference(backup.ownerReference());
        var scheduled = new ScheduledBackup();
        scheduled.setMetadata(settings.site().metadata(settings.clusterName(), Component.DATABASE));
        scheduled.setSpec(spec);
        return scheduled;
    }

    /** One Backup, now. The word goes into its name, and the purpose lets the operator find it again. */
    public static Backup once(ArchiveSpec archive, ClusterFacts cluster, String word, String purpose, Instant now) {
        var backup = new Backup();
        backup.setMetadata(
                Site.of(archive).metadata(Names.backup(archive.clusterName(), word, now), Component.DATABASE));
        backup.getMetadata().getLabels().put(Cnpg.CLUSTER, archive.clusterName());
        backup.getMetadata().getAnnotations().put(Marks.PURPOSE, purpose);
        backup.setSpec(spec(archive, cluster.onlineSnapshots()));
        return backup;
    }

    static boolean online(DatabaseSettings settings, ArchiveSpec archive) {
        return archive.objectStore() != null
                && Optionals.isTrue(
                        requireNonNull(settings.backup()).snapshots().online());
    }

    private static BackupSpec spec(ArchiveSpec archive, boolean online) {
        var spec = new BackupSpec();
        spec.setCluster(new LocalObjectReference(archive.clusterName()));
        spec.setMethod(Cnpg.method(archive.method()));
        spec.setTarget(Cnpg.PRIMARY);
        if (archive.method() == BackupConfig.Method.PLUGIN) {
            spec.setPluginConfiguration(new LocalObjectReference(Cnpg.PLUGIN));
        } else {
            // Stated on each Backup, because its status does not tell reliably.
            spec.setOnline(online);
        }
        return spec;
    }
}
