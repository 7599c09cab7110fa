package com.example.tenant.adoption;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.api.Variable;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreLocation;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Cluster that no archive describes, with the related objects in its namespace.
 *
 * @param claims the Cluster's own claims
 * @param neighbours the namespace's other Clusters
 */
public record RunningCluster(
        Cluster cluster,
        List<ObjectStore> stores,
        List<ScheduledBackup> schedules,
        List<PersistentVolumeClaim> claims,
        List<Cluster> neighbours) {

    static final String IN_TREE = "barmanObjectStore";

    /**
     * Where the Cluster archives its WAL.
     *
     * @param configuration as CNPG has it, with the names of Secrets in its namespace
     * @param store null for CNPG's in-tree archiver
     */
    record Archiver(
            ObjectNode configuration,
            String serverName,
            @Nullable String retentionPolicy,
            @Nullable ObjectStore store) {
        StoreConfig config() {
            return Json.as(configuration, StoreConfig.class);
        }

        StoreLocation folder() {
            return StoreLocation.of(config()).child(serverName);
        }

        JsonNode sidecar() {
            return Json.tree(store == null ? null : store.getSpec().getInstanceSidecarConfiguration());
        }
    }

    String name() {
        return cluster.getMetadata().getName();
    }

    ObjectNode spec() {
        return Json.tree(cluster.getSpec());
    }

    Optional<Archiver> archiver() {
        JsonNode backup = spec().path("backup");
        if (backup.path(IN_TREE) instanceof ObjectNode inTree) {
            String serverName = inTree.path("serverName").asText(name());
            String retention = backup.path("retentionPolicy").textValue();
            return Optional.of(new Archiver(inTree.without("serverName"), serverName, retention, null));
        }
        ClusterFacts facts = ClusterFacts.of(cluster);
        return stores.stream()
                .filter(store -> store.getMetadata().getName().equals(facts.store()))
                .findFirst()
                .map(store -> new Archiver(
                        Json.tree(store.getSpec().getConfiguration()),
                        requireNonNullElse(facts.serverName(), name()),
                        store.getSpec().getRetentionPolicy(),
                        store));
    }

    /** Whether the variable reads the same Secret key as the store does, and so has no effect on the backups. */
    boolean repeatsStoreKey(JsonNode variable) {
        JsonNode source = variable.at("/valueFrom/secretKeyRef");
        return variable.path("name").asText().matches(Variable.RESERVED)
                && archiver()
                        .map(archiver -> Stores.secretKeys(archiver.config())
                                .get(source.path("name").asText()))
                        .filter(keys -> keys.contains(source.path("key").asText()))
                        .isPresent();
    }

    /** The Cluster's active ScheduledBackups that the operator did not create. */
    List<ScheduledBackup> handMadeSchedules() {
        return schedules.stream()
                .filter(schedule ->
                        name().equals(schedule.getSpec().getCluster().getName())
                                && MetadataKeys.owner(schedule) == null
                                && !Optionals.isTrue(schedule.getSpec().getSuspend()))
                .toList();
    }

    /** The hand-made schedules that the Tenant's schedule replaces. */
    List<ScheduledBackup> supersededBy(BackupConfig.Method method) {
        return handMadeSchedules().stream()
                .filter(schedule -> method == BackupConfig.Method.VOLUME_SNAPSHOT || !takesSnapshots(schedule))
                .toList();
    }

    static boolean takesSnapshots(ScheduledBackup schedule) {
        return Cnpg.method(BackupConfig.Method.VOLUME_SNAPSHOT)
                .equals(schedule.getSpec().getMethod());
    }

    /** The storage classes of the PGDATA claims, with an empty string for a claim that has none. */
    Set<String> storageClasses() {
        return claims.stream()
                .filter(claim -> "PG_DATA".equals(MetadataKeys.label(claim, Cnpg.PVC_ROLE)))
                .map(claim -> requireNonNullElse(claim.getSpec().getStorageClassName(), ""))
                .collect(Collectors.toSet());
    }
}
