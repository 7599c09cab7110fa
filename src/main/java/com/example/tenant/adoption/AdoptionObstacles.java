package com.example.tenant.adoption;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Form;
import com.example.tenant.api.StoreConfig;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.SpecChange;
import com.example.tenant.k8s.MergePatch;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.BackupSettings;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.OverlayFields;
import com.example.tenant.settings.Stores;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reasons to refuse adoption: what the operator could not back up reliably, or could not leave unchanged. */
final class AdoptionObstacles {
    private AdoptionObstacles() {}

    static List<String> of(RunningCluster running, DatabaseSettings settings) {
        List<String> obstacles = new ArrayList<>(ofSpec(running));
        Cluster cluster = running.cluster();
        ClusterFacts facts = ClusterFacts.of(cluster);
        if (facts.ref().deleting() || !facts.everHadPrimary()) {
            obstacles.add(facts.ref().deleting() ? "it is being deleted" : "it has not had a primary yet");
        }
        if ("enabled".equals(MetadataKeys.annotation(cluster, Cnpg.SKIP_WAL_ARCHIVING))) {
            obstacles.add("its annotation " + Cnpg.SKIP_WAL_ARCHIVING + " keeps its WAL from being archived");
        }
        Initdb first = BootstrapPlan.firstDatabase(cluster.getSpec());
        if (first.getDatabase() == null || first.getOwner() == null) {
            obstacles.add("its bootstrap names no database and owner; write those of its main database there");
        } else if (!settings.databasesAndOwners()
                .contains(new ArchiveSpec.Held(first.getDatabase(), first.getOwner()))) {
            obstacles.add("postgres.databases lacks its database " + first.getDatabase() + " with the owner "
                    + first.getOwner());
        }
        boolean classUnstated =
                ExtraVolumes.classOf(running.spec().path("storage")) == null && settings.storageClass() != null;
        if (classUnstated && !running.storageClasses().equals(Set.of(requireNonNull(settings.storageClass())))) {
            obstacles.add("its volumes are not of the storage class " + settings.storageClass());
        }
        obstacles.addAll(nameConflicts(running));
        return obstacles;
    }

    private static List<String> ofSpec(RunningCluster running) {
        ObjectNode spec = running.spec();
        if (spec.get("env") instanceof ArrayNode variables) {
            variables.removeIf(running::repeatsStoreKey);
        }
        Map<String, String> fields = new TreeMap<>(OverlayFields.refusedIn(
                ClusterOverlay.NONE.withFieldsFrom(spec, OverlayFields.ALLOWED).tree()));
        // These matter only when a volume or a database is made.
        fields.keySet().removeAll(List.of(ExtraVolumes.WAL, ExtraVolumes.TABLESPACES, "externalClusters"));
        JsonNode replica = spec.path("replica");
        Map.of(
                        "replica",
                        replica.has("enabled")
                                ? replica.path("enabled").asBoolean()
                                : replica.has("primary")
                                        && !replica.path("primary")
                                                .asText()
                                                .equals(replica.path("self").asText(running.name())),
                        "serviceAccountName",
                        !spec.path("serviceAccountName").asText(running.name()).equals(running.name()),
                        "postgresql.enableAlterSystem",
                        spec.at("/postgresql/enableAlterSystem").asBoolean(),
                        "nodeMaintenanceWindow",
                        spec.at("/nodeMaintenanceWindow/inProgress").asBoolean()
                                && !spec.at("/nodeMaintenanceWindow/reusePVC").asBoolean(true),
                        "backup.volumeSnapshot.onlineConfiguration.waitForArchive",
                        !spec.at("/backup/volumeSnapshot/onlineConfiguration/waitForArchive")
                                .asBoolean(true),
                        "plugins",
                        spec.path("plugins")
                                .valueStream()
                                .anyMatch(plugin -> !Cnpg.PLUGIN.equals(
                                                plugin.path("name").asText())
                                        && (plugin.has("parameters")
                                                || plugin.path("isWALArchiver").asBoolean())))
                .forEach((path, inUse) -> {
                    if (inUse) {
                        fields.put(path, requireNonNull(OverlayFields.REFUSED.get(path)));
                    }
                });
        return fields.entrySet().stream()
                .map(field -> "its spec." + field.getKey() + " must be removed first: " + field.getValue())
                .toList();
    }

    /** The operator's ObjectStore and ScheduledBackup need the Cluster's name. */
    private static List<String> nameConflicts(RunningCluster running) {
        String name = running.name();
        boolean storeIsTaken = !name.equals(ClusterFacts.of(running.cluster()).store())
                || running.neighbours().stream()
                        .map(other -> Json.tree(other.getSpec()).findValuesAsText(Cnpg.STORE_PARAMETER))
                        .anyMatch(stores -> stores.contains(name));
        Stream<ScheduledBackup> ofOthers = running.schedules().stream()
                .filter(schedule -> !name.equals(schedule.getSpec().getCluster().getName()));
        return Stream.<HasMetadata>concat(running.stores().stream().filter(store -> storeIsTaken), ofOthers)
                .filter(other -> other.getMetadata().getName().equals(name) && MetadataKeys.owner(other) == null)
                .map(other -> "the " + other.getKind() + " " + name
                        + " is used for something else, and the operator needs that name")
                .toList();
    }

    /** The obstacles to continuing the Cluster's backups in their existing folder. */
    static List<String> ofFolder(RunningCluster.Archiver archiver, BackupSettings backup) {
        List<String> obstacles = new ArrayList<>();
        StoreConfig config = archiver.config();
        SpecChange.in(MergePatch.between(config, archiver.configuration()), Json.tree(config)).stream()
                .filter(change -> !change.to().isNull())
                .forEach(change -> obstacles.add("its store has " + change.path() + ", which no archive can record"));
        if (!Form.FOLDER.matches(archiver.serverName())) {
            obstacles.add("its serverName is not a plain folder name");
        }
        String retention = backup.ownRetentionPolicy();
        if (retention != null && !retention.equals(archiver.retentionPolicy())) {
            obstacles.add("the Tenant's backup.retentionPolicy " + retention
                    + " could expire its earlier backups, which are kept for "
                    + requireNonNullElse(archiver.retentionPolicy(), "ever") + "; set both to the same value first");
        }
        if (Stores.wouldExposeOperatorToken(config, backup.store())) {
            obstacles.add("its store is keyless, so the class's store must be keyless too, at the same endpoint");
        }
        return obstacles;
    }
}
