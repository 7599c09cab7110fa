package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Problem;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Site;
import com.example.tenant.model.Stores;
import com.example.tenant.restore.ArchiveChoice;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Follows a Cluster's restore, and lends it the source's credentials for no longer than it may and can use them. */
record RestoreWatch(Kube kube, Lookups lookups, StoreAccess stores) {
    /** No event announces a failed pod. */
    private static final Duration POLL = Duration.ofSeconds(5);

    void watch(Pass pass, DatabaseSettings settings, Cluster cluster) {
        String name = requireNonNull(Marks.annotation(cluster, Marks.RESTORED_FROM));
        String namespace = settings.site().namespace();
        pass.attempt(Aspect.DATABASE, namespace, () -> {
            TenantArchive source = readable(settings.site(), name);
            boolean started = ClusterFacts.of(cluster).everHadPrimary();
            boolean gaveUp = !started && kube.restoreJobs().gaveUp(cluster);
            if (gaveUp) {
                stores.takeBackCredentials(namespace);
            } else {
                stores.lend(new RestoreSource(source, null, null, List.of()), settings);
            }
            Optional<String> cause =
                    started ? Optional.empty() : kube.restoreJobs().failure(cluster, secretsOf(source));
            if (gaveUp || cause.isPresent()) {
                throw new Problem(
                        "RestoreFailed",
                        "restoring the archive " + name + " failed: " + cause.orElse("its Job gave up")
                                + "; change restoreFrom to try something else");
            }
            pass.recheckIn(POLL);
        });
    }

    private TenantArchive readable(Site reader, String name) {
        try {
            return ArchiveChoice.readable(reader.tenant(), name, lookups.archives(reader.tenant()));
        } catch (Problem refused) {
            stores.takeBackCredentials(reader.namespace());
            throw refused;
        }
    }

    private List<Secret> secretsOf(TenantArchive source) {
        return Stream.ofNullable(source.getSpec().objectStore())
                .flatMap(store -> Stores.secretKeys(store).keySet().stream())
                .flatMap(name -> Stream.ofNullable(kube.caches().sourceSecret(name)))
                .toList();
    }
}
