package com.example.tenant.drill;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.util.Hashes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The drill that must pass before a running database is replaced by a restore. */
public record Rehearsal(
        String name, String archive, @Nullable String targetTime) {
    public static String nameFor(ClusterFacts replaced, String archive, @Nullable String targetTime) {
        return prefix(replaced) + Hashes.of(archive, targetTime);
    }

    /** Finds the rehearsal among the source archive's drills, by the Cluster that it is for and by what it restores. */
    public static Optional<RestoreDrill> find(
            List<RestoreDrill> drills, ClusterFacts replaced, @Nullable String targetTime) {
        return drills.stream()
                .filter(drill -> drill.name().startsWith(prefix(replaced))
                        && Objects.equals(drill.getSpec().targetTime(), targetTime))
                .findFirst();
    }

    private static String prefix(ClusterFacts replaced) {
        return "rehearsal-" + Hashes.of(replaced.uid());
    }
}
