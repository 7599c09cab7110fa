package com.example.tenant.restore;

import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Inspections;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.FailedTry;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.FailedTryCleanup;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one way to restore a Cluster, for databases, drills and copies alike: {@link #source} says where its replay must end,
 * {@link RestoreBootstrap} makes that the Cluster's recovery target, and {@link #state} says whether it got there.
 */
@Shell
public record ClusterRestore(Kube kube, Inspections inspections) {
    /** The source, or what must be waited for, or neither for a database that is not restored. */
    public record Lookup(
            @Nullable RestoreSource source, @Nullable String awaited) {
        static Lookup awaiting(String what) {
            return new Lookup(null, what);
        }
    }

    /**
     * Has the archive inspected first. Throws a {@link Problem} for a restore that is sure to fail.
     *
     * @param occasion names this restore, so that it gets an inspection of its own
     * @param view shows the backups in the archive's namespace
     */
    public Lookup source(RestoreRequest request, String occasion, View view) {
        TenantArchive archive = request.archive();
        return inspections
                .awaited(archive, occasion)
                .map(Lookup::awaiting)
                .orElseGet(() -> new Lookup(
                        RestoreSources.resolve(
                                request,
                                Lineage.of(
                                        archive,
                                        kube.caches()
                                                .of(
                                                        TenantArchive.class,
                                                        archive.getSpec().tenant())),
                                InventoryReader.read(view, archive.getSpec().namespace()),
                                Instant.now()),
                        null));
    }

    /** {@code lent} are Secrets whose values must not show in a cause, besides the namespace's own. */
    public RestoreState state(Cluster cluster, List<Secret> lent) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        if (Json.tree(cluster.getSpec().getBootstrap())
                        .at("/recovery/recoveryTarget/targetTime")
                        .isTextual()
                && MetadataKeys.annotation(cluster, MetadataKeys.LAST_COMMIT) == null
                && MetadataKeys.annotation(cluster, MetadataKeys.ARCHIVE) == null) {
            new RestoreJobs(kube)
                    .lastCommit(cluster)
                    .ifPresent(time -> kube.writer().annotate(cluster, MetadataKeys.LAST_COMMIT, time.toString()));
        }
        if (facts.everHadPrimary() || facts.phase() == ClusterPhase.HEALTHY) {
            return RestoreState.afterReplay(facts, RestoreJobs.targetLsn(cluster));
        }
        var jobs = new RestoreJobs(kube);
        List<FailedTry> tries = jobs.failedTries(cluster, lent);
        if (!tries.isEmpty()) {
            jobs.currentTry(cluster).ifPresent(pod -> new FailedTryCleanup(kube).beside(cluster, pod));
        }
        return RestoreState.duringReplay(facts, tries, jobs.gaveUp(cluster));
    }
}
