package com.example.tenant.deletion;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.Holdings;
import com.example.tenant.model.InstanceFacts;
import com.example.tenant.model.Ref;
import com.example.tenant.model.StoreFacts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the API server holds about a removal.
 *
 * @param places by namespace
 * @param archivesRead false if the archives are among what could not be read
 * @param unknown what could not be read; anything here blocks
 */
public record Evidence(
        Map<String, Place> places,
        List<TenantArchive> archives,
        boolean archivesRead,
        List<RestoreDrill> drills,
        List<String> unknown) {

    /**
     * One namespace.
     *
     * @param namespace null once it has gone
     * @param stores the ObjectStores, by name
     * @param addresses the IPs and host names under which the namespace serves
     * @param belongings what the operator made for the database, apart from its Cluster and Backups
     * @param remains what Kubernetes says is left in a terminating namespace
     */
    public record Place(
            @Nullable Ref namespace,
            Holdings holdings,
            List<InstanceFacts> instances,
            Map<String, StoreFacts> stores,
            Set<String> addresses,
            List<Ref> belongings,
            String remains) {
        public static final Place GONE = new Place(null, Holdings.NONE, List.of(), Map.of(), Set.of(), List.of(), "");
    }

    public Place at(Removal.Target target) {
        return requireNonNull(places.get(target.site().namespace()));
    }

    public List<ClusterFacts> clustersOf(Removal.Target target) {
        return at(target).holdings().clusters().stream()
                .filter(cluster -> target.takes(cluster.ref().name()))
                .toList();
    }

    public List<TenantArchive> archivesOf(Removal.Target target) {
        return archives.stream()
                .filter(archive ->
                        archive.getSpec().namespace().equals(target.site().namespace()))
                .toList();
    }
}
