package com.example.tenant.reconcile;

import com.example.tenant.adoption.AdoptionStep;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.FixedParameters;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.backup.SecretOwners;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.cnpg.Lineage;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.Names;
import com.example.tenant.restore.ClusterCreation;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds one environment's database, and creates, adopts or updates it. */
public record DatabaseSteps(
        Kube kube, ClusterCreation creation, AdoptionStep adoption, DatabaseUpkeep upkeep, SecretOwners owners) {

    /**
     * Applies the settings.
     *
     * @param leaving whether the gate is removing this database, and so controls its hibernation and client access
     * @param isolated whether the namespace has its quota and network policies; no database is created without them
     */
    void apply(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings asked,
            boolean leaving,
            boolean isolated) {
        String namespace = asked.namespace();
        // CNPG would reject the whole Cluster for one fixed parameter, which would block every other change.
        Map<String, String> parameters = new TreeMap<>(asked.parameters());
        FixedParameters.refusedIn(parameters).forEach(name -> {
            parameters.remove(name);
            context.failure(ConditionType.DATABASE, namespace, Reason.ENTRY_REFUSED, FixedParameters.advice(name));
        });
        for (String refusal : asked.overlay().refused()) {
            context.failure(ConditionType.DATABASE, namespace, Reason.OVERLAY_REFUSED, refusal);
        }
        DatabaseSettings settings = asked.withParameters(parameters);
        owners.requireOwn(settings);
        ResourceQuota quota = kube.caches().get(ResourceQuota.class, namespace, Names.QUOTA);
        QuotaUsage.requireFit(settings, environment.quota(), environment.limits());
        QuotaUsage.requireFit(
                settings, quota == null ? Map.of() : quota.getSpec().getHard(), List.of());
        Cluster cluster = find(environment, settings);
        boolean created = cluster == null;
        if (cluster == null && !isolated) {
            context.pending(
                    ConditionType.DATABASE,
                    namespace,
                    Reason.NAMESPACE_OPEN,
                    "the database waits until the namespace has its quota, limits and network policies");
        } else if (cluster == null && !leaving && settings.overlay().refused().isEmpty()) {
            // No Cluster is created from a partly refused overlay: the refused field may be impossible to add later.
            adoption.requireAdoptionApplied(settings);
            cluster = create(context, environment, settings);
        }
        if (cluster != null && !DatabaseOperations.lockClusterIn(kube.caches(), context.name(), namespace)) {
            boolean woken = ClusterFacts.of(cluster).gate().woken();
            maintainOrAdopt(
                    context, environment, woken ? settings.withHibernated(false) : settings, cluster, leaving, created);
        }
    }

    /** A replacement that an earlier release began keeps its request, even if the spec has changed since. */
    private @Nullable Cluster create(
            ReconcileContext context, EnvironmentSettings environment, DatabaseSettings settings) {
        DatabaseOperation.Spec begun = DatabaseOperations.active(kube.caches(), context.name(), settings.namespace())
                .map(DatabaseOperation::getSpec)
                .filter(DatabaseOperation.Spec::recreates)
                .orElse(null);
        if (begun == null) {
            return creation.create(context, environment, settings, true);
        }
        try {
            return creation.create(context, environment, settings.withRestoreFrom(begun.restoreFrom()), false);
        } catch (Problem problem) {
            if (!problem.reason().has(Reason.Trait.RESTORE_IMPOSSIBLE)) {
                throw problem;
            }
            if (settings.restoreFrom() != null
                    && begun.clusterUID().equals(settings.restoreFrom().replaces())) {
                return creation.create(context, environment, settings, false);
            }
            throw new Problem(
                    problem.reason(),
                    problem.getMessage() + "; to restore from another source, set restoreFrom.replaces to "
                            + begun.clusterUID());
        }
    }

    /** The cache lacks a Cluster that is not adopted yet, or whose labels were removed, so those are read live. */
    private @Nullable Cluster find(EnvironmentSettings environment, DatabaseSettings settings) {
        EnvironmentId id = settings.id();
        Cluster cached = kube.caches().get(Cluster.class, id.namespace(), settings.clusterName());
        boolean mayBeMissed = cached == null
                && (settings.adopt() != null
                        || environment.adoptsNamespace()
                        || kube.caches().of(TenantArchive.class, id.tenant(), id.namespace()).stream()
                                .anyMatch(archive -> archive.getSpec().phase() == TenantArchive.Phase.LIVE));
        return mayBeMissed ? kube.live().get(Cluster.class, id.namespace(), settings.clusterName()) : cached;
    }

    private void maintainOrAdopt(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings settings,
            Cluster running,
            boolean leaving,
            boolean created) {
        TenantArchive archive = Lineage.archiveOf(
                        kube.caches().of(TenantArchive.class, context.name(), settings.namespace()),
                        ClusterFacts.of(running))
                .orElse(null);
        if (archive != null || (settings.backup() == null && MetadataKeys.owner(running) != null)) {
            upkeep.run(context, environment, settings, running, archive, leaving, created);
        } else if (settings.adopt() != null && !leaving) {
            Optional.ofNullable(adoption.record(context, settings, settings.adopt(), running))
                    .ifPresent(recorded -> upkeep.run(context, environment, settings, running, recorded, false, false));
        } else {
            throw new Problem(
                    Reason.ARCHIVE_MISSING,
                    "no archive describes the Cluster " + settings.clusterName()
                            + ", so it is left alone; bring its archive back with kubectl tenant archive discover or import. If it was made by hand, or re-created over its volumes, write postgres.adopt: {name: "
                            + settings.clusterName() + ", uid: "
                            + running.getMetadata().getUid() + "} in its environment");
        }
    }
}
