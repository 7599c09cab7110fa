package com.example.tenant.backup;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.k8s.Caches;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds pending replacements with a targetTime, since retention must not delete the backups that they need. */
@Shell
public final class PendingReplacements {
    private final Caches caches;

    /** The namespaces whose last plan refused the request. Any other counts as pending, as all do after a restart. */
    private final Set<String> refused = ConcurrentHashMap.newKeySet();

    public PendingReplacements(Caches caches) {
        this.caches = caches;
    }

    public void setRefused(String namespace, boolean value) {
        if (value) {
            refused.add(namespace);
        } else {
            refused.remove(namespace);
        }
    }

    /** Whether one restores from this archive. Another tenant's is included once its rehearsal shows it has access. */
    public boolean anyRestoresFrom(TenantArchive archive) {
        return Stream.concat(
                        Stream.of(archive.tenant()),
                        caches.of(RestoreDrill.class, archive.name()).stream()
                                .flatMap(drill -> Stream.ofNullable(MetadataKeys.label(drill, MetadataKeys.TENANT))))
                .distinct()
                .flatMap(name -> caches.find(Tenant.class, name).stream())
                .anyMatch(tenant -> EnvironmentSettings.of(tenant).stream()
                        .anyMatch(environment -> asksFor(environment, archive) && isPending(environment)));
    }

    private static boolean asksFor(EnvironmentSettings environment, TenantArchive archive) {
        RestoreFrom request = environment.postgres().restoreFrom();
        ArchiveSpec spec = archive.getSpec();
        return environment.hasDatabase()
                && request != null
                && request.replaces() != null
                && request.targetTime() != null
                && (archive.name().equals(request.archive())
                        || (spec.tenant().equals(environment.id().tenant())
                                && spec.environment().equals(request.environment())));
    }

    private boolean isPending(EnvironmentSettings environment) {
        String namespace = environment.namespace();
        Cluster cluster = caches.get(Cluster.class, namespace, environment.clusterName());
        if (cluster == null || !ClusterFacts.of(cluster).everHadPrimary()) {
            return true;
        }
        RestoreFrom request = requireNonNull(environment.postgres().restoreFrom());
        return cluster.getMetadata().getUid().equals(request.replaces()) && !refused.contains(namespace);
    }
}
