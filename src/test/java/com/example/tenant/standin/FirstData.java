package com.example.tenant.standin;

import com.example.tenant.rig.Programs;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.cnpg.postgresql.v1.clusterspec.bootstrap.Recovery;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Where a stand-in Cluster's data comes from, and where its WAL goes. */
final class FirstData {
    private final Life life;
    private final Recovery recovery;
    private final Storage.Location source;
    private final Storage.Location archive;
    private final Path snapshot;

    FirstData(Life life) {
        this.life = life;
        ClusterSpec spec = life.cluster.getSpec();
        recovery = spec.getBootstrap() == null ? null : spec.getBootstrap().getRecovery();
        source = recovery == null || recovery.getSource() == null
                ? null
                : location(
                        life,
                        spec.getExternalClusters().stream()
                                .filter(external -> external.getName().equals(recovery.getSource()))
                                .findFirst()
                                .orElseThrow()
                                .getPlugin()
                                .getParameters());
        archive = archiveOf(life);
        snapshot = recovery == null || recovery.getVolumeSnapshots() == null
                ? null
                : life.cnpg
                        .snapshotter()
                        .bytesOf(
                                life.namespace,
                                recovery.getVolumeSnapshots().getStorage().getName());
    }

    static Storage.Location archiveOf(Life life) {
        return Stream.ofNullable(life.cluster.getSpec().getPlugins())
                .flatMap(List::stream)
                .findFirst()
                .map(plugin -> location(life, plugin.getParameters()))
                .orElse(null);
    }

    boolean restores() {
        return recovery != null;
    }

    /** Null for a Cluster with no bucket behind it. */
    Postgres server() {
        Path folder = life.cnpg.storage.folder().resolve(life.uid);
        return archive != null
                ? new Postgres(folder, archive, life.volumes.bindAll()).following(life.isReplica() ? source : null)
                : source == null ? null : new Postgres(folder, null);
    }

    /** CNPG waits for ever for a Backup that is not there. */
    boolean namesAMissingBackup() {
        return recovery != null && recovery.getAdditionalProperties().containsKey("backup");
    }

    boolean sourceThrottles() {
        return source != null && source.bucket().throttles();
    }

    /** Throws an IllegalStateException with the words that CNPG would log. */
    void fill(Postgres postgres) {
        if (snapshot != null && !Files.exists(snapshot)) {
            throw new IllegalStateException("ERROR: the snapshot does not exist");
        }
        if (postgres != null && restores()) {

            postgres.restore(
                    snapshot,
                    source,
                    Json.tree(recovery.getRecoveryTarget()),
                    Json.tree(life.cluster.getSpec())
                            .at("/postgresql/parameters/max_connections")
                            .asInt());
        } else if (postgres != null) {
            postgres.initialize();
        }
    }

    /** Like the plugin, stalls while a store or its credentials are missing. Null for a store with no bucket behind it. */
    private static Storage.Location location(Life life, Map<String, String> parameters) {
        KubernetesClient client = life.cnpg.client;
        ObjectStore store = client.resources(ObjectStore.class)
                .inNamespace(life.namespace)
                .withName(parameters.get("barmanObjectName"))
                .require();
        Json.tree(store.getSpec().getConfiguration())
                .findValuesAsText("name")
                .forEach(secret -> client.secrets()
                        .inNamespace(life.namespace)
                        .withName(secret)
                        .require());
        return life.cnpg
                .storage
                .at(store.getSpec().getConfiguration().getEndpointURL())
                .map(bucket -> Storage.Location.of(bucket, store, parameters.get("serverName")))
                .orElseGet(() -> downloaded(life, store, parameters.get("serverName")));
    }

    /** A store with a session token is the workers' gateway, whose files only an S3 client can get. */
    private static Storage.Location downloaded(Life life, ObjectStore store, String serverName) {
        JsonNode configuration = Json.tree(store.getSpec().getConfiguration());
        if (!configuration.path("s3Credentials").has("sessionToken")) {
            return null;
        }
        UnaryOperator<String> key = field -> {
            JsonNode reference = configuration.path("s3Credentials").path(field);
            return new String(
                    Base64.getDecoder()
                            .decode(life.cnpg
                                    .client
                                    .secrets()
                                    .inNamespace(life.namespace)
                                    .withName(reference.path("name").asText())
                                    .require()
                                    .getData()
                                    .get(reference.path("key").asText())),
                    StandardCharsets.UTF_8);
        };
        Path folder = Storage.open(life.cnpg.storage.folder().resolve("download-" + life.uid));
        for (String part : List.of("base/", "wals/")) {
            Programs.run(
                            List.of(
                                    "rclone",
                                    "copy",
                                    "--config=",
                                    "--s3-provider=Other",
                                    "--s3-list-version=2",
                                    "--s3-env-auth",
                                    "--retries=1",
                                    "--low-level-retries=1",
                                    "--s3-endpoint="
                                            + configuration.path("endpointURL").asText(),
                                    configuration
                                                    .path("destinationPath")
                                                    .asText()
                                                    .replace("s3://", ":s3:") + "/" + serverName + "/" + part,
                                    folder.resolve(part).toString()),
                            Map.of(
                                    "AWS_ACCESS_KEY_ID",
                                    key.apply("accessKeyId"),
                                    "AWS_SECRET_ACCESS_KEY",
                                    key.apply("secretAccessKey"),
                                    "AWS_SESSION_TOKEN",
                                    key.apply("sessionToken")),
                            "")
                    .orThrow();
        }
        return new Storage.Location(
                new Storage.FolderBucket(null, folder, folder.resolve("offline")), folder, false, false, false);
    }
}
