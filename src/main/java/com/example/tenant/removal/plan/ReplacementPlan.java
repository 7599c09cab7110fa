package com.example.tenant.removal.plan;

import static java.util.Objects.requireNonNull;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.RestoreFrom;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.backup.ObjectStores;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.drill.Drills;
import com.example.tenant.drill.Rehearsal;
import com.example.tenant.k8s.ObjectRef;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.restore.ArchiveChoice;
import com.example.tenant.restore.LocationChoice;
import com.example.tenant.restore.RestorableRange;
import com.example.tenant.restore.RestoreBootstrap;
import com.example.tenant.restore.RestoreSource;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a running Cluster must be removed for a restore. It then passes the gate like any other removal.
 *
 * @param rehearsal the drill that must pass first
 */
record ReplacementPlan(
        RemovalPlan.Replacement due, @Nullable Rehearsal rehearsal) {
    static final ReplacementPlan NONE = new ReplacementPlan(RemovalPlan.Replacement.NONE, null);

    /**
     * What a replacement depends on.
     *
     * @param archives all of the tenant's
     * @param archiveByName finds an archive of any tenant
     * @param secrets finds a Secret of the operator's namespace
     * @param drills finds the drills of an archive
     * @param ownSecrets finds a Secret of the environment's namespace
     * @param requireOwnSecrets throws if the settings name another tenant's Secret
     * @param overlayRefused whether the running Cluster could not be given a part of the overlay
     * @param restoreFailed whether the Cluster's own restore has failed
     */
    record Inputs(
            List<TenantArchive> archives,
            Supplier<@Nullable PostgresClass> postgresClass,
            Function<String, @Nullable TenantArchive> archiveByName,
            Function<String, @Nullable Secret> secrets,
            Function<String, List<RestoreDrill>> drills,
            Function<String, @Nullable Secret> ownSecrets,
            Consumer<DatabaseSettings> requireOwnSecrets,
            boolean overlayRefused,
            BooleanSupplier restoreFailed) {}

    /** Throws a {@link Problem} if the request is refused. */
    static ReplacementPlan of(
            EnvironmentSettings environment,
            RestoreFrom request,
            ClusterFacts cluster,
            DeletionRules rules,
            Inputs inputs) {
        EnvironmentId id = environment.id();
        List<TenantArchive> archives = inputs.archives();
        Optional<TenantArchive> own = Lineage.archiveOf(archives, cluster);
        if (!cluster.uid().equals(request.replaces())) {
            boolean retries = !rules.retain()
                    && own.filter(archive -> retriesFailedRestore(cluster, archive.getSpec(), request, inputs))
                            .isPresent();
            return retries ? new ReplacementPlan(RemovalPlan.Replacement.REWIND, null) : NONE;
        }
        if (rules.retain()) {
            throw refused(
                    "restoreFrom.replaces would remove a volume, which deletion.policy Retain forbids; set it to Delete");
        }
        if (isFolderOrImport(request) && cluster.everHadPrimary()) {
            throw refused(
                    "a folder or an import cannot be rehearsed, so it replaces no database that has run; restore it into another environment, and name that one here");
        }
        DatabaseSettings settings = successorSettings(environment, cluster, inputs);
        // The gate seals the archive that is being rewound. The request must still resolve to it afterwards.
        String source = own.filter(archive -> id.environment().equals(request.environment()))
                .map(archive -> archive.name())
                .orElseGet(() -> ArchiveChoice.requested(id, request, archives, inputs.archiveByName())
                        .archive());
        boolean rewind = own.filter(archive -> ArchiveSpecs.isSelfOrAncestor(archive, source, archives))
                .isPresent();
        if (rules.protect() && !rewind) {
            throw refused(
                    "restoreFrom.replaces would put other data in place of a protected database; take it out, or set deletion.protected to false");
        }
        if (source == null) {
            settings.requireNoNewSuperuser(null);
        } else {
            requireRestorable(
                    environment, settings, ArchiveChoice.readable(id.tenant(), source, inputs.archiveByName()));
            RestoreDrill drill = Rehearsal.find(inputs.drills().apply(source), cluster, request)
                    .orElse(null);
            if (!hasPassed(drill)) {
                String name = drill == null ? Rehearsal.nameFor(cluster, source, request) : drill.name();
                return new ReplacementPlan(
                        RemovalPlan.Replacement.NONE,
                        new Rehearsal(name, source, request.targetTime(), request.location()));
            }
            // The gate inspects the store before it stops anything, and again before the point of no return.
            String targetTime = request.targetTime();
            if (targetTime != null) {
                LocationChoice.requireAny(
                        ArchiveChoice.readable(id.tenant(), source, inputs.archiveByName()),
                        request.location(),
                        view -> RestorableRange.requireBaseBackupBefore(view, targetTime));
            }
        }
        return new ReplacementPlan(rewind ? RemovalPlan.Replacement.REWIND : RemovalPlan.Replacement.OTHER_DATA, null);
    }

    private static boolean isFolderOrImport(@Nullable RestoreFrom request) {
        return request != null && (request.folder() != null || request.importFrom() != null);
    }

    /** Throws if the new database could not be created, so that the old Cluster is not removed. */
    private static DatabaseSettings successorSettings(
            EnvironmentSettings environment, ClusterFacts cluster, Inputs inputs) {
        DatabaseSettings settings =
                DatabaseSettings.resolve(environment, inputs.postgresClass().get());
        if (!settings.overlay().refused().isEmpty() || inputs.overlayRefused()) {
            throw refused(
                    "the next database could not be made while a part of clusterOverlay is refused; fix that first");
        }
        try {
            inputs.requireOwnSecrets().accept(settings);
        } catch (Problem foreign) {
            throw refused("the next database could not be made: " + foreign.getMessage());
        }
        LoginSecrets.supplied(settings).forEach((role, source) -> {
            Secret secret = inputs.ownSecrets().apply(source.name());
            LoginSecrets.suppliedPassword(role, source, secret);
            if (ObjectRef.of(requireNonNull(secret)).owners().contains(cluster.uid())) {
                throw refused("the Secret " + source.name()
                        + " would go with the Cluster; name a copy of it in passwordSecret");
            }
        });
        QuotaUsage.requireFit(settings, environment.quota(), environment.limits());
        Stream.ofNullable(settings.requireBackup().store())
                .forEach(store -> ObjectStores.credentials(store, inputs.secrets(), name -> new ObjectMeta()));
        return settings;
    }

    private static void requireRestorable(
            EnvironmentSettings environment, DatabaseSettings settings, TenantArchive source) {
        ImmutableSettings restored = RestoreBootstrap.immutableSettings(settings, RestoreSource.of(source));
        settings.requireNoNewSuperuser(restored.first());
        try {
            DatabaseSettings sized = settings.withVolumes(restored.size(), restored.overlay());
            QuotaUsage.requireFit(sized, environment.quota(), environment.limits());
        } catch (Problem tooLarge) {
            throw refused("with volumes as large as the source's, " + tooLarge.getMessage());
        }
    }

    /**
     * A restore that never started a server has no data, so a changed request replaces it. If the restore completes a
     * replacement, it must have failed first: it was rehearsed and allowed, and the new request was neither.
     */
    private static boolean retriesFailedRestore(
            ClusterFacts cluster, ArchiveSpec archive, RestoreFrom request, Inputs inputs) {
        ArchiveSpec.Origin origin = archive.restoredFrom();
        boolean completesReplacement =
                origin != null && origin.request() != null && origin.request().replaces() != null;
        return origin != null
                && (origin.archive() != null || isFolderOrImport(origin.request()))
                && !cluster.everHadPrimary()
                && !request.equals(origin.request())
                && ArchiveChoice.wouldApply(request, EnvironmentId.of(archive), inputs.archives(), cluster.uid())
                && (!completesReplacement || inputs.restoreFailed().getAsBoolean());
    }

    private static boolean hasPassed(@Nullable RestoreDrill drill) {
        if (drill != null && Drills.phase(drill) == RestoreDrill.Phase.FAILED) {
            throw new Problem(
                    Reason.REHEARSAL_FAILED,
                    "the running database is untouched, because the drill "
                            + drill.name() + " failed: "
                            + drill.getStatus().message()
                            + "; change restoreFrom, or delete the RestoreDrill to try again");
        }
        return drill != null && Drills.phase(drill) == RestoreDrill.Phase.PASSED;
    }

    private static Problem refused(String message) {
        return new Problem(Reason.REPLACEMENT_REFUSED, message);
    }
}
