package com.example.tenant.restore;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.Inspections;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.FailedTry;
import com.example.tenant.cnpg.InventoryReader;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.cnpg.NamespaceInventory;
import com.example.tenant.cnpg.RestoreJobs;
import com.example.tenant.database.FailedTryCleanup;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.View;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Restores Clusters for databases, drills and copies. {@link #source} decides where WAL replay must end,
 * {@link RestoreBootstrap} makes that the recovery target, and {@link #state} reports whether it was reached.
 */
@Shell
public record ClusterRestore(Kube kube, Inspections inspections) {
    /** Has either the source or a message that says what is awaited. Both are null if there is nothing to restore. */
    public record Lookup(
            @Nullable RestoreSource source, @Nullable String awaited) {
        static Lookup awaiting(String what) {
            return new Lookup(null, what);
        }
    }

    /**
     * Waits for an inspection of the archive first. Throws a {@link Problem} if the restore is certain to fail.
     *
     * @param occasion identifies this restore, so that it gets its own inspection
     * @param view used to read the Backups in the archive's namespace
     */
    public Lookup source(RestoreRequest request, String occasion, View view) {
        TenantArchive archive = request.archive();
        Optional<String> awaited = inspections.reasonToWait(archive, occasion);
        if (awaited.isPresent()) {
            return Lookup.awaiting(awaited.get());
        }
        ArchiveSpec spec = archive.getSpec();
        Lineage lineage = Lineage.of(archive, kube.caches().of(TenantArchive.class, spec.tenant()));
        NamespaceInventory inventory = InventoryReader.read(view, spec.namespace());
        return new Lookup(RestoreSources.resolve(request, lineage, inventory, kube.now()), null);
    }

    /** The values of the Secrets in {@code lent}, and of the namespace's own, are redacted from failure messages. */
    public RestoreState state(Cluster cluster, List<Secret> lent) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        var jobs = new RestoreJobs(kube);
        if (Json.tree(cluster.getSpec().getBootstrap())
                        .at("/recovery/recoveryTarget/targetTime")
                        .isTextual()
                && MetadataKeys.annotation(cluster, MetadataKeys.LAST_COMMIT) == null
                && MetadataKeys.annotation(cluster, MetadataKeys.ARCHIVE) == null) {
            jobs.lastCommit(cluster)
                    .ifPresent(time -> kube.writer().annotate(cluster, MetadataKeys.LAST_COMMIT, time.toString()));
        }
        if (facts.everHadPrimary() || facts.phase() == ClusterPhase.HEALTHY) {
            return RestoreState.afterReplay(facts, RestoreJobs.targetLsn(cluster));
        }
        List<FailedTry> tries = jobs.failedTries(cluster, lent);
        if (!tries.isEmpty()) {
            jobs.currentTry(cluster).ifPresent(pod -> new FailedTryCleanup(kube).startCleanupJob(cluster, pod));
        }
        return RestoreState.duringReplay(facts, tries, jobs.gaveUp(cluster));
    }
}
