package com.example.tenant.backup;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.Component;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentId;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.settings.Names;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.BackupSpec;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.ScheduledBackupSpec;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import java.time.Instant;

/** Backups and their schedule. They run on the primary, since only that proves that the last WAL was archived. */
public final class Backups {
    private Backups() {}

    public static ScheduledBackup scheduled(DatabaseSettings settings, ArchiveSpec archive) {
        BackupSettings backup = requireNonNull(settings.backup());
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

    /** An on-demand Backup. {@code word} becomes part of its name; {@code purpose} lets the operator find it again. */
    public static Backup once(ArchiveSpec archive, ClusterFacts cluster, String word, String purpose, Instant now) {
        return once(
                EnvironmentId.of(archive),
                spec(archive.clusterName(), archive.method(), cluster.onlineSnapshots()),
                word,
                purpose,
                now);
    }

    /** For a caller who can read the Cluster, but not its archive. */
    public static Backup once(EnvironmentId id, Cluster cluster, String word, Instant now) {
        boolean snapshots = cluster.getSpec().getBackup() != null
                && cluster.getSpec().getBackup().getVolumeSnapshot() != null;
        return once(
                id,
                spec(
                        cluster.getMetadata().getName(),
                        snapshots ? BackupConfig.Method.VOLUME_SNAPSHOT : BackupConfig.Method.PLUGIN,
                        ClusterFacts.of(cluster).onlineSnapshots()),
                word,
                word,
                now);
    }

    private static Backup once(EnvironmentId id, BackupSpec spec, String word, String purpose, Instant now) {
        String cluster = spec.getCluster().getName();
        var backup = new Backup();
        backup.setMetadata(id.metadata(Names.backup(cluster, word, now), Component.DATABASE));
        backup.getMetadata().getLabels().put(Cnpg.CLUSTER, cluster);
        backup.getMetadata().getAnnotations().put(MetadataKeys.PURPOSE, purpose);
        backup.setSpec(spec);
        return backup;
    }

    public static boolean online(DatabaseSettings settings, ArchiveSpec archive) {
        return archive.objectStore() != null
                && Optionals.isTrue(
                        requireNonNull(settings.backup()).snapshots().online());
    }

    private static BackupSpec spec(String cluster, BackupConfig.Method method, boolean online) {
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
