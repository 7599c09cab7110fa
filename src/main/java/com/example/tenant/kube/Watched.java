package com.example.tenant.kube;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.RestoreDrill;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.model.Cnpg;
import com.example.tenant.model.Marks;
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
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import io.k8s.storage.snapshot.v1.VolumeSnapshot;
import io.k8s.storage.snapshot.v1.VolumeSnapshotContent;
import java.util.List;
import java.util.stream.Stream;

/**
 * A kind that the operator caches.
 *
 * @param fields the dotted paths that are kept besides metadata; a change elsewhere starts no reconcile
 */
record Watched<T extends HasMetadata>(Class<T> type, Scope scope, List<String> fields) {
    enum Scope {
        MANAGED,
        OF_CLUSTERS,
        OPERATOR_NAMESPACE,
        INSTALLATION,
        PENDING,
        ALL
    }

    private static final String TEMPLATE =
            "spec.template.metadata.labels spec.template.spec.containers.name spec.template.spec.containers.resources spec.template.spec.initContainers.name spec.template.spec.initContainers.resources spec.template.spec.initContainers.restartPolicy";
    private static final String CONDITIONS =
            " status.conditions.type status.conditions.status status.conditions.reason";

    static final Watched<CrdSummary> CRDS = of(CrdSummary.class, Scope.ALL, CONDITIONS);
    static final Watched<Secret> SOURCE_SECRETS = of(Secret.class, Scope.OPERATOR_NAMESPACE, "data");

    /** Always served. */
    static final List<Watched<?>> REQUIRED = List.of(
            of(Tenant.class, Scope.ALL, "spec status"),
            of(PostgresClass.class, Scope.ALL, "spec"),
            of(TenantArchive.class, Scope.ALL, "spec status"),
            of(RestoreDrill.class, Scope.ALL, "spec status"),
            of(Namespace.class, Scope.MANAGED, ""),
            of(RoleBinding.class, Scope.MANAGED, "roleRef subjects"),
            of(NetworkPolicy.class, Scope.MANAGED, "spec"),
            of(ResourceQuota.class, Scope.MANAGED, "spec"),
            of(LimitRange.class, Scope.MANAGED, "spec"),
            of(Secret.class, Scope.MANAGED, "type data"),
            of(Job.class, Scope.MANAGED, "status.ready" + CONDITIONS),
            of(PersistentVolumeClaim.class, Scope.ALL, "spec.volumeName"),
            of(PersistentVolume.class, Scope.ALL, "spec.persistentVolumeReclaimPolicy spec.claimRef.namespace"),
            of(ValidatingAdmissionPolicy.class, Scope.INSTALLATION, ""),
            of(ValidatingAdmissionPolicyBinding.class, Scope.INSTALLATION, "spec.validationActions"),
            of(ValidatingWebhookConfiguration.class, Scope.ALL, "webhooks.name webhooks.clientConfig.service"),
            of(HorizontalPodAutoscaler.class, Scope.ALL, "spec" + CONDITIONS),
            of(Deployment.class, Scope.ALL, TEMPLATE + " status.availableReplicas"),
            of(StatefulSet.class, Scope.ALL, TEMPLATE),
            of(PodDisruptionBudget.class, Scope.ALL, "spec"),
            of(Pod.class, Scope.PENDING, "status.conditions.reason"),
            of(Node.class, Scope.ALL, "spec.unschedulable status.allocatable.cpu status.allocatable.memory"),
            of(APIService.class, Scope.ALL, "spec.group" + CONDITIONS));

    /** Served while their CRDs are installed, which can change at any time. */
    static final List<Watched<?>> OPTIONAL = List.of(
            of(
                    Cluster.class,
                    Scope.MANAGED,
                    "spec status.phase status.phaseReason status.readyInstances status.image status.currentPrimary status.currentPrimaryTimestamp status.targetPrimary status.timelineID status.managedRolesStatus.cannotReconcile status.conditions.message"
                            + CONDITIONS),
            of(
                    Backup.class,
                    Scope.OF_CLUSTERS,
                    "spec.cluster spec.method spec.target spec.online status.phase status.error status.backupId status.stoppedAt status.pluginMetadata.clusterUID status.snapshotBackupStatus"),
            of(ScheduledBackup.class, Scope.MANAGED, "spec"),
            of(ObjectStore.class, Scope.MANAGED, "spec"),
            of(Database.class, Scope.MANAGED, "spec status"),
            of(DatabaseRole.class, Scope.MANAGED, "spec status"),
            of(Publication.class, Scope.MANAGED, "spec status"),
            of(Subscription.class, Scope.MANAGED, "spec status"),
            of(Pooler.class, Scope.MANAGED, "spec status.phase status.phaseReason"),
            of(VolumeSnapshot.class, Scope.OF_CLUSTERS, "spec status.readyToUse status.boundVolumeSnapshotContentName"),
            of(VolumeSnapshotContent.class, Scope.ALL, "spec status.snapshotHandle status.restoreSize"),
            of(
                    VerticalPodAutoscaler.class,
                    Scope.ALL,
                    "spec status.recommendation.containerRecommendations.containerName status.recommendation.containerRecommendations.target"));

    private static <T extends HasMetadata> Watched<T> of(Class<T> type, Scope scope, String fields) {
        return new Watched<>(
                type,
                scope,
                Stream.of(fields.split(" ", -1))
                        .filter(field -> !field.isEmpty())
                        .toList());
    }

    Informable<T> select(KubernetesClient client, String operatorNamespace) {
        var everywhere = client.resources(type).inAnyNamespace();
        return switch (scope) {
            case MANAGED -> everywhere.withLabel(Marks.MANAGED_BY, Marks.OPERATOR);
            case OF_CLUSTERS -> everywhere.withLabel(Cnpg.CLUSTER);
            case OPERATOR_NAMESPACE -> client.resources(type).inNamespace(operatorNamespace);
            case INSTALLATION -> everywhere.withLabel("app.kubernetes.io/name", Marks.OPERATOR);
            case PENDING -> everywhere.withField("status.phase", "Pending");
            case ALL -> everywhere;
        };
    }
}
