package com.example.tenant.drill;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which drill runs next. */
public final class DrillQueue {
    private DrillQueue() {}

    /**
     * Whether this queued drill is next, with fewer than the limit running.
     *
     * @param namespace where a queued drill would run. A drill whose namespace is in use does not block the others
     */
    public static boolean mayStart(
            RestoreDrill drill, List<RestoreDrill> all, int limit, Function<RestoreDrill, String> namespace) {
        Set<String> taken = all.stream()
                .flatMap(other -> Stream.ofNullable(other.getStatus()))
                .flatMap(status -> Stream.ofNullable(status.namespace()))
                .collect(Collectors.toCollection(HashSet::new));
        if (skipsQueue(drill)) {
            return !taken.contains(namespace.apply(drill));
        }
        all.stream()
                .filter(other -> isFinal(other) && Drills.phase(other) == RestoreDrill.Phase.QUEUED)
                .map(namespace)
                .forEach(taken::add);
        long running = all.stream()
                .filter(other -> !skipsQueue(other))
                .map(Drills::phase)
                .filter(phase -> phase != RestoreDrill.Phase.QUEUED && !phase.ended())
                .count();
        return all.stream()
                .filter(other -> Drills.phase(other) == RestoreDrill.Phase.QUEUED
                        && !other.isMarkedForDeletion()
                        && !skipsQueue(other))
                .sorted(Comparator.<RestoreDrill, Instant>comparing(Times::created)
                        .thenComparing(other -> other.name()))
                .filter(other -> taken.add(namespace.apply(other)))
                .limit(Math.max(0, limit - running))
                .anyMatch(next -> next.name().equals(drill.name()));
    }

    /** Whether the drill must free its namespace for a final drill. */
    public static boolean mustFreeNamespace(
            RestoreDrill drill, List<RestoreDrill> all, Function<RestoreDrill, String> namespace) {
        RestoreDrill.Outcome status = drill.getStatus();
        return status != null
                && all.stream()
                        .filter(DrillQueue::isFinal)
                        .filter(other -> Drills.phase(other) == RestoreDrill.Phase.QUEUED)
                        .anyMatch(other -> namespace.apply(other).equals(status.namespace()));
    }

    private static boolean skipsQueue(RestoreDrill drill) {
        return Drills.isVerification(drill) || isFinal(drill);
    }

    private static boolean isFinal(RestoreDrill drill) {
        return Drills.hasPurpose(drill, Drills.FINAL);
    }
}
