package com.example.tenant.app;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.TablespaceRecord;
import com.example.tenant.k8s.CachedKind;
import com.example.tenant.k8s.Projection;
import com.example.tenant.maintenance.RolloutMember;
import com.example.tenant.settings.MetadataKeys;
import com.example.tenant.settings.StoreAddress;
import com.example.tenant.util.Optionals;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.BackupSpec;
import io.cnpg.postgresql.v1.BackupStatus;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.ClusterStatus;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.PoolerStatus;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.cnpg.postgresql.v1.clusterstatus.ManagedRolesStatus;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.client.CustomResource;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import io.k8s.autoscaling.v1.VerticalPodAutoscalerStatus;
import io.k8s.autoscaling.v1.verticalpodautoscalerstatus.Recommendation;
import io.k8s.autoscaling.v1.verticalpodautoscalerstatus.recommendation.ContainerRecommendations;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContentStatus;
import io.k8s.storage.snapshot.v1.VolumeSnapshotStatus;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The custom kinds that the operator caches, and the fields that it reads of each. */
final class CustomKinds {
    private static final CachedKind.Selection ALL = CachedKind.Selection.ALL;
    private static final CachedKind.Selection MANAGED = KubernetesKinds.MANAGED;
    private static final CachedKind.Selection OF_CLUSTERS = CachedKind.Selection.labelled(Cnpg.CLUSTER);

    private CustomKinds() {}

    /** This operator's CRDs. Archives are indexed by their tenant, and drills by their archive. */
    static List<CachedKind<?>> own() {
        return List.of(
                new CachedKind<>(Tenant.class, ALL, specAndStatus(Tenant::new)),
                new CachedKind<>(PostgresClass.class, ALL, specAndStatus(PostgresClass::new)),
                new CachedKind<>(TenantDatabase.class, ALL, specAndStatus(TenantDatabase::new)),
                new CachedKind<>(DatabaseCopy.class, ALL, specAndStatus(DatabaseCopy::new))
                        .summarizedBy(copy -> copy.getMetadata().getNamespace()),
                new CachedKind<>(TenantArchive.class, ALL, specAndStatus(TenantArchive::new))
                        .ownedBy(archive -> archive.getSpec() == null
                                ? MetadataKeys.owner(archive)
                                : archive.getSpec().tenant())
                        .summarizedBy(archive -> archive.getSpec() == null ? null : StoreAddress.of(archive.getSpec())),
                new CachedKind<>(RestoreDrill.class, ALL, specAndStatus(RestoreDrill::new))
                        .ownedBy(drill ->
                                drill.getSpec() == null ? null : drill.getSpec().archive()));
    }

    /** Other operators' kinds. Each is cached only while its CRD is installed, which can change at any time. */
    static List<CachedKind<?>> thirdParty() {
        return List.of(
                cluster(),
                backup(),
                new CachedKind<>(ScheduledBackup.class, MANAGED, specOnly(ScheduledBackup::new)),
                new CachedKind<>(ObjectStore.class, MANAGED, specOnly(ObjectStore::new)),
                new CachedKind<>(Database.class, MANAGED, specAndStatus(Database::new)),
                new CachedKind<>(DatabaseRole.class, MANAGED, specAndStatus(DatabaseRole::new)),
                new CachedKind<>(Publication.class, MANAGED, specAndStatus(Publication::new)),
                new CachedKind<>(Subscription.class, MANAGED, specAndStatus(Subscription::new)),
                new CachedKind<>(
                        Pooler.class,
                        MANAGED,
                        withStatus(
                                Pooler::new,
                                Projection.of(PoolerStatus::new)
                                        .keep(PoolerStatus::getPhase, PoolerStatus::setPhase)
                                        .keep(PoolerStatus::getPhaseReason, PoolerStatus::setPhaseReason))),
                new CachedKind<>(
                        VolumeSnapshot.class,
                        OF_CLUSTERS,
                        withStatus(
                                VolumeSnapshot::new,
                                Projection.of(VolumeSnapshotStatus::new)
                                        .keep(VolumeSnapshotStatus::getReadyToUse, VolumeSnapshotStatus::setReadyToUse)
                                        .keep(
                                                VolumeSnapshotStatus::getBoundVolumeSnapshotContentName,
                                                VolumeSnapshotStatus::setBoundVolumeSnapshotContentName))),
                new CachedKind<>(
                                VolumeSnapshotContent.class,
                                ALL,
                                withStatus(
                                        VolumeSnapshotContent::new,
                                        Projection.of(VolumeSnapshotContentStatus::new)
                                                .keep(
                                                        VolumeSnapshotContentStatus::getSnapshotHandle,
                                                        VolumeSnapshotContentStatus::setSnapshotHandle)
                                                .keep(
                                                        VolumeSnapshotContentStatus::getRestoreSize,
                                                        VolumeSnapshotContentStatus::setRestoreSize)))
                        .ownedBy(KubernetesKinds::owner),
                verticalAutoscaler());
    }

    private static CachedKind<Cluster> cluster() {
        var condition = Projection.of(Condition::new)
                .keep(Condition::getType, Condition::setType)
                .keep(Condition::getStatus, Condition::setStatus)
                .keep(Condition::getReason, Condition::setReason)
                .keep(Condition::getMessage, Condition::setMessage);
        var roles = Projection.of(ManagedRolesStatus::new)
                .keep(ManagedRolesStatus::getCannotReconcile, ManagedRolesStatus::setCannotReconcile);
        var status = Projection.of(ClusterStatus::new)
                .keep(ClusterStatus::getPhase, ClusterStatus::setPhase)
                .keep(ClusterStatus::getPhaseReason, ClusterStatus::setPhaseReason)
                .keep(ClusterStatus::getReadyInstances, ClusterStatus::setReadyInstances)
                .keep(ClusterStatus::getImage, ClusterStatus::setImage)
                .keep(ClusterStatus::getCurrentPrimary, ClusterStatus::setCurrentPrimary)
                .keep(ClusterStatus::getCurrentPrimaryTimestamp, ClusterStatus::setCurrentPrimaryTimestamp)
                .keep(ClusterStatus::getTargetPrimary, ClusterStatus::setTargetPrimary)
                .keep(ClusterStatus::getTimelineID, ClusterStatus::setTimelineID)
                .keep(ClusterStatus::getSystemID, ClusterStatus::setSystemID)
                .keepPart(ClusterStatus::getManagedRolesStatus, ClusterStatus::setManagedRolesStatus, roles)
                .keepEach(ClusterStatus::getConditions, ClusterStatus::setConditions, condition);
        for (String unmodelled : List.of(TablespaceRecord.STATUS, InstanceStatus.DATA_IMAGE, InstanceStatus.REPORTED)) {
            status = status.keep(
                    all -> all.getAdditionalProperties().get(unmodelled),
                    (kept, value) -> kept.setAdditionalProperty(unmodelled, value));
        }
        return new CachedKind<>(Cluster.class, MANAGED, withStatus(Cluster::new, status))
                .summarizedBy(RolloutMember::of);
    }

    private static CachedKind<Backup> backup() {
        var spec = Projection.of(BackupSpec::new)
                .keep(BackupSpec::getCluster, BackupSpec::setCluster)
                .keep(BackupSpec::getMethod, BackupSpec::setMethod)
                .keep(BackupSpec::getTarget, BackupSpec::setTarget)
                .keep(BackupSpec::getOnline, BackupSpec::setOnline);
        var status = Projection.of(BackupStatus::new)
                .keep(BackupStatus::getPhase, BackupStatus::setPhase)
                .keep(BackupStatus::getError, BackupStatus::setError)
                .keep(BackupStatus::getBackupId, BackupStatus::setBackupId)
                .keep(BackupStatus::getStoppedAt, BackupStatus::setStoppedAt)
                .keep(BackupStatus::getEndLSN, BackupStatus::setEndLSN)
                .keep(CustomKinds::clusterUidAndTimeline, BackupStatus::setPluginMetadata)
                .keep(BackupStatus::getSnapshotBackupStatus, BackupStatus::setSnapshotBackupStatus);
        return new CachedKind<>(
                Backup.class,
                OF_CLUSTERS,
                Projection.of(Backup::new)
                        .keepPart(Backup::getSpec, Backup::setSpec, spec)
                        .keepPart(Backup::getStatus, Backup::setStatus, status));
    }

    private static Map<String, String> clusterUidAndTimeline(BackupStatus status) {
        Map<String, String> kept = new TreeMap<>(Optionals.orEmpty(status.getPluginMetadata()));
        kept.keySet().retainAll(List.of(Cnpg.CLUSTER_UID, Cnpg.TIMELINE));
        return kept;
    }

    private static CachedKind<VerticalPodAutoscaler> verticalAutoscaler() {
        var container = Projection.of(ContainerRecommendations::new)
                .keep(ContainerRecommendations::getContainerName, ContainerRecommendations::setContainerName)
                .keep(ContainerRecommendations::getTarget, ContainerRecommendations::setTarget);
        var recommendation = Projection.of(Recommendation::new)
                .keepEach(
                        Recommendation::getContainerRecommendations,
                        Recommendation::setContainerRecommendations,
                        container);
        return new CachedKind<>(
                VerticalPodAutoscaler.class,
                ALL,
                withStatus(
                        VerticalPodAutoscaler::new,
                        Projection.of(VerticalPodAutoscalerStatus::new)
                                .keepPart(
                                        VerticalPodAutoscalerStatus::getRecommendation,
                                        VerticalPodAutoscalerStatus::setRecommendation,
                                        recommendation)));
    }

    private static <P, S, T extends CustomResource<P, S>> Projection<T> specOnly(Supplier<T> fresh) {
        return Projection.of(fresh).keep(T::getSpec, T::setSpec);
    }

    private static <P, S, T extends CustomResource<P, S>> Projection<T> specAndStatus(Supplier<T> fresh) {
        return specOnly(fresh).keep(T::getStatus, T::setStatus);
    }

    private static <P, S, T extends CustomResource<P, S>> Projection<T> withStatus(
            Supplier<T> fresh, Projection<S> status) {
        return specOnly(fresh).keepPart(T::getStatus, T::setStatus, status);
    }
}
