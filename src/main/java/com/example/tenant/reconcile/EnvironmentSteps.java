package com.example.tenant.reconcile;

import com.example.tenant.autoscaling.AutoscalingStep;
import com.example.tenant.backup.LocationWatch;
import com.example.tenant.backup.StoreAccess;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.k8s.Kube;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.operation.OperationStep;
import com.example.tenant.removal.execute.RemovalStep;
import com.example.tenant.restore.ApplicationRestore;
import com.example.tenant.selfservice.SelfServiceStep;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.tenancy.AccessStep;
import com.example.tenant.tenancy.NamespaceStep;
import com.example.tenant.tenancy.NetworkStep;
import com.example.tenant.tenancy.QuotaStep;
import com.example.tenant.util.Reason;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The steps that reconcile one environment, in order. */
public record EnvironmentSteps(
        Kube kube,
        SharedObjects shared,
        NamespaceStep namespaces,
        QuotaStep quota,
        NetworkStep network,
        AccessStep access,
        DatabaseSteps database,
        BackupSteps backups,
        AutoscalingStep autoscaling,
        StoreAccess stores,
        LocationWatch locations,
        OperationStep operations,
        RemovalStep removal,
        SelfServiceStep selfService,
        ApplicationRestore application) {
    void revoke(ReconcileContext context, EnvironmentSettings environment) {
        context.attempt(ConditionType.ACCESS, environment.namespace(), () -> access.revoke(context, environment));
    }

    /** No settings are applied past the point of no return. {@code leaving} is false once the removal has ended. */
    void awaitRemoval(ReconcileContext context, EnvironmentSettings environment, boolean leaving) {
        String namespace = environment.namespace();
        locations.run(context, namespace);
        context.pending(
                ConditionType.DATABASE,
                namespace,
                Reason.REMOVING,
                "a removal is in progress and can no longer be cancelled; other changes are applied after it ends");
        if (!leaving) {
            context.recheckIn(Duration.ZERO);
        } else if (!context.tenant().isMarkedForDeletion()) {
            selfService.run(context, environment, null);
        }
    }

    void provision(ReconcileContext context, EnvironmentSettings environment, boolean leaving) {
        String namespace = environment.namespace();
        locations.run(context, namespace);
        Namespace stored = kube.caches().get(Namespace.class, namespace);
        operations.run(context, namespace, leaving || !environment.hasDatabase());
        if (!leaving
                && !DatabaseOperations.lockClusterIn(kube.caches(), context.name(), namespace)
                && stored != null
                && context.name().equals(MetadataKeys.owner(stored))) {
            // Cancel the removal first, so that an error in the settings cannot keep clients shut out.
            context.attempt(
                    ConditionType.DATABASE, namespace, () -> removal.callOff(context, kube.caches(), namespace));
        }
        EnvironmentSettings guarded = namespaces.withExistingClusterName(environment);
        var usable = new AtomicBoolean();
        context.attempt(ConditionType.NAMESPACE, namespace, () -> usable.set(namespaces.run(context, guarded)));
        if (!usable.get()) {
            for (ConditionType type : ConditionType.values()) {
                if (type.partOfReady() && type != ConditionType.NAMESPACE) {
                    context.pending(type, namespace, Reason.NO_NAMESPACE, "waiting for the namespace");
                }
            }
            return;
        }
        DatabaseSettings settings = resolve(context, environment);

        context.attempt(ConditionType.QUOTA, namespace, () -> quota.run(context, environment, settings));
        context.attempt(ConditionType.NETWORK, namespace, () -> network.run(context, guarded, settings));
        boolean isolated = namespaces.hasQuotaAndNetworkPolicies(environment);
        if (isolated) {
            if (!leaving) {
                context.attempt(ConditionType.NAMESPACE, namespace, () -> application.run(context, environment));
            }
            access.grant(context, environment);
        } else {
            context.pending(
                    ConditionType.ACCESS,
                    namespace,
                    Reason.NAMESPACE_OPEN,
                    "access is not granted until the namespace has its quota, limits and network policies");
        }
        if (settings == null
                || !context.attempt(
                        ConditionType.DATABASE,
                        namespace,
                        () -> database.apply(context, environment, settings, leaving, isolated))) {
            context.attempt(ConditionType.BACKUP, namespace, () -> {
                List<Cluster> clusters = kube.caches().in(Cluster.class, namespace);
                stores.renewCredentials(
                        context, clusters.stream().map(ClusterFacts::of).toList());
            });
        }
        context.attempt(ConditionType.BACKUP, namespace, () -> backups.run(context, environment, settings, leaving));
        context.attempt(ConditionType.AUTOSCALING, namespace, () -> autoscaling.run(context, environment, settings));
        selfService.run(context, environment, settings);
    }

    /** An environment that was dropped from the spec keeps running until the gate removes it. */
    void reconcileDropped(ReconcileContext context, EnvironmentSettings bare, boolean committed) {
        EnvironmentSettings environment = committed ? bare : namespaces.withExistingClusterName(bare);
        String namespace = environment.namespace();
        revoke(context, environment);
        selfService.withdraw(context, namespace);
        endOperation(context, namespace);
        context.attempt(ConditionType.BACKUP, namespace, () -> {
            if (!committed && kube.caches().get(Cluster.class, namespace, environment.clusterName()) != null) {
                backups.run(context, environment, null, true);
            }
        });
    }

    /** An operation must end before the operator stops managing the database, since it shuts clients out. */
    void endOperation(ReconcileContext context, String namespace) {
        locations.run(context, namespace);
        operations.run(context, namespace, true);
    }

    private @Nullable DatabaseSettings resolve(ReconcileContext context, EnvironmentSettings environment) {
        List<DatabaseSettings> resolved = new ArrayList<>();
        if (environment.hasDatabase()) {
            context.attempt(ConditionType.DATABASE, environment.namespace(), () -> {
                Unreadable.require(context.tenant(), /* toleratesClampedNumber= */ false);
                resolved.add(DatabaseSettings.resolve(environment, shared.postgresClass(environment)));
            });
        }
        return resolved.isEmpty() ? null : resolved.get(0);
    }
}
