package com.example.tenant.database;

import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.settings.MetadataKeys;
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

/** The parts of a Cluster's spec without which its backups do not start. An archive records them. */
public final class RestoreNeeds {
    private static final List<String> USER = List.of("postgresUID", "postgresGID");
    private static final int USUAL_USER = 26;

    /** A restore has them whatever the settings say. */
    private static final List<String> BINDING =
            List.of(ExtraVolumes.WAL, ExtraVolumes.TABLESPACES, "postgresUID", "postgresGID");

    private static final List<String> NEEDED = Stream.concat(
                    BINDING.stream(),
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

    private RestoreNeeds() {}

    /** Of a Cluster's spec, or of an archive's clusterOverlay. */
    public static ClusterOverlay of(@Nullable Object spec) {
        ClusterOverlay needs =
                ClusterOverlay.of(ExtraVolumes.plain(ClusterOverlay.NONE.takenFrom(Json.tree(spec), NEEDED))
                        .tree());
        // What a variable refers to is in the original's namespace.
        List<JsonNode> plain = needs.get("env")
                .valueStream()
                .filter(variable -> !variable.has("valueFrom"))
                .toList();
        return needs.with(
                        "env",
                        plain.isEmpty()
                                ? MissingNode.getInstance()
                                : Json.MAPPER.createArrayNode().addAll(plain))
                .without(USER.stream()
                        .filter(id -> needs.get(id).asInt() == USUAL_USER)
                        .toList());
    }

    /** For an archive's clusterOverlay. */
    public static @Nullable JsonNode recorded(@Nullable Object spec) {
        ClusterOverlay needs = of(spec);
        return needs.paths().isEmpty() ? null : needs.tree();
    }

    /** The files in a snapshot belong to the user that wrote them. */
    public static ClusterOverlay ofSnapshots(ClusterOverlay needs) {
        return ClusterOverlay.of(Json.merge(Map.of(USER.get(0), USUAL_USER, USER.get(1), USUAL_USER), needs.tree()));
    }

    /** What a restored database keeps of them. What the settings say themselves is theirs to change later. */
    public static ClusterOverlay inherited(ClusterOverlay needs, ClusterOverlay settings) {
        return needs.without(settings.paths().stream()
                .filter(path -> !BINDING.contains(path))
                .toList());
    }

    public static ClusterOverlay beneath(ClusterOverlay settings, ClusterOverlay inherited) {
        return ExtraVolumes.including(
                settings.takenFrom(
                        inherited.tree(),
                        inherited.paths().stream()
                                .filter(path ->
                                        USER.contains(path) || !settings.paths().contains(path))
                                .toList()),
                inherited);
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
