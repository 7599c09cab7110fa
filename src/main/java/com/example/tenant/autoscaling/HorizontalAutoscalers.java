package com.example.tenant.autoscaling;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Autoscaler;
import com.example.tenant.api.Scaling;
import com.example.tenant.naming.Component;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.autoscaling.v2.CrossVersionObjectReference;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBehavior;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A HorizontalPodAutoscaler for each entry with {@code maxReplicas}. */
public final class HorizontalAutoscalers {
    private static final int DEFAULT_CPU = 60;
    private static final Scaling.Behavior DEFAULT_BEHAVIOR = new Scaling.Behavior(
            new Scaling.Direction(0, "Max", List.of(new Scaling.Rate("Percent", 100, 60)), null),
            new Scaling.Direction(300, "Max", List.of(new Scaling.Rate("Pods", 1, 60)), null));

    private HorizontalAutoscalers() {}

    public static List<HorizontalPodAutoscaler> desired(EnvironmentSettings environment) {
        return environment.autoscaling().stream()
                .filter(entry -> entry.maxReplicas() != null)
                .map(entry -> {
                    var target = entry.target();
                    var spec = new HorizontalPodAutoscalerSpec();
                    spec.setScaleTargetRef(new CrossVersionObjectReference("apps/v1", target.kind(), target.name()));
                    spec.setMinReplicas(minReplicas(entry));
                    spec.setMaxReplicas(entry.maxReplicas());
                    spec.setMetrics(Json.each(metrics(entry), MetricSpec.class));
                    spec.setBehavior(Json.as(
                            Json.merge(DEFAULT_BEHAVIOR, entry.behavior()), HorizontalPodAutoscalerBehavior.class));
                    var autoscaler = new HorizontalPodAutoscaler();
                    autoscaler.setMetadata(
                            environment.id().metadata(name(target.kind(), target.name()), Component.AUTOSCALING));
                    autoscaler.setSpec(spec);
                    return autoscaler;
                })
                .toList();
    }

    static String name(String kind, String target) {
        return target + "-" + kind.toLowerCase(Locale.ROOT);
    }

    static int minReplicas(Autoscaler entry) {
        return requireNonNullElse(entry.minReplicas(), 2);
    }

    static List<Scaling.Metric> metrics(Autoscaler entry) {
        List<Scaling.Metric> metrics = new ArrayList<>();
        if (entry.cpuUtilization() != null) {
            metrics.add(utilization("cpu", entry.cpuUtilization()));
        }
        if (entry.memoryUtilization() != null) {
            metrics.add(utilization("memory", entry.memoryUtilization()));
        }
        metrics.addAll(Optionals.orEmpty(entry.metrics()));
        return metrics.isEmpty() ? List.of(utilization("cpu", DEFAULT_CPU)) : metrics;
    }

    private static Scaling.Metric utilization(String resource, int percent) {
        var metric = new Scaling.ResourceMetric(resource, null, new Scaling.Aim("Utilization", percent, null, null));
        return new Scaling.Metric("Resource", metric, null, null, null, null);
    }
}
