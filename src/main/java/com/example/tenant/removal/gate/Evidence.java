package com.example.tenant.removal.gate;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.InstanceFacts;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.StoreFacts;
import com.example.tenant.k8s.ObjectRef;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The state that the gate decides on, as read from the API server.
 *
 * @param namespaces by namespace
 * @param archivesRead false if the archives are among what could not be read
 * @param readFailures what could not be read; anything here blocks
 */
public record Evidence(
        Map<String, NamespaceEvidence> namespaces,
        List<TenantArchive> archives,
        boolean archivesRead,
        List<RestoreDrill> drills,
        List<String> readFailures) {
    /** The kinds that the operator makes for a database, besides its Cluster. */
    public static final List<Class<? extends HasMetadata>> DATABASE_KINDS = List.of(
            ScheduledBackup.class,
            Subscription.class,
            Publication.class,
            Database.class,
            DatabaseRole.class,
            Pooler.class,
            PodDisruptionBudget.class,
            ObjectStore.class,
            Secret.class);

    /**
     * One namespace.
     *
     * @param namespace null once it no longer exists
     * @param stores the ObjectStores, by name
     * @param addresses the IPs and host names of its Services and Ingresses; read only if a store could be among them
     * @param databaseObjects what the operator made for the database, except its Cluster and Backups; read only if
     *     these are deleted next or may own a backup
     * @param remains what Kubernetes says is left in a terminating namespace
     */
    public record NamespaceEvidence(
            @Nullable ObjectRef namespace,
            NamespaceInventory inventory,
            List<InstanceFacts> instances,
            Map<String, StoreFacts> stores,
            Set<String> addresses,
            List<ObjectRef> databaseObjects,
            String remains) {
        public static final NamespaceEvidence GONE =
                new NamespaceEvidence(null, NamespaceInventory.NONE, List.of(), Map.of(), Set.of(), List.of(), "");

        public NamespaceEvidence withAddresses(Set<String> served) {
            return new NamespaceEvidence(namespace, inventory, instances, stores, served, databaseObjects, remains);
        }
    }

    public NamespaceEvidence at(Removal.Target target) {
        return requireNonNull(namespaces.get(target.namespace()));
    }

    NamespaceEvidence atOrGone(String namespace) {
        return namespaces.getOrDefault(namespace, NamespaceEvidence.GONE);
    }

    public List<ClusterFacts> clustersOf(Removal.Target target) {
        return at(target).inventory().clusters().stream()
                .filter(cluster -> target.removesCluster(cluster.name()))
                .toList();
    }

    public List<TenantArchive> archivesOf(Removal.Target target) {
        return archives.stream()
                .filter(archive -> archive.getSpec().namespace().equals(target.namespace()))
                .toList();
    }
}
