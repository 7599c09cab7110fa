package com.example.tenant.operator;

import com.example.tenant.autoscaling.Budgets;
import com.example.tenant.autoscaling.Hindrances;
import com.example.tenant.autoscaling.HorizontalAutoscalers;
import com.example.tenant.autoscaling.VerticalAutoscalers;
import com.example.tenant.autoscaling.Workloads;
import com.example.tenant.kube.Caches;
import com.example.tenant.kube.Kube;
import com.example.tenant.model.Aspect;
import com.example.tenant.model.Component;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Finding;
import com.example.tenant.model.Names;
import com.example.tenant.model.Site;
import io.fabric8.kubernetes.api.model.APIService;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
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
record AutoscalingStep(Kube kube, Lookups lookups, boolean nodePools) {

    void run(Pass pass, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        Site site = environment.site();
        String namespace = site.namespace();
        List<HasMetadata> desired = new ArrayList<>(HorizontalAutoscalers.desired(environment));
        desired.addAll(VerticalAutoscalers.desired(environment));
        kube.applier()
                .prune(
                        namespace,
                        Component.AUTOSCALING,
                        desired,
                        List.of(HorizontalPodAutoscaler.class, VerticalPodAutoscaler.class));
        if (Utils.isNotNullOrEmpty(environment.nodePool()) && !nodePools) {
            pass.report.add(Finding.failed(
                            Aspect.AUTOSCALING,
                            "NodePoolsOff",
                            "nodePool has no effect until the chart's nodePools.label is set")
                    .in(namespace));
        }
        for (HasMetadata autoscaler : desired) {
            pass.attempt(Aspect.AUTOSCALING, namespace, () -> {
                if (kube.applier().apply(autoscaler) instanceof VerticalPodAutoscaler vertical) {
                    VerticalAutoscalers.recommendations(site, vertical).forEach(pass.report::add);
                }
            });
        }
        if (environment.autoscaling().isEmpty()) {
            return;
        }
        Workloads workloads = workloads(site);
        environment.autoscaling().forEach(entry -> pass.add(namespace, Hindrances.of(entry, workloads)));
        ResourceQuota quota = kube.caches().get(ResourceQuota.class, namespace, Names.QUOTA);
        pass.add(
                namespace,
                Budgets.quota(
                        environment,
                        quota == null ? environment.quota() : quota.getSpec().getHard(),
                        database,
                        workloads));
        if (database != null) {
            pass.add(
                    namespace,
                    Budgets.connections(environment, database).stream().toList());
        }
    }

    private Workloads workloads(Site site) {
        Caches caches = kube.caches();
        String namespace = site.namespace();
        lookups.follow(site.tenant(), Workloads.class, namespace);
        lookups.follow(site.tenant(), APIService.class, "");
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
