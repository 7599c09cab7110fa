package com.example.tenant.database;

import com.example.tenant.api.Placement;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraintBuilder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Spreading pods over zones. */
final class Placements {
    private Placements() {}

    static List<TopologySpreadConstraint> spread(Placement placement, Map<String, String> pods) {
        if (!Optionals.isTrue(placement.spreadOverZones())) {
            return List.of();
        }
        return List.of(new TopologySpreadConstraintBuilder()
                .withMaxSkew(1)
                .withTopologyKey("topology.kubernetes.io/zone")
                .withWhenUnsatisfiable("DoNotSchedule")
                .withLabelSelector(new LabelSelector(List.of(), new TreeMap<>(pods)))
                .build());
    }
}
