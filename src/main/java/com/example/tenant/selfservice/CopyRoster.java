package com.example.tenant.selfservice;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.MetadataKeys;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which of a namespace's DatabaseCopies may run, and what is left over of the others.
 *
 * @param copies those that have started come first and keep their slots; the others follow in order of creation
 * @param started the UIDs of the copies that have a Cluster
 */
record CopyRoster(List<CopyObjects> copies, Set<String> started) {
    static CopyRoster of(List<DatabaseCopy> requests, Collection<Cluster> clusters) {
        Set<String> started = clusters.stream()
                .map(cluster -> requireNonNull(MetadataKeys.label(cluster, MetadataKeys.COPY_UID)))
                .collect(Collectors.toSet());
        return new CopyRoster(
                requests.stream()
                        .filter(copy -> !copy.isMarkedForDeletion())
                        .sorted(Comparator.comparing((DatabaseCopy copy) -> !started.contains(copy.uid()))
                                .thenComparing(copy -> copy.getMetadata().getCreationTimestamp()))
                        .map(CopyObjects::new)
                        .toList(),
                started);
    }

    /** Copies use no owner references and no finalizer, so no edit of a DatabaseCopy can keep its Cluster alive. */
    Predicate<HasMetadata> leftovers(Predicate<CopyObjects> mayRun) {
        Set<String> kept = running(mayRun).map(CopyObjects::uid).collect(Collectors.toSet());
        return object ->
                Component.COPY.has(object) && !kept.contains(MetadataKeys.label(object, MetadataKeys.COPY_UID));
    }

    /** The copy that gives way when the original lacks quota: the newest that has a Cluster. */
    Optional<CopyObjects> firstToEvict(Predicate<CopyObjects> mayRun) {
        return running(mayRun).filter(copy -> started.contains(copy.uid())).reduce((older, newer) -> newer);
    }

    /** A copy that has started keeps its slot, even if the limit has been lowered since. */
    boolean hasSlot(CopyObjects copy, int taken, int limit) {
        return limit > 0 && (started.contains(copy.uid()) || taken < limit);
    }

    private Stream<CopyObjects> running(Predicate<CopyObjects> mayRun) {
        return copies.stream()
                .filter(copy -> mayRun.test(copy)
                        && CopyState.finalState(copy.request()).isEmpty());
    }
}
