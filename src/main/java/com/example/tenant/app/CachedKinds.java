package com.example.tenant.app;

import com.example.tenant.api.DatabaseCopy;
import com.example.tenant.api.DatabaseOperation;
import com.example.tenant.api.HistoryQuery;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.api.TenantDatabase;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.cnpg.InstanceStatus;
import com.example.tenant.cnpg.TablespaceRecord;
import com.example.tenant.k8s.CachedKind;
import com.example.tenant.maintenance.RolloutMember;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.settings.StoreAddress;
import io.cnpg.barmancloud.v1.ObjectStore;
import io.cnpg.postgresql.v1.Backup;
import io.cnpg.postgresql.v1.Cluster;
import io.cnpg.postgresql.v1.Database;
import io.cnpg.postgresql.v1.DatabaseRole;
import io.cnpg.postgresql.v1.Pooler;
import io.cnpg.postgresql.v1.Publication;
import io.cnpg.postgresql.v1.ScheduledBackup;
import io.cnpg.postgresql.v1.Subscription;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds that the operator caches, and the fields that it reads of each. */
public final class CachedKinds {
    private static final CachedKind.Selection ALL = CachedKind.Selection.ALL;
    private static final CachedKind.Selection MANAGED =
            CachedKind.Selection.labelled(MetadataKeys.MANAGED_BY + "=" + MetadataKeys.OPERATOR);
    private static final CachedKind.Selection INSTALLATION =
            CachedKind.Selection.labelled("app.kubernetes.io/name=" + MetadataKeys.OPERATOR);
    private static final CachedKind.Selection OF_CLUSTERS = CachedKind.Selection.labelled(Cnpg.CLUSTER);
    private static final CachedKind.Selection PENDING =
            new CachedKind.Selection(null, null, Map.of("status.phase", "Pending"));

    private static final String LABELS = "spec.template.metadata.labels";
    private static final String CONTAINERS = "spec.template.spec.containers: name, resources, restartPolicy";
    private static final String SIDECARS = "spec.template.spec.initContainers: name, resources, restartPolicy";

    /** This project's kinds, and Kubernetes' own. Archives are found by their tenant, and drills by their archive. */
    public static final List<CachedKind<?>> REQUIRED = List.of(
            new CachedKind<>(Tenant.class, ALL, "spec", "status"),
            new CachedKind<>(PostgresClass.class, ALL, "spec", "status"),
            new CachedKind<>(HistoryQuery.class, ALL),
            new CachedKind<>(TenantDatabase.class, ALL, "status"),
            new CachedKind<>(DatabaseCopy.class, ALL, "spec", "status")
                    .summarizedBy(copy -> copy.getMetadata().getNamespace()),
            new CachedKind<>(TenantArchive.class, ALL, "spec", "status")
                    .ownedBy(archive -> archive.getSpec() == null ? MetadataKeys.owner(archive) : archive.tenant())
                    .describing(archive ->
                            archive.getSpec() == null ? null : archive.getSpec().namespace())
                    .summarizedBy(archive -> archive.getSpec() == null ? null : StoreAddress.of(archive.getSpec())),
            new CachedKind<>(RestoreDrill.class, ALL, "spec", "status")
                    .ownedBy(drill ->
                            drill.getSpec() == null ? null : drill.getSpec().archive()),
            new CachedKind<>(DatabaseOperation.class, ALL, "spec", "status")
                    .ownedBy(operation -> operation.getSpec() == null
                            ? null
                            : operation.getSpec().tenant())
                    .summarizedBy(RolloutMember.Staged::of),
            new CachedKind<>(Namespace.class, MANAGED).ownedBy(CachedKinds::owner),
            new CachedKind<>(RoleBinding.class, MANAGED, "roleRef", "subjects"),
            new CachedKind<>(NetworkPolicy.class, MANAGED, "spec"),
            new CachedKind<>(ResourceQuota.class, MANAGED, "spec"),
            new CachedKind<>(LimitRange.class, MANAGED, "spec"),
            new CachedKind<>(Secret.class, MANAGED, "type", "data"),
            new CachedKind<>(PersistentVolumeClaim.class, ALL, "spec.volumeName"),
            new CachedKind<>(
                    PersistentVolume.class,
                    ALL,
                    "spec.persistentVolumeReclaimPolicy",
                    "spec.claimRef: namespace, name, uid"),
            new CachedKind<>(ValidatingAdmissionPolicy.class, INSTALLATION),
            new CachedKind<>(ValidatingAdmissionPolicyBinding.class, INSTALLATION, "spec.validationActions"),
            new CachedKind<>(ValidatingWebhookConfiguration.class, ALL, "webhooks: name, clientConfig.service"),
            new CachedKind<>(HorizontalPodAutoscaler.class, ALL, "spec", "status.conditions: type, status, reason"),
            new CachedKind<>(
                    Deployment.class, ALL, LABELS, CONTAINERS, SIDECARS, "spec.replicas", "status.availableReplicas"),
            new CachedKind<>(StatefulSet.class, ALL, LABELS, CONTAINERS, SIDECARS),
            new CachedKind<>(PodDisruptionBudget.class, ALL, "spec"),
            new CachedKind<>(Pod.class, PENDING, "status.conditions.reason"),
            new CachedKind<>(Job.class, MANAGED, "status.ready", "status.conditions: type, status, reason"),
            new CachedKind<>(Node.class, ALL, "spec.unschedulable", "status.allocatable"),
            new CachedKind<>(APIService.class, ALL, "spec.group", "status.conditions: type, status"));

    /** Served while their CRDs are installed, which can change at any time. */
    public static final List<CachedKind<?>> OPTIONAL = List.of(
            new CachedKind<>(
                            Cluster.class,
                            MANAGED,
                            "spec",
                            "status: phase, phaseReason, readyInstances, image, timelineID, systemID",
                            "status: currentPrimary, currentPrimaryTimestamp, targetPrimary, managedRolesStatus.cannotReconcile",
                            "status.conditions: type, status, reason, message",
                            "status." + TablespaceRecord.STATUS,
                            "status." + InstanceStatus.DATA_IMAGE,
                            "status." + InstanceStatus.REPORTED)
                    .summarizedBy(RolloutMember::of),
            new CachedKind<>(
                    Backup.class,
                    OF_CLUSTERS,
                    "spec: cluster, method, target, online",
                    "status: phase, error, backupId, stoppedAt, endLSN, snapshotBackupStatus",
                    "status.pluginMetadata: " + Cnpg.CLUSTER_UID + ", " + Cnpg.TIMELINE),
            new CachedKind<>(ScheduledBackup.class, MANAGED, "spec"),
            new CachedKind<>(ObjectStore.class, MANAGED, "spec"),
            new CachedKind<>(Database.class, MANAGED, "spec", "status"),
            new CachedKind<>(DatabaseRole.class, MANAGED, "spec", "status"),
            new CachedKind<>(Publication.class, MANAGED, "spec", "status"),
            new CachedKind<>(Subscription.class, MANAGED, "spec", "status"),
            new CachedKind<>(Pooler.class, MANAGED, "spec", "status: phase, phaseReason"),
            new CachedKind<>(
                    VolumeSnapshot.class, OF_CLUSTERS, "spec", "status: readyToUse, boundVolumeSnapshotContentName"),
            new CachedKind<>(VolumeSnapshotContent.class, ALL, "spec", "status: snapshotHandle, restoreSize")
                    .ownedBy(CachedKinds::owner),
            new CachedKind<>(
                    VerticalPodAutoscaler.class,
                    ALL,
                    "spec",
                    "status.recommendation.containerRecommendations: containerName, target"));

    private CachedKinds() {}

    /** Leaves out retained Secrets: no Tenant or class may refer to those of another tenant. */
    static CachedKind.Selection ownSecrets(String namespace) {
        return new CachedKind.Selection(namespace, "!" + MetadataKeys.RETAINED_DATA, Map.of());
    }

    /** A tenant's name, or for what is in a scratch namespace, the UID of its drill or operation. */
    private static @Nullable String owner(HasMetadata object) {
        return Optional.ofNullable(MetadataKeys.owner(object))
                .orElseGet(() -> MetadataKeys.label(object, MetadataKeys.DRILL_UID));
    }
}
