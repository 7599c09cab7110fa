package com.example.tenant.autoscaling;

import com.example.tenant.api.Autoscaler;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.naming.Component;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.autoscaling.v2.CrossVersionObjectReference;
import io.k8s.autoscaling.v1.VerticalPodAutoscaler;
import io.k8s.autoscaling.v1.VerticalPodAutoscalerSpec;
import io.k8s.autoscaling.v1.verticalpodautoscalerspec.ResourcePolicy;
import io.k8s.autoscaling.v1.verticalpodautoscalerspec.TargetRef;
import io.k8s.autoscaling.v1.verticalpodautoscalerspec.UpdatePolicy;
import io.k8s.autoscaling.v1.verticalpodautoscalerspec.resourcepolicy.ContainerPolicies;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A VerticalPodAutoscaler for each entry with {@code vertical}, and for a database that asks for recommendations. */
public final class VerticalAutoscalers {
    private VerticalAutoscalers() {}

    public static List<VerticalPodAutoscaler> desired(EnvironmentSettings environment) {
        List<VerticalPodAutoscaler> autoscalers = new ArrayList<>();
        for (Autoscaler entry : environment.autoscaling()) {
            if (entry.vertical() != null) {
                var target = entry.target();
                autoscalers.add(autoscaler(environment, "apps/v1", target.kind(), target.name(), entry.vertical()));
            }
        }
        if (environment.hasDatabase() && environment.postgres().vertical() != null) {
            autoscalers.add(
                    autoscaler(environment, Cnpg.GROUP + "/v1", "Cluster", environment.clusterName(), "Recommend"));
        }
        return autoscalers;
    }

    private static VerticalPodAutoscaler autoscaler(
            EnvironmentSettings environment, String apiVersion, String kind, String name, String mode) {
        var bounds = new ContainerPolicies();
        bounds.setContainerName("*");
        environment.limits().stream()
                .filter(limit -> limit.type().equals("Container"))
                .forEach(limit -> {
                    bounds.setMinAllowed(compute(limit.min()));
                    bounds.setMaxAllowed(compute(limit.max()));
                });
        var spec = new VerticalPodAutoscalerSpec();
        spec.setTargetRef(Json.as(new CrossVersionObjectReference(apiVersion, kind, name), TargetRef.class));
        spec.setUpdatePolicy(new UpdatePolicy());
        spec.getUpdatePolicy().setUpdateMode(mode.equals("Recommend") ? "Off" : mode);
        spec.setResourcePolicy(new ResourcePolicy());
        spec.getResourcePolicy().setContainerPolicies(List.of(bounds));
        var autoscaler = new VerticalPodAutoscaler();
        autoscaler.setMetadata(
                environment.id().metadata(HorizontalAutoscalers.name(kind, name), Component.AUTOSCALING));
        autoscaler.setSpec(spec);
        return autoscaler;
    }

    private static Map<String, IntOrString> compute(@Nullable Map<String, Quantity> amounts) {
        Map<String, IntOrString> compute = new TreeMap<>();
        Optionals.orEmpty(amounts)
                .forEach((resource, amount) -> compute.put(resource, new IntOrString(amount.toString())));
        compute.keySet().retainAll(Set.of("cpu", "memory"));
        return compute;
    }

    public static List<TenantStatus.Recommendation> recommendations(
            EnvironmentId id, VerticalPodAutoscaler autoscaler) {
        TargetRef target = autoscaler.getSpec().getTargetRef();
        return Json.tree(autoscaler.getStatus())
                .at("/recommendation/containerRecommendations")
                .valueStream()
                .map(advice -> new TenantStatus.Recommendation(
                        id.environment(),
                        target.getKind() + "/" + target.getName(),
                        advice.path("containerName").asText(),
                        advice.at("/target/cpu").asText(null),
                        advice.at("/target/memory").asText(null)))
                .toList();
    }
}
