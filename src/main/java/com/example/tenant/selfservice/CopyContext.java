package com.example.tenant.selfservice;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterObjects;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.removal.plan.Operations;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.settings.SelfServiceSettings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import com.example.tenant.util.Times;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A namespace's original database, and the settings that apply to copies of it.
 *
 * @param settings null where no Tenant has a database in the namespace
 */
@Shell
record CopyContext(
        Kube kube,
        String namespace,
        @Nullable Tenant tenant,
        @Nullable DatabaseSettings settings) {
    /** Throws a {@link Problem} if the settings cannot be resolved. */
    static CopyContext of(Kube kube, String namespace) {
        Tenant tenant = kube.caches()
                .find(Namespace.class, namespace)
                .map(MetadataKeys::owner)
                .map(owner -> kube.caches().get(Tenant.class, owner))
                .map(found -> Unreadable.require(found, false))
                .orElse(null);
        EnvironmentSettings environment = Stream.ofNullable(tenant)
                .flatMap(found -> EnvironmentSettings.of(found).stream())
                .filter(candidate -> candidate.namespace().equals(namespace) && candidate.hasDatabase())
                .findFirst()
                .orElse(null);
        if (environment == null) {
            return new CopyContext(kube, namespace, tenant, null);
        }
        PostgresClass postgresClass = kube.caches().get(PostgresClass.class, environment.className());
        return new CopyContext(kube, namespace, tenant, DatabaseSettings.resolve(environment, postgresClass));
    }

    int maxCopies() {
        return settings == null ? 0 : settings.copiesAllowed();
    }

    Duration maxAge() {
        return requireNonNullElse(settings == null ? null : settings.selfService(), SelfServiceSettings.NOTHING)
                .maxAge();
    }

    CopyState noSlotState() {
        if (maxCopies() > 0) {
            return new CopyState(
                    Reason.TOO_MANY_COPIES,
                    "this namespace may have " + maxCopies()
                            + " at a time; this copy starts when another is deleted or expires");
        }
        return new CopyState(
                Reason.NOT_ALLOWED,
                settings == null
                        ? "no Tenant asks for a database in this namespace, or it is being removed"
                        : settings.backup() == null
                                ? "an ephemeral database has no backups to make a copy from"
                                : "copies are disabled in this namespace; the platform team can set postgres.selfService.copies");
    }

    @Nullable
    Cluster original() {
        return settings == null ? null : kube.caches().get(Cluster.class, namespace, settings.clusterName());
    }

    /** Empty while the original is missing, being removed or switched, or copies have no NetworkPolicy. */
    Optional<CopySource> source(@Nullable String targetTime) {
        Cluster original = original();
        if (original == null
                || DatabaseOperations.lockClusterIn(
                        kube.caches(), requireNonNull(tenant).name(), namespace)
                || Operations.isCommitted(requireNonNull(tenant), namespace)
                || kube.caches().get(NetworkPolicy.class, namespace, Names.COPY_POLICY) == null) {
            return Optional.empty();
        }
        ClusterFacts facts = ClusterFacts.of(original);
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, tenant.name());
        return Lineage.archiveOf(archives, facts)
                .filter(archive -> facts.gate().shutOut() == null
                        && archive.seal() == null
                        && archive.getSpec().mayHaveData())
                .map(current -> {
                    List<TenantArchive> readable = TenantDatabases.readable(current, archives);
                    Instant time = requireNonNullElse(Times.instant(targetTime), Instant.MAX);
                    TenantArchive archive = readable.stream()
                            .reduce((older, newer) ->
                                    Lineage.of(newer, archives).from().isAfter(time) ? older : newer)
                            .orElseThrow();
                    return new CopySource(
                            requireNonNull(settings),
                            facts,
                            archive,
                            readable,
                            Lineage.of(archive, archives),
                            InventoryReader.read(kube.caches(), namespace));
                });
    }

    /** Reads live objects, since the caches lack quota usage, running pods and claim sizes. */
    CopyQuota quota() {
        DatabaseSettings asked = requireNonNull(settings);
        // After autoGrow, the volume is larger than the settings say.
        Quantity size = Optional.ofNullable(original())
                .map(cluster -> cluster.getSpec().getStorage().getSize())
                .map(Quantity::new)
                .orElse(asked.size());
        return new CopyQuota(
                kube.live().in(ResourceQuota.class, namespace),
                kube.live().labelled(Pod.class, namespace, Cnpg.CLUSTER),
                new ClusterObjects(kube.live(), namespace, asked.clusterName()).list(PersistentVolumeClaim.class),
                asked.withVolumes(size, asked.overlay().accepted()));
    }
}
