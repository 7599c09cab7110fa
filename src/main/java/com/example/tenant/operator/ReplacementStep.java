package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Amounts;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.Site;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.postgres.ObjectStores;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.Drills;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a running Cluster must make way for a restore. It then goes like any other: through the gate. */
record ReplacementStep(Kube kube, Lookups lookups, WalFlush flush) {

    boolean due(Pass pass, EnvironmentSettings environment, boolean retained) {
        Site site = environment.site();
        RestoreFrom request = environment.postgres().restoreFrom();
        Cluster cluster =
                request == null ? null : kube.caches().get(Cluster.class, site.namespace(), environment.clusterName());
        if (request == null || cluster == null || !environment.hasDatabase() || environment.ephemeral()) {
            return false;
        }
        String uid = cluster.getMetadata().getUid();
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, site.tenant());
        if (!uid.equals(request.replaces())) {
            return !retained && retriesFailedRestore(cluster, request, archives);
        }
        if (retained) {
            throw new Problem(
                    "ReplacementRefused",
                    "restoreFrom.replaces would remove a volume, which deletion.policy Retain forbids; set it to Delete");
        }
        // The Cluster must not go if its successor could not be made.
        DatabaseSettings settings = DatabaseSettings.resolve(environment, lookups.postgresClass(environment));
        Footprint.requireFit(settings, environment.quota(), environment.limits());
        Stream.ofNullable(requireNonNull(settings.backup()).store())
                .forEach(store ->
                        ObjectStores.credentials(store, lookups.secrets(site.tenant()), name -> new ObjectMeta()));
        // The gate seals the life that is being rewound, which must not make the request lose its source.
        ArchiveSpec.Origin origin = Archives.find(archives, ClusterFacts.of(cluster))
                .filter(own -> site.environment().equals(request.environment()))
                .map(own -> new ArchiveSpec.Origin(own.getMetadata().getName(), request.targetTime(), request))
                .orElseGet(() -> ArchiveChoice.requested(site, request, archives, lookups.archives(site.tenant())));
        if (origin.archive() != null) {
            // The rehearsal gets a volume of the source's size, so it would not show that a smaller one fills up.
            Quantity needed = ArchiveChoice.readable(site.tenant(), origin.archive(), lookups.archives(site.tenant()))
                    .getSpec()
                    .storage()
                    .size();
            if (needed != null && Amounts.exceeds(needed, settings.size())) {
                throw new Problem(
                        "ReplacementRefused",
                        "the source has volumes of " + needed + "; raise postgres.storage.size to that first");
            }
        }
        return origin.archive() == null
                || rehearsed(
                        pass,
                        site,
                        "rehearsal-" + Names.hash(uid) + Names.hash(request),
                        origin.archive(),
                        origin.targetTime());
    }

    /** A restore that never produced a server holds nothing, so a changed request takes its place. */
    private boolean retriesFailedRestore(Cluster cluster, RestoreFrom request, List<TenantArchive> archives) {
        ClusterFacts facts = ClusterFacts.of(cluster);
        ArchiveSpec.Origin origin = Archives.find(archives, facts)
                .map(archive -> archive.getSpec().restoredFrom())
                .orElse(null);
        return origin != null
                && origin.archive() != null
                && !facts.everHadPrimary()
                && !request.equals(origin.request())
                && ArchiveChoice.counts(
                        request,
                        Site.of(Archives.find(archives, facts).orElseThrow().getSpec()),
                        archives,
                        facts.ref().uid());
    }

    private boolean rehearsed(Pass pass, Site site, String name, String archive, @Nullable String targetTime) {
        RestoreDrill drill = kube.caches().get(RestoreDrill.class, null, name);
        if (drill == null
                && flush.done(
                        pass,
                        ArchiveChoice.readable(site.tenant(), archive, lookups.archives(site.tenant())),
                        targetTime,
                        name)) {
            kube.writer()
                    .create(Drills.of(
                            name, site.tenant(), Drills.URGENT, Drills.spec(archive, null, targetTime, null)));
        }
        RestoreDrill.Phase phase = drill == null ? RestoreDrill.Phase.QUEUED : Drills.phase(drill);
        if (drill != null && phase == RestoreDrill.Phase.FAILED) {
            throw new Problem(
                    "RehearsalFailed",
                    "the running database is untouched, because the drill " + name + " failed: "
                            + drill.getStatus().message() + "; change restoreFrom, or delete the drill to try again");
        }
        boolean passed = phase == RestoreDrill.Phase.PASSED;
        pass.report.add(Finding.pending(
                        Aspect.DATABASE,
                        passed ? "Replacing" : "Rehearsing",
                        passed
                                ? "the database is being replaced"
                                : "the restore is being rehearsed in the drill " + name)
                .in(site.namespace()));
        return passed;
    }
}
