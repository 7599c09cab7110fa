package com.example.tenant.drill;

import com.example.tenant.api.Location;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.util.Hashes;
import com.example.tenant.util.Json;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The drill that must pass before a running database is replaced by a restore. */
public record Rehearsal(
        String name, String archive, @Nullable String targetTime, Location.@Nullable Choice location) {
    public static String nameFor(ClusterFacts replaced, String archive, RestoreFrom request) {
        return prefix(replaced)
                + Hashes.of(archive, request.targetTime())
                + (request.location() == null
                        ? ""
                        : "-" + Json.word(request.location()).toLowerCase(Locale.ROOT));
    }

    /** Finds the rehearsal among the source archive's drills, by the Cluster that it is for and by what it restores. */
    public static Optional<RestoreDrill> find(List<RestoreDrill> drills, ClusterFacts replaced, RestoreFrom request) {
        return drills.stream()
                .filter(drill -> drill.name().startsWith(prefix(replaced))
                        && Objects.equals(drill.getSpec().targetTime(), request.targetTime())
                        && drill.getSpec().location() == request.location())
                .findFirst();
    }

    private static String prefix(ClusterFacts replaced) {
        return "rehearsal-" + Hashes.of(replaced.uid());
    }
}
