package com.example.tenant.settings;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The fields of a class whose change restarts databases. Each Cluster records the revision last applied to it. */
public final class ClassRevision {
    private static final List<String> RESTARTING_FIELDS =
            List.of("imageName", "imageCatalogRef", "resources", "sidecarResources", "placement");

    private ClassRevision() {}

    public static ObjectNode of(PostgresClass.Spec spec) {
        ObjectNode all = Json.tree(spec);
        ObjectNode revision = Json.object();
        RESTARTING_FIELDS.stream().filter(all::has).forEach(field -> revision.set(field, all.get(field)));
        Optionals.orEmpty(spec.parameters()).forEach((name, value) -> {
            if (RestartingFields.isParameter(name)) {
                revision.withObjectProperty("parameters").put(name, value);
            }
        });
        if (spec.clusterOverlay() != null) {
            ClusterOverlay overlay = ClusterOverlay.of(spec.clusterOverlay());
            revision.set(
                    "clusterOverlay", overlay.only(restartingPaths(overlay)).tree());
        }
        if (all.path("backup").has("sidecarEnv")) {
            revision.putObject("backup").set("sidecarEnv", all.at("/backup/sidecarEnv"));
        }
        return revision.removeIf(part -> part.isObject() && part.isEmpty());
    }

    /** The digest is the same after a round trip through JSON. */
    public static String digest(JsonNode revision) {
        return Hashes.ofJson(revision);
    }

    /** The current class, with the fields that restart databases taken from an earlier revision. */
    public static PostgresClass classAtRevision(PostgresClass current, JsonNode revision) {
        ObjectNode spec = Json.tree(current.getSpec()).without(RESTARTING_FIELDS);
        spec.withObjectProperty("parameters")
                .properties()
                .removeIf(parameter -> RestartingFields.isParameter(parameter.getKey()));
        ClusterOverlay overlay = ClusterOverlay.of(spec.get("clusterOverlay"));
        spec.set("clusterOverlay", overlay.without(restartingPaths(overlay)).tree());
        if (spec.get("backup") instanceof ObjectNode backup) {
            backup.remove("sidecarEnv");
        }
        var earlier = new PostgresClass();
        earlier.setMetadata(current.getMetadata());
        earlier.setSpec(Json.as(Json.merge(spec, revision), PostgresClass.Spec.class));
        return earlier;
    }

    private static List<String> restartingPaths(ClusterOverlay overlay) {
        return overlay.paths().stream().filter(RestartingFields::isField).toList();
    }
}
