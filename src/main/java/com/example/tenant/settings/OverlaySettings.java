package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.AccountTemplate;
import com.example.tenant.api.Placement;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One environment's clusterOverlay, and the settings that only a class has fields for.
 *
 * @param reasons why each refused field was refused, by its path
 */
public record OverlaySettings(
        ClusterOverlay accepted,
        Map<String, String> reasons,
        Placement placement,
        @Nullable AccountTemplate account) {

    public static final OverlaySettings NONE =
            new OverlaySettings(ClusterOverlay.NONE, Map.of(), new Placement(null, null, null), null);

    public static OverlaySettings resolve(EnvironmentId id, @Nullable JsonNode own, PostgresClass.Spec base) {
        ObjectNode asked = Json.merge(base.clusterOverlay(), own);
        Json.dropNulls(asked);
        Placement placement = requireNonNullElse(base.placement(), NONE.placement());
        Map<String, String> refused = new TreeMap<>(OverlayFields.refusedIn(asked));
        ClusterOverlay allowed = ClusterOverlay.of(asked);
        setByClass(base).forEach((path, field) -> {
            if (allowed.paths().contains(path)) {
                refused.put(path, "the class sets " + field);
            }
        });
        ClusterOverlay accepted = allowed.without(refused.keySet());
        // Poolers and drills use the instances' placement, and drills use their service account metadata.
        Placement merged = Json.as(Json.merge(accepted.tree().get("affinity"), placement), Placement.class);
        Object account = base.serviceAccountTemplate() != null
                ? base.serviceAccountTemplate()
                : accepted.tree().get("serviceAccountTemplate");
        return new OverlaySettings(
                accepted,
                refused,
                merged,
                account == null ? null : Json.read(id.fillPlaceholders(Json.write(account)), AccountTemplate.class));
    }

    /** One message for each refused field. */
    public List<String> refused() {
        return reasons.entrySet().stream()
                .map(field -> "clusterOverlay." + field.getKey() + " is refused: " + field.getValue())
                .toList();
    }

    /** The overlay paths that the class sets through fields of its own, each with the name of that field. */
    public static Map<String, String> setByClass(PostgresClass.Spec base) {
        Placement placement = requireNonNullElse(base.placement(), NONE.placement());
        Map<String, String> taken = new TreeMap<>();
        if (placement.nodeSelector() != null) {
            taken.put("affinity.nodeSelector", "placement.nodeSelector");
        }
        if (placement.tolerations() != null) {
            taken.put("affinity.tolerations", "placement.tolerations");
        }
        if (Optionals.isTrue(placement.spreadOverZones())) {
            taken.put("topologySpreadConstraints", "placement.spreadOverZones");
        }
        if (base.serviceAccountTemplate() != null) {
            taken.put("serviceAccountTemplate", "serviceAccountTemplate");
        }
        return taken;
    }
}
