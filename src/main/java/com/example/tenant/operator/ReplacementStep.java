package com.example.tenant.operator;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.deletion.RemovalPlan;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Archives;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.ClusterFacts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.DeletionRules;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Names;
import com.example.tenant.model.Problem;
import com.example.tenant.model.RestoreSource;
import com.example.tenant.model.Site;
import com.example.tenant.postgres.Footprint;
import com.example.tenant.postgres.ObjectStores;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.Drills;
import com.example.tenant.restore.Lives;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a running Cluster must make way for a restore. It then goes like any other: through the gate. */
record ReplacementStep(Kube kube, Lookups lookups, WalFlush flush) {

    RemovalPlan.Replacement due(Pass pass, EnvironmentSettings environment, DeletionRules rules) {
        Site site = environment.site();
        RestoreFrom request = environment.postgres().restoreFrom();
        Cluster cluster =
                request == null ? null : kube.caches().get(Cluster.class, site.namespace(), environment.clusterName());
        if (request == null || cluster == null || !environment.hasDatabase() || environment.ephemeral()) {
            return RemovalPlan.Replacement.NONE;
        }
        String uid = cluster.getMetadata().getUid();
        List<TenantArchive> archives = kube.caches().of(TenantArchive.class, site.tenant());
        if (!uid.equals(request.replaces())) {
            return !rules.retain() && retriesFailedRestore(cluster, request, archives)
                    ? RemovalPlan.Replacement.REWIND
                    : RemovalPlan.Replacement.NONE;
        }
        if (rules.retain()) {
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
        ClusterFacts facts = ClusterFacts.of(cluster);
        boolean rewind = Archives.find(archives, facts)
                .filter(own -> Lives.isPastOf(own, origin.archive(), archives))
                .isPresent();
        if (rules.protect() && !rewind) {
            throw new Problem(
                    "ReplacementRefused",
                    "restoreFrom.replaces would put other data in place of a protected database; take it out, or set deletion.protected to false");
        }
        if (origin.archive() != null) {
            var source = new RestoreSource(
                    ArchiveChoice.readable(site.tenant(), origin.archive(), lookups.archives(site.tenant())),
                    null,
                    null,
                    List.of());
            try {
                Footprint.requireFit(
                        settings.withSize(source.volumeOfAtLeast(settings.size())),
                        environment.quota(),
                        environment.limits());
            } catch (Problem tooLarge) {
                throw new Problem(
                        "ReplacementRefused", "with volumes as large as the source's, " + tooLarge.getMessage());
            }
            if (!rehearsed(
                    pass,
                    site,
                    "rehearsal-" + Names.hash(uid) + Names.hash(request),
                    origin.archive(),
                    origin.targetTime())) {
                return RemovalPlan.Replacement.NONE;
            }
        }
        pass.report.add(Finding.pending(Aspect.DATABASE, "Replacing", "the database is being replaced")
                .in(site.namespace()));
        return rewind ? RemovalPlan.Replacement.REWIND : RemovalPlan.Replacement.OTHER_DATA;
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
        Optional<String> awaited = drill != null
                ? Optional.empty()
                : flush.awaited(
                        pass,
                        ArchiveChoice.readable(site.tenant(), archive, lookups.archives(site.tenant())),
                        targetTime,
                        name);
        if (drill == null && awaited.isEmpty()) {
            kube.writer()
                    .create(Drills.of(
                            name, site.tenant(), Drills.URGENT, Drills.spec(archive, null, targetTime, null)));
        }
        RestoreDrill.Phase phase = drill == null ? RestoreDrill.Phase.QUEUED : Drills.phase(drill);
        if (drill != null && phase == RestoreDrill.Phase.FAILED) {
            throw new Problem(
                    "RehearsalFailed",
                    "the running database is untouched, because the drill " + name + " failed: "
                            + drill.getStatus().message()
                            + "; change restoreFrom, or delete the RestoreDrill to try again");
        }
        if (phase != RestoreDrill.Phase.PASSED) {
            pass.report.add(Finding.pending(
                            Aspect.DATABASE,
                            "Rehearsing",
                            awaited.orElse("the restore is being rehearsed in the drill " + name))
                    .in(site.namespace()));
        }
        return phase == RestoreDrill.Phase.PASSED;
    }
}
