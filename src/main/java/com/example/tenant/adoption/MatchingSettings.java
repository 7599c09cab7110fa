package com.example.tenant.adoption;

import com.example.tenant.api.Adopt;
import com.example.tenant.api.BackupConfig;
import com.example.tenant.api.FixedParameters;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Sizing;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.OverlaySettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Initdb;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Derives the Tenant's postgres settings that leave a hand-made Cluster unchanged.
 *
 * @param defaults the spec that CNPG gives a Cluster that sets only its image
 * @param inherited the settings that the class and the Tenant already supply
 */
public record MatchingSettings(
        RunningCluster running, JsonNode defaults, PostgresClass.Spec ofClass, JsonNode inherited) {

    public ObjectNode postgres() {
        ObjectNode spec = running.spec();
        ObjectNode postgres = adoptOnly(running.cluster());
        postgres.setAll(spec.deepCopy().retain("imageName", "imageCatalogRef", "instances"));
        postgres.putPOJO("storage", storage(spec.path("storage")));
        postgres.set("resources", Json.tree(Json.as(Json.tree(spec.get("resources")), Sizing.Resources.class)));
        postgres.set("parameters", parameters(spec));
        postgres.putArray("databases").add(firstDatabase());
        Stream.of("roles", "publications", "subscriptions")
                .filter(inherited::has)
                .forEach(postgres::putArray);
        if (inherited.has("pooler")) {
            postgres.putObject("pooler").put("instances", 0);
        }
        if (ClusterFacts.of(running.cluster()).hibernated()) {
            postgres.put("hibernated", true);
        }
        postgres.set("backup", backup(spec));
        postgres.set("clusterOverlay", overlay(spec).tree());
        postgres.removeIf(value -> value.isObject() && value.isEmpty());
        return Json.read(Json.write(postgres), ObjectNode.class);
    }

    public static ObjectNode adoptOnly(Cluster cluster) {
        var adopt =
                new Adopt(cluster.getMetadata().getName(), cluster.getMetadata().getUid());
        return Json.object().set("adopt", Json.tree(adopt));
    }

    private Sizing.Storage storage(JsonNode storage) {
        String storageClass = ExtraVolumes.classOf(storage);
        if (storageClass == null && inherited.path("storage").has("storageClass")) {
            storageClass = running.storageClasses().stream()
                    .filter(name -> !name.isEmpty())
                    .findFirst()
                    .orElse(null);
        }
        return new Sizing.Storage(ExtraVolumes.sizeOf(storage).orElse(null), storageClass, null);
    }

    private ObjectNode parameters(JsonNode spec) {
        ObjectNode parameters = Json.object();
        spec.at("/postgresql/parameters").forEachEntry((name, value) -> {
            boolean chosen = !value.equals(defaults.at("/postgresql/parameters").path(name));
            if ((chosen || inherited.path("parameters").has(name)) && !FixedParameters.NAMES.contains(name)) {
                parameters.set(name, value);
            }
        });
        return parameters;
    }

    /** Names no Secret that CNPG generated: that is deleted with the Cluster, so a restore must not wait for it. */
    private ObjectNode firstDatabase() {
        Initdb first = BootstrapPlan.firstDatabase(running.cluster().getSpec());
        ObjectNode database = Json.object().put("name", first.getDatabase()).put("owner", first.getOwner());
        if (first.getSecret() != null) {
            database.putObject("passwordSecret").put("name", first.getSecret().getName());
        }
        return database;
    }

    private ObjectNode backup(JsonNode spec) {
        ObjectNode backup = Json.object();
        running.handMadeSchedules().stream().findFirst().ifPresent(schedule -> {
            backup.put("schedule", schedule.getSpec().getSchedule());
            boolean snapshots = RunningCluster.takesSnapshots(schedule);
            backup.putPOJO("method", snapshots ? BackupConfig.Method.VOLUME_SNAPSHOT : BackupConfig.Method.PLUGIN);
            if (snapshots && spec.at("/backup/volumeSnapshot") instanceof ObjectNode config) {
                backup.putPOJO("volumeSnapshot", Json.as(config, BackupConfig.Snapshots.class));
            }
        });
        running.archiver().ifPresent(archiver -> {
            if (archiver.retentionPolicy() != null) {
                backup.put("retentionPolicy", archiver.retentionPolicy());
            }
            archiver.sidecar()
                    .path("env")
                    .valueStream()
                    .filter(variable -> variable.has("value"))
                    .forEach(backup.withArrayProperty("sidecarEnv")::add);
            backup.removeIf(value -> value.isArray() && value.isEmpty());
        });
        return backup;
    }

    private ClusterOverlay overlay(JsonNode spec) {
        ClusterOverlay present = ClusterOverlay.of(spec);
        ClusterOverlay usual = ClusterOverlay.of(defaults);
        Set<String> asked = ClusterOverlay.of(inherited.get("clusterOverlay")).paths();
        Set<String> sources = Set.copyOf(Stream.of("source", "externalCluster")
                .flatMap(field -> spec.path("bootstrap").findValuesAsText(field).stream())
                .filter(name -> !name.equals(spec.at("/replica/source").asText()))
                .toList());
        List<JsonNode> externals = present.get("externalClusters")
                .valueStream()
                .filter(external -> !sources.contains(external.path("name").asText()))
                .toList();
        return present.only(present.paths().stream()
                        .filter(path ->
                                asked.contains(path) || !present.get(path).equals(usual.get(path)))
                        // The postInit SQL has already run, and may contain passwords.
                        .filter(path -> !path.startsWith("bootstrap.initdb.postInit"))
                        // An overlay may not name a store's key, so the whole env list stays on the Cluster unchanged.
                        .filter(path -> !path.equals("env")
                                || present.get(path).valueStream().noneMatch(running::repeatsStoreKey))
                        .toList())
                .without(OverlaySettings.setByClass(ofClass).keySet())
                .with(
                        "externalClusters",
                        externals.isEmpty()
                                ? MissingNode.getInstance()
                                : Json.MAPPER.createArrayNode().addAll(externals));
    }
}
