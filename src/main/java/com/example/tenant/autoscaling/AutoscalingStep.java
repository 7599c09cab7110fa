package com.example.tenant.autoscaling;

import com.example.tenant.k8s.Caches;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.SharedObjects;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.utils.Utils;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies an environment's autoscalers, and reports what would keep them from working. */
@Shell
public record AutoscalingStep(Kube kube, SharedObjects shared, boolean nodePools) {

    public void run(ReconcileContext context, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        EnvironmentId id = environment.id();
        String namespace = id.namespace();
        List<HasMetadata> desired = new ArrayList<>(HorizontalAutoscalers.desired(environment));
        desired.addAll(VerticalAutoscalers.desired(environment));
        kube.applier()
                .prune(
                        namespace,
                        Component.AUTOSCALING::has,
                        desired,
                        List.of(HorizontalPodAutoscaler.class, VerticalPodAutoscaler.class));
        if (Utils.isNotNullOrEmpty(environment.nodePool()) && !nodePools) {
            context.failure(
                    ConditionType.AUTOSCALING,
                    namespace,
                    Reason.NODE_POOLS_OFF,
                    "nodePool has no effect until the chart's nodePools.label is set");
        }
        for (HasMetadata autoscaler : desired) {
            context.attempt(ConditionType.AUTOSCALING, namespace, () -> {
                if (kube.applier().apply(autoscaler) instanceof VerticalPodAutoscaler vertical) {
                    VerticalAutoscalers.recommendations(id, vertical).forEach(context.report()::add);
                }
            });
        }
        if (environment.autoscaling().isEmpty()) {
            return;
        }
        Workloads workloads = workloads(id);
        environment.autoscaling().forEach(entry -> context.add(namespace, AutoscalerWarnings.of(entry, workloads)));
        ResourceQuota quota = kube.caches().get(ResourceQuota.class, namespace, Names.QUOTA);
        Map<String, Quantity> hard =
                quota == null ? environment.quota() : quota.getSpec().getHard();
        context.add(namespace, AutoscalerBudgets.quota(environment, hard, database, workloads));
        if (database != null) {
            AutoscalerBudgets.connections(environment, database)
                    .ifPresent(finding -> context.add(namespace, List.of(finding)));
        }
    }

    private Workloads workloads(EnvironmentId id) {
        Caches caches = kube.caches();
        String namespace = id.namespace();
        shared.follow(id.tenant(), SharedObjects.WORKLOADS, namespace);
        shared.follow(id.tenant(), APIService.class, "");
        Map<String, PodTemplateSpec> templates = new HashMap<>();
        caches.in(Deployment.class, namespace)
                .forEach(workload -> templates.put(
                        "Deployment/" + workload.getMetadata().getName(),
                        workload.getSpec().getTemplate()));
        caches.in(StatefulSet.class, namespace)
                .forEach(workload -> templates.put(
                        "StatefulSet/" + workload.getMetadata().getName(),
                        workload.getSpec().getTemplate()));
        Set<String> apis = caches.all(APIService.class).stream()
                .filter(api -> api.getStatus() != null
                        && api.getStatus().getConditions().stream()
                                .anyMatch(condition -> condition.getType().equals("Available")
                                        && condition.getStatus().equals("True")))
                .flatMap(api -> Stream.ofNullable(api.getSpec().getGroup()))
                .collect(Collectors.toSet());
        return new Workloads(
                templates,
                caches.in(HorizontalPodAutoscaler.class, namespace),
                caches.in(VerticalPodAutoscaler.class, namespace),
                caches.in(PodDisruptionBudget.class, namespace),
                caches.in(Pod.class, namespace),
                apis);
    }
}
