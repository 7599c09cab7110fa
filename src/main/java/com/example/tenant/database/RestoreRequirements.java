package com.example.tenant.database;

import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.Cluster;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of a Cluster's spec that a restore of its backups needs in order to start. An archive records them. */
public final class RestoreRequirements {
    private static final List<String> USER = List.of("postgresUID", "postgresGID");
    private static final int DEFAULT_POSTGRES_ID = 26;

    /** A restore inherits these fields even if the settings have them too. */
    private static final List<String> ALWAYS_INHERITED =
            List.of(ExtraVolumes.WAL, ExtraVolumes.TABLESPACES, "postgresUID", "postgresGID");

    private static final List<String> NEEDED = Stream.concat(
                    ALWAYS_INHERITED.stream(),
                    Stream.of(
                            "postgresql.shared_preload_libraries",
                            "postgresql.extensions",
                            "imagePullPolicy",
                            "imagePullSecrets",
                            "env",
                            "podSecurityContext",
                            "securityContext",
                            "seccompProfile"))
            .toList();

    private RestoreRequirements() {}

    /** {@code spec} is a Cluster's spec or an archive's clusterOverlay. */
    public static ClusterOverlay of(@Nullable Object spec) {
        ClusterOverlay needs = ClusterOverlay.of(
                ExtraVolumes.sizeAndClassOnly(ClusterOverlay.NONE.withFieldsFrom(Json.tree(spec), NEEDED))
                        .tree());
        // Variables with valueFrom are dropped, because they refer to objects in the original's namespace.
        List<JsonNode> plain = needs.get("env")
                .valueStream()
                .filter(variable -> !variable.has("valueFrom"))
                .toList();
        JsonNode env = plain.isEmpty()
                ? MissingNode.getInstance()
                : Json.MAPPER.createArrayNode().addAll(plain);
        List<String> defaultIds = USER.stream()
                .filter(id -> needs.get(id).asInt() == DEFAULT_POSTGRES_ID)
                .toList();
        return needs.with("env", env).without(defaultIds);
    }

    /** The value to store in an archive's clusterOverlay. */
    public static @Nullable JsonNode recorded(@Nullable Object spec) {
        ClusterOverlay needs = of(spec);
        return needs.paths().isEmpty() ? null : needs.tree();
    }

    /** Always sets the UID and GID, because the files in a snapshot belong to the user that wrote them. */
    public static ClusterOverlay ofSnapshots(ClusterOverlay needs) {
        return ClusterOverlay.of(
                Json.merge(Map.of(USER.get(0), DEFAULT_POSTGRES_ID, USER.get(1), DEFAULT_POSTGRES_ID), needs.tree()));
    }

    /** The fields that a restored database inherits. Others that the settings have stay theirs to change later. */
    public static ClusterOverlay inherited(ClusterOverlay needs, ClusterOverlay settings) {
        return needs.without(settings.paths().stream()
                .filter(path -> !ALWAYS_INHERITED.contains(path))
                .toList());
    }

    public static ClusterOverlay withInherited(ClusterOverlay settings, ClusterOverlay inherited) {
        List<String> taken = inherited.paths().stream()
                .filter(path -> USER.contains(path) || !settings.paths().contains(path))
                .toList();
        return ExtraVolumes.including(settings.withFieldsFrom(inherited.tree(), taken), inherited);
    }

    static ClusterOverlay inheritedBy(Cluster running) {
        String json = MetadataKeys.annotation(running, MetadataKeys.RESTORED_OVERLAY);
        try {
            return json == null ? ClusterOverlay.NONE : ClusterOverlay.of(Json.read(json, ObjectNode.class));
        } catch (UncheckedIOException garbled) {
            return of(running.getSpec());
        }
    }
}
