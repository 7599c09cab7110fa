package com.example.tenant.app;

import com.example.tenant.k8s.CachedKind;
import com.example.tenant.k8s.Projection;
import com.example.tenant.settings.MetadataKeys;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.APIServiceCondition;
import io.fabric8.kubernetes.api.model.APIServiceSpec;
import io.fabric8.kubernetes.api.model.APIServiceStatus;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeSpec;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicy;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.WebhookClientConfig;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerCondition;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerStatus;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatus;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The built-in kinds that the operator caches, and the fields that it reads of each. */
final class KubernetesKinds {
    static final CachedKind.Selection MANAGED =
            CachedKind.Selection.labelled(MetadataKeys.MANAGED_BY + "=" + MetadataKeys.OPERATOR);

    private static final CachedKind.Selection ALL = CachedKind.Selection.ALL;
    private static final CachedKind.Selection INSTALLATION =
            CachedKind.Selection.labelled("app.kubernetes.io/name=" + MetadataKeys.OPERATOR);

    private static final Projection<Container> CONTAINER = Projection.of(Container::new)
            .keep(Container::getName, Container::setName)
            .keep(Container::getResources, Container::setResources)
            .keep(Container::getRestartPolicy, Container::setRestartPolicy);

    private static final Projection<PodTemplateSpec> TEMPLATE = Projection.of(PodTemplateSpec::new)
            .keepPart(
                    PodTemplateSpec::getMetadata,
                    PodTemplateSpec::setMetadata,
                    Projection.of(ObjectMeta::new).keep(ObjectMeta::getLabels, ObjectMeta::setLabels))
            .keepPart(
                    PodTemplateSpec::getSpec,
                    PodTemplateSpec::setSpec,
                    Projection.of(PodSpec::new)
                            .keepEach(PodSpec::getContainers, PodSpec::setContainers, CONTAINER)
                            .keepEach(PodSpec::getInitContainers, PodSpec::setInitContainers, CONTAINER));

    private KubernetesKinds() {}

    static List<CachedKind<?>> all() {
        return Stream.of(tenancy(), storage(), admission(), workloads(), jobsNodesAndApiServices())
                .flatMap(List::stream)
                .toList();
    }

    /** The tenant's name or, for an object that a drill created, the drill's UID. */
    static @Nullable String owner(HasMetadata object) {
        return Optional.ofNullable(MetadataKeys.owner(object))
                .orElseGet(() -> MetadataKeys.label(object, MetadataKeys.DRILL_UID));
    }

    private static List<CachedKind<?>> tenancy() {
        return List.of(
                new CachedKind<>(Namespace.class, MANAGED, Projection.of(Namespace::new))
                        .ownedBy(KubernetesKinds::owner),
                new CachedKind<>(
                        RoleBinding.class,
                        MANAGED,
                        Projection.of(RoleBinding::new)
                                .keep(RoleBinding::getRoleRef, RoleBinding::setRoleRef)
                                .keep(RoleBinding::getSubjects, RoleBinding::setSubjects)),
                new CachedKind<>(
                        NetworkPolicy.class,
                        MANAGED,
                        Projection.of(NetworkPolicy::new).keep(NetworkPolicy::getSpec, NetworkPolicy::setSpec)),
                new CachedKind<>(
                        ResourceQuota.class,
                        MANAGED,
                        Projection.of(ResourceQuota::new).keep(ResourceQuota::getSpec, ResourceQuota::setSpec)),
                new CachedKind<>(
                        LimitRange.class,
                        MANAGED,
                        Projection.of(LimitRange::new).keep(LimitRange::getSpec, LimitRange::setSpec)),
                new CachedKind<>(
                        Secret.class,
                        MANAGED,
                        Projection.of(Secret::new)
                                .keep(Secret::getType, Secret::setType)
                                .keep(Secret::getData, Secret::setData)));
    }

    private static List<CachedKind<?>> storage() {
        var claim = Projection.of(PersistentVolumeClaimSpec::new)
                .keep(PersistentVolumeClaimSpec::getVolumeName, PersistentVolumeClaimSpec::setVolumeName);
        var volume = Projection.of(PersistentVolumeSpec::new)
                .keep(
                        PersistentVolumeSpec::getPersistentVolumeReclaimPolicy,
                        PersistentVolumeSpec::setPersistentVolumeReclaimPolicy)
                .keepPart(
                        PersistentVolumeSpec::getClaimRef,
                        PersistentVolumeSpec::setClaimRef,
                        Projection.of(ObjectReference::new)
                                .keep(ObjectReference::getNamespace, ObjectReference::setNamespace)
                                .keep(ObjectReference::getName, ObjectReference::setName)
                                .keep(ObjectReference::getUid, ObjectReference::setUid));
        return List.of(
                new CachedKind<>(
                        PersistentVolumeClaim.class,
                        ALL,
                        Projection.of(PersistentVolumeClaim::new)
                                .keepPart(PersistentVolumeClaim::getSpec, PersistentVolumeClaim::setSpec, claim)),
                new CachedKind<>(
                        PersistentVolume.class,
                        ALL,
                        Projection.of(PersistentVolume::new)
                                .keepPart(PersistentVolume::getSpec, PersistentVolume::setSpec, volume)));
    }

    private static List<CachedKind<?>> admission() {
        var binding = Projection.of(ValidatingAdmissionPolicyBindingSpec::new)
                .keep(
                        ValidatingAdmissionPolicyBindingSpec::getValidationActions,
                        ValidatingAdmissionPolicyBindingSpec::setValidationActions);
        var webhook = Projection.of(ValidatingWebhook::new)
                .keep(ValidatingWebhook::getName, ValidatingWebhook::setName)
                .keepPart(
                        ValidatingWebhook::getClientConfig,
                        ValidatingWebhook::setClientConfig,
                        Projection.of(WebhookClientConfig::new)
                                .keep(WebhookClientConfig::getService, WebhookClientConfig::setService));
        return List.of(
                new CachedKind<>(
                        ValidatingAdmissionPolicy.class, INSTALLATION, Projection.of(ValidatingAdmissionPolicy::new)),
                new CachedKind<>(
                        ValidatingAdmissionPolicyBinding.class,
                        INSTALLATION,
                        Projection.of(ValidatingAdmissionPolicyBinding::new)
                                .keepPart(
                                        ValidatingAdmissionPolicyBinding::getSpec,
                                        ValidatingAdmissionPolicyBinding::setSpec,
                                        binding)),
                new CachedKind<>(
                        ValidatingWebhookConfiguration.class,
                        ALL,
                        Projection.of(ValidatingWebhookConfiguration::new)
                                .keepEach(
                                        ValidatingWebhookConfiguration::getWebhooks,
                                        ValidatingWebhookConfiguration::setWebhooks,
                                        webhook)));
    }

    private static List<CachedKind<?>> workloads() {
        var scaling = Projection.of(HorizontalPodAutoscalerStatus::new)
                .keepEach(
                        HorizontalPodAutoscalerStatus::getConditions,
                        HorizontalPodAutoscalerStatus::setConditions,
                        Projection.of(HorizontalPodAutoscalerCondition::new)
                                .keep(
                                        HorizontalPodAutoscalerCondition::getType,
                                        HorizontalPodAutoscalerCondition::setType)
                                .keep(
                                        HorizontalPodAutoscalerCondition::getStatus,
                                        HorizontalPodAutoscalerCondition::setStatus)
                                .keep(
                                        HorizontalPodAutoscalerCondition::getReason,
                                        HorizontalPodAutoscalerCondition::setReason));
        var pending = Projection.of(PodStatus::new)
                .keepEach(
                        PodStatus::getConditions,
                        PodStatus::setConditions,
                        Projection.of(PodCondition::new).keep(PodCondition::getReason, PodCondition::setReason));
        var deployment = Projection.of(Deployment::new)
                .keepPart(
                        Deployment::getSpec,
                        Deployment::setSpec,
                        Projection.of(DeploymentSpec::new)
                                .keepPart(DeploymentSpec::getTemplate, DeploymentSpec::setTemplate, TEMPLATE))
                .keepPart(
                        Deployment::getStatus,
                        Deployment::setStatus,
                        Projection.of(DeploymentStatus::new)
                                .keep(DeploymentStatus::getAvailableReplicas, DeploymentStatus::setAvailableReplicas));
        var statefulSet = Projection.of(StatefulSetSpec::new)
                .keepPart(StatefulSetSpec::getTemplate, StatefulSetSpec::setTemplate, TEMPLATE);
        return List.of(
                new CachedKind<>(
                        HorizontalPodAutoscaler.class,
                        ALL,
                        Projection.of(HorizontalPodAutoscaler::new)
                                .keep(HorizontalPodAutoscaler::getSpec, HorizontalPodAutoscaler::setSpec)
                                .keepPart(
                                        HorizontalPodAutoscaler::getStatus,
                                        HorizontalPodAutoscaler::setStatus,
                                        scaling)),
                new CachedKind<>(Deployment.class, ALL, deployment),
                new CachedKind<>(
                        StatefulSet.class,
                        ALL,
                        Projection.of(StatefulSet::new)
                                .keepPart(StatefulSet::getSpec, StatefulSet::setSpec, statefulSet)),
                new CachedKind<>(
                        PodDisruptionBudget.class,
                        ALL,
                        Projection.of(PodDisruptionBudget::new)
                                .keep(PodDisruptionBudget::getSpec, PodDisruptionBudget::setSpec)),
                new CachedKind<>(
                        Pod.class,
                        new CachedKind.Selection(null, null, Map.of("status.phase", "Pending")),
                        Projection.of(Pod::new).keepPart(Pod::getStatus, Pod::setStatus, pending)));
    }

    private static List<CachedKind<?>> jobsNodesAndApiServices() {
        var job = Projection.of(JobStatus::new)
                .keep(JobStatus::getReady, JobStatus::setReady)
                .keepEach(
                        JobStatus::getConditions,
                        JobStatus::setConditions,
                        Projection.of(JobCondition::new)
                                .keep(JobCondition::getType, JobCondition::setType)
                                .keep(JobCondition::getStatus, JobCondition::setStatus)
                                .keep(JobCondition::getReason, JobCondition::setReason));
        var node = Projection.of(Node::new)
                .keepPart(
                        Node::getSpec,
                        Node::setSpec,
                        Projection.of(NodeSpec::new).keep(NodeSpec::getUnschedulable, NodeSpec::setUnschedulable))
                .keepPart(
                        Node::getStatus,
                        Node::setStatus,
                        Projection.of(NodeStatus::new).keep(NodeStatus::getAllocatable, NodeStatus::setAllocatable));
        var api = Projection.of(APIService::new)
                .keepPart(
                        APIService::getSpec,
                        APIService::setSpec,
                        Projection.of(APIServiceSpec::new).keep(APIServiceSpec::getGroup, APIServiceSpec::setGroup))
                .keepPart(
                        APIService::getStatus,
                        APIService::setStatus,
                        Projection.of(APIServiceStatus::new)
                                .keepEach(
                                        APIServiceStatus::getConditions,
                                        APIServiceStatus::setConditions,
                                        Projection.of(APIServiceCondition::new)
                                                .keep(APIServiceCondition::getType, APIServiceCondition::setType)
                                                .keep(APIServiceCondition::getStatus, APIServiceCondition::setStatus)));
        return List.of(
                new CachedKind<>(
                        Job.class, MANAGED, Projection.of(Job::new).keepPart(Job::getStatus, Job::setStatus, job)),
                new CachedKind<>(Node.class, ALL, node),
                new CachedKind<>(APIService.class, ALL, api));
    }
}
