package com.example.tenant.restore;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Seal;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.ImmutableSettingsBuilder;
import com.example.tenant.database.RestoreRequirements;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.Image;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.clusterspec.Bootstrap;
import io.cnpg.postgresql.v1.clusterspec.ExternalClusters;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.RecoveryTarget;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.recovery.VolumeSnapshots;
import io.cnpg.postgresql.v1.clusterspec.externalclusters.Plugin;
import io.fabric8.kubernetes.api.model.TypedLocalObjectReference;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Builds the parts of a new Cluster that depend on its restore source. */
public final class RestoreBootstrap {
    private RestoreBootstrap() {}

    /** Restores through the ObjectStore and snapshots that {@link SourceAccess} created. */
    public static BootstrapPlan of(
            String namespace, String cluster, RestoreSource source, ArchiveSpec.Held first, boolean copy) {
        return of(
                BootstrapPlan.recovery(cluster, first),
                source,
                Names.origin(cluster),
                snapshot -> RestoredSnapshots.name(namespace, cluster, snapshot),
                copy);
    }

    /** Restores in the original's namespace, through its existing ObjectStore and snapshots. */
    public static BootstrapPlan beside(Bootstrap bootstrap, RestoreSource source) {
        return of(bootstrap, source, source.spec().clusterName(), Seal.Snapshot::name, true);
    }

    private static BootstrapPlan of(
            Bootstrap bootstrap,
            RestoreSource source,
            String store,
            Function<Seal.Snapshot, String> snapshotNames,
            boolean copy) {
        Recovery recovery = bootstrap.getRecovery();
        ExternalClusters origin = null;
        if (source.spec().objectStore() != null) {
            var plugin = new Plugin();
            plugin.setName(Cnpg.PLUGIN);
            plugin.setParameters(Clusters.location(store, source.spec().serverName()));
            origin = new ExternalClusters();
            origin.setName(BootstrapPlan.ORIGIN);
            origin.setPlugin(plugin);
            recovery.setSource(BootstrapPlan.ORIGIN);
        }
        var target = new RecoveryTarget();
        target.setTargetTime(source.targetTime());
        ReplayEnd end = source.end();
        if (end != null) {
            target.setTargetLSN(end.position().lsn());
            target.setTargetTLI(
                    end.pinsTimeline() ? String.valueOf(end.position().timeline()) : null);
        }
        if (source.targetXid() != null) {
            target.setAdditionalProperty("targetXID", source.targetXid().toString());
            target.setAdditionalProperty("exclusive", true);
        }
        if (source.backupOnly()) {
            target.setAdditionalProperty("targetImmediate", true);
        }
        if (source.snapshots().isEmpty()) {
            target.setBackupID(source.backupId());
        } else {
            recovery.setVolumeSnapshots(snapshots(source, snapshotNames));
        }
        if (target.getTargetTime() != null
                || source.targetXid() != null
                || end != null
                || target.getBackupID() != null) {
            recovery.setRecoveryTarget(target);
        }
        Map<String, Integer> parameters = Optionals.orEmpty(source.spec().recoveryParameters());
        return new BootstrapPlan(bootstrap, origin, source.name(), copy, parameters, copy);
    }

    private static VolumeSnapshots snapshots(RestoreSource source, Function<Seal.Snapshot, String> names) {
        ObjectNode volumes = Json.object();
        for (Seal.Snapshot snapshot : source.snapshots()) {
            ObjectNode reference = Json.tree(
                    new TypedLocalObjectReference("snapshot.storage.k8s.io", "VolumeSnapshot", names.apply(snapshot)));
            String tablespace = snapshot.labels()
                    .getOrDefault(Cnpg.TABLESPACE, snapshot.annotations().get(Cnpg.TABLESPACE));
            if (tablespace != null) {
                volumes.withObjectProperty("tablespaceStorage").set(tablespace, reference);
            } else {
                volumes.set(RestoreSource.extraVolume(snapshot).orElse("storage"), reference);
            }
        }
        return Json.as(volumes, VolumeSnapshots.class);
    }

    /** The settings for a throwaway copy, all taken from the archive. */
    public static ImmutableSettings asArchived(RestoreSource source, ArchiveSpec.Held first) {
        ArchiveSpec archive = source.spec();
        return ImmutableSettingsBuilder.builder()
                .image(new Image(archive.imageName(), null))
                .size(source.volumeOfAtLeast(
                        requireNonNullElse(archive.storage().size(), Defaults.STORAGE)))
                .storageClass(archive.storage().storageClass())
                .overlay(source.needs())
                .inherited(ClusterOverlay.NONE)
                .first(first)
                .unapplied(List.of())
                .build();
    }

    /** The source's major version, first database, owner and volumes take precedence over the settings. */
    public static ImmutableSettings immutableSettings(DatabaseSettings settings, RestoreSource source) {
        var archived = new Image(source.spec().imageName(), null);
        return ImmutableSettings.forNew(
                settings,
                archived.unset() || settings.image().canReplace(archived) ? settings.image() : archived,
                source.volumeOfAtLeast(settings.size()),
                source.needs(),
                source.spec().databases().get(0));
    }

    /** For a Cluster that starts from the archive's retained volumes. It gets exactly those volumes and their owner. */
    public static ImmutableSettings forRetainedVolumes(DatabaseSettings settings, TenantArchive archive) {
        RestoreSource source = RestoreSource.of(archive);
        ImmutableSettings restored = immutableSettings(settings, source);
        ClusterOverlay needs = RestoreRequirements.ofSnapshots(source.needs());
        return ImmutableSettings.forNew(settings, restored.image(), restored.size(), needs, restored.first())
                .withVolumes(
                        requireNonNullElse(source.spec().storage().size(), restored.size()),
                        source.spec().storage().storageClass(),
                        source.needs().tree())
                .withQuickStart();
    }
}
