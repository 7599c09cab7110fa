package com.example.tenant.autoscaling;

import com.example.tenant.api.Autoscaler;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The objects in a namespace that affect its autoscalers.
 *
 * @param templates the pod template of each Deployment and StatefulSet, by kind/name
 * @param metricsApis the groups of the metrics APIs that are available
 */
public record Workloads(
        Map<String, PodTemplateSpec> templates,
        List<HorizontalPodAutoscaler> horizontal,
        List<VerticalPodAutoscaler> vertical,
        List<PodDisruptionBudget> budgets,
        List<Pod> pending,
        Set<String> metricsApis) {
    static String key(Autoscaler entry) {
        return entry.target().kind() + "/" + entry.target().name();
    }
}
