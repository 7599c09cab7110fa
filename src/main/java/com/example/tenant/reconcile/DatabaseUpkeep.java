package com.example.tenant.reconcile;

import static java.util.Objects.requireNonNull;

import com.example.tenant.adoption.AdoptionStep;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.archive.ArchiveSpecs;
import com.example.tenant.archive.InstallationId;
import com.example.tenant.backup.Backups;
import com.example.tenant.backup.StoreAccess;
import com.example.tenant.cnpg.ClusterFacts;
import com.example.tenant.cnpg.ClusterPhase;
import com.example.tenant.cnpg.DatabaseOperations;
import com.example.tenant.database.BootstrapPlan;
import com.example.tenant.database.ClusterUpdate;
import com.example.tenant.database.Clusters;
import com.example.tenant.database.DatabaseHealth;
import com.example.tenant.database.DatabaseObjectsStep;
import com.example.tenant.database.HealthStep;
import com.example.tenant.database.ImmutableSettings;
import com.example.tenant.database.LoginSecrets;
import com.example.tenant.database.Passwords;
import com.example.tenant.database.ReplicationSlotStep;
import com.example.tenant.k8s.Kube;
import com.example.tenant.maintenance.MoveStart;
import com.example.tenant.maintenance.RolloutStep;
import com.example.tenant.maintenance.StagedWrite;
import com.example.tenant.maintenance.VolumeStep;
import com.example.tenant.operation.OperationInputs;
import com.example.tenant.operation.OperationStart;
import com.example.tenant.restore.RestoreWatch;
import com.example.tenant.restore.SourceAccess;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.PodDiagnostics;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Updates an existing database to match its settings. */
public record DatabaseUpkeep(
        Kube kube,
        SharedObjects shared,
        RestoreWatch restores,
        StoreAccess stores,
        SourceAccess sources,
        Passwords passwords,
        DatabaseObjectsStep objects,
        ReplicationSlotStep slots,
        AdoptionStep adoption,
        RolloutStep rollout,
        VolumeStep volumes,
        MoveStart moves,
        OperationStart operations,
        HealthStep health,
        PodDiagnostics diagnostics,
        InstallationId installation) {

    /**
     * @param found the Cluster's archive, or null for an ephemeral database
     * @param created whether this pass has just created the Cluster and its ObjectStore from these settings
     */
    void run(
            ReconcileContext context,
            EnvironmentSettings environment,
            DatabaseSettings asked,
            Cluster seen,
            @Nullable TenantArchive found,
            boolean leaving,
            boolean created) {
        DatabaseSettings settings = operations.allowed(asked, found);
        String namespace = settings.namespace();
        Cluster running = volumes.grow(context, environment, settings, seen);
        ClusterFacts facts = ClusterFacts.of(running);
        ImmutableSettings immutable =
                ImmutableSettings.forExisting(running, found == null ? null : found.getSpec(), settings);
        context.add(namespace, immutable.refused());
        settings.requireNoNewSuperuser(immutable.first());
        TenantArchive before = record(context, found, settings, immutable, running);
        boolean adopted = before != null && before.getSpec().adoption() != null;
        if (adopted && !requireNonNull(before).name().equals(facts.archive())) {
            // Create the ObjectStore first. If that fails, the adopted Cluster must keep its working archiver.
            stores.applyOwnStore(settings, immutable.store(), before);
            adoption.suspendSchedules(running, before.getSpec().method());
        }
        var supplied = adopted
                ? LoginSecrets.suppliedForAdopted(running, settings, immutable.first())
                : LoginSecrets.supplied(settings);
        Map<String, Secret> logins = passwords.ensureAll(context, settings, immutable.first(), supplied);

        Consumer<Boolean> applyStore = keepsSidecar -> context.attempt(
                ConditionType.BACKUP,
                namespace,
                () -> stores.applyOwnStore(settings, immutable.store(), before, keepsSidecar));
        Function<StagedWrite, Cluster> write = stage -> {
            // A sidecar change restarts the instances, so it is applied only after the rollout record is written.
            boolean sidecarFollows = !stage.defersSidecar() && !stage.isRecordedOn(running);
            applyStore.accept(stage.defersSidecar() || sidecarFollows);
            Cluster written = facts.gate().shutOut() == null
                    ? update(context, settings, running, immutable, before, stage)
                    : running;
            if (sidecarFollows && stage.isRecordedOn(written)) {
                applyStore.accept(false);
            }
            return written;
        };
        Cluster cluster =
                created ? running : rollout.run(context, environment, settings, running, before, leaving, write);
        volumes.resizeClaimsIfDiskFull(context, cluster);
        // A volume that was just added must be recorded in the archive before a backup can include it.
        TenantArchive archive =
                cluster.equals(running) ? before : record(context, before, settings, immutable, cluster);
        if (archive != null) {
            ScheduledBackup schedule = Backups.scheduled(settings, archive.getSpec());
            context.attempt(
                    ConditionType.BACKUP,
                    namespace,
                    adopted
                            ? () -> adoption.schedule(context, schedule, cluster, archive.getSpec())
                            : () -> kube.applier().apply(schedule));
            // A rewind cannot wait for a move to another bucket, which begins anew after it.
            boolean noMove = leaving
                    || DatabaseOperations.active(kube.caches(), context.name(), namespace)
                            .filter(operation -> operation.type().restores())
                            .isPresent();
            context.attempt(
                    ConditionType.MAINTENANCE,
                    namespace,
                    () -> moves.run(context, environment, settings, cluster, archive, noMove));
        }
        if (!BootstrapPlan.hasRestoreSource(cluster) || BootstrapPlan.isFromRetainedVolumes(cluster)) {
            sources.revoke(namespace);
        } else if (!leaving) {
            restores.watch(context, settings, cluster);
        }
        List<HasMetadata> children = objects.run(context, settings, cluster, immutable, logins, adopted);
        context.attempt(ConditionType.DATABASE, namespace, () -> health.run(context, settings, cluster, children));
        context.add(
                namespace,
                DatabaseHealth.of(cluster, children, context.now()).stream()
                        .map(finding -> diagnostics.withPodCause(context, facts, finding))
                        .toList());
        // Last, since nothing may write the Cluster once the operation has told it to stop.
        if (archive != null && !leaving) {
            context.attempt(
                    ConditionType.MAINTENANCE,
                    namespace,
                    () -> operations.run(
                            new OperationInputs(context, shared, environment, settings, cluster, archive)));
        }
        if (facts.phase() == ClusterPhase.STUCK) {
            context.recheckIn(DatabaseHealth.PLUGIN_STARTUP_GRACE);
        }
    }

    private @Nullable TenantArchive record(
            ReconcileContext context,
            @Nullable TenantArchive archive,
            DatabaseSettings settings,
            ImmutableSettings immutable,
            Cluster cluster) {
        return archive == null
                ? null
                : kube.writer()
                        .change(
                                archive,
                                installation.recordIn(ArchiveSpecs.current(
                                        archive, context.tenant(), settings, immutable, cluster, context.now())));
    }

    private Cluster update(
            ReconcileContext context,
            DatabaseSettings settings,
            Cluster running,
            ImmutableSettings immutable,
            @Nullable TenantArchive archive,
            StagedWrite stage) {
        Cluster desired = Clusters.desiredForExisting(
                running,
                settings,
                immutable,
                archive,
                context.environments(),
                !kube.caches().serves(DatabaseRole.class));
        desired.getMetadata().getAnnotations().putAll(stage.annotations());
        slots.run(context, settings, running, desired);
        var overlayKeys = settings.overlay().reasons().keySet();
        return new ClusterUpdate(kube)
                .run(context, desired, immutable.overlay(), overlayKeys, stage.deferred(), running);
    }
}
