package com.example.tenant.operation;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LockedRoles;
import com.example.tenant.database.Overlays;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.clusterspec.Postgresql;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds the Cluster as it is to be once it has the prepared volumes. */
@Shell
record SwitchedCluster(Kube kube, OperationInputs inputs, DatabaseOperation operation) {
    /** {@code source} is null for an empty database. */
    Cluster desired(ImmutableSettings after, @Nullable TenantArchive source, TenantArchive next) {
        Cluster base = Json.copy(inputs.running());
        Map<String, String> annotations = base.getMetadata().getAnnotations();
        DatabaseSettings settings = inputs.settings();
        if (source != null && operation.type().restores()) {
            annotations.put(MetadataKeys.RESTORED_FROM, source.name());
        }
        if (source != null && !LockedRoles.isOwn(source.getSpec(), settings)) {
            annotations.put(MetadataKeys.COPY, "true");
            annotations.put(
                    MetadataKeys.LOCKED_ROLES,
                    Json.write(LockedRoles.of(
                            source.getSpec(), settings, name -> kube.caches().get(PostgresClass.class, name))));
            Postgresql postgresql = base.getSpec().getPostgresql();
            postgresql.setParameters(new TreeMap<>(Optionals.orEmpty(postgresql.getParameters())));
            postgresql.getParameters().putAll(Clusters.NO_SCHEDULED_JOBS);
        } else if (source == null || !cameFromElsewhere(source)) {
            annotations.keySet().removeAll(List.of(MetadataKeys.COPY, MetadataKeys.LOCKED_ROLES));
        }
        Cluster desired = Clusters.desiredForExisting(
                base,
                whileFinishing(settings, next.getSpec()),
                after,
                next,
                inputs.context().environments(),
                !kube.caches().serves(DatabaseRole.class));
        // The folder has the prepared copy's WAL already.
        desired.getMetadata().getAnnotations().put(Cnpg.SKIP_EMPTY_ARCHIVE_CHECK, "enabled");
        return Overlays.mergeInto(desired, after.overlay());
    }

    /** Whether its data began as a copy of another database, whose subscriptions and logins must stay off. */
    private boolean cameFromElsewhere(TenantArchive archive) {
        ArchiveSpec.Origin origin = archive.getSpec().restoredFrom();
        if (origin == null || origin.archive() == null) {
            return origin != null
                    && origin.request() != null
                    && origin.request().folder() != null;
        }
        return kube.caches()
                .find(TenantArchive.class, origin.archive())
                .filter(earlier -> LockedRoles.isOwn(earlier.getSpec(), inputs.settings())
                        && Lineage.OLDEST_FIRST.compare(earlier, archive) < 0)
                .map(this::cameFromElsewhere)
                .orElse(true);
    }

    /** CloudNativePG clones a standby from the Cluster's newest snapshot, so there is none until that is of the new data. */
    static DatabaseSettings whileFinishing(DatabaseSettings settings, ArchiveSpec next) {
        return next.method() == BackupConfig.Method.VOLUME_SNAPSHOT && next.objectStore() != null
                ? settings.withInstances(1)
                : settings;
    }
}
