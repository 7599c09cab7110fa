package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "has(self.maxReplicas) || has(self.vertical)", message = "write maxReplicas, vertical or both")
@ValidationRule(
        value =
                "has(self.maxReplicas) || !(has(self.minReplicas) || has(self.cpuUtilization) || has(self.memoryUtilization) || has(self.metrics) || has(self.behavior) || has(self.connectionsPerReplica))",
        message = "these settings are for horizontal scaling: write maxReplicas too")
@ValidationRule(
        value = "!has(self.maxReplicas) || self.?minReplicas.orValue(2) <= self.maxReplicas",
        message = "minReplicas (2 by default) is above maxReplicas: lower minReplicas or raise maxReplicas")
@ValidationRule(
        value =
                "!has(self.maxReplicas) || self.?vertical.orValue('Recommend') == 'Recommend' || (!has(self.cpuUtilization) && !has(self.memoryUtilization) && has(self.metrics) && self.metrics.all(m, m.type != 'Resource' && m.type != 'ContainerResource'))",
        message =
                "a VPA that changes requests fights an HPA on CPU or memory: write vertical: Recommend, or scale on other metrics only")
public record Autoscaler(
        @JsonPropertyDescription("The workload to scale.") @Required
        Scaled target,

        @JsonPropertyDescription("The fewest replicas. 2 by default.") @Min(1) @Nullable
        Integer minReplicas,

        @JsonPropertyDescription("The most replicas. Without it there is no HorizontalPodAutoscaler.")
        @Min(1)
        @Max(100000)
        @Nullable
        Integer maxReplicas,

        @JsonPropertyDescription("The target CPU use, in percent of requests. 60 if no metric is named.")
        @Min(1)
        @Nullable
        Integer cpuUtilization,

        @JsonPropertyDescription("The target memory use, in percent of requests.") @Min(1) @Nullable
        Integer memoryUtilization,

        @JsonPropertyDescription("More metrics, as in autoscaling/v2.") @Size(min = 1, max = 8) @Nullable
        List<Scaling.Metric> metrics,

        @JsonPropertyDescription("How fast to scale, as in autoscaling/v2.")
        Scaling.@Nullable Behavior behavior,

        @JsonPropertyDescription(
                "A VerticalPodAutoscaler: Recommend only advises, Initial sizes new pods, Recreate evicts too.")
        @OneOf({"Recommend", "Initial", "Recreate"})
        @Nullable
        String vertical,

        @JsonPropertyDescription("Database connections per replica. maxReplicas times this must fit the database.")
        @Min(1)
        @Max(100000)
        @Nullable
        Integer connectionsPerReplica) {
    static final String UNIQUE_TARGETS =
            "self.all(a, self.exists_one(b, a.target.name == b.target.name && a.target.kind == b.target.kind))";
    static final String UNIQUE_TARGETS_ADVICE = "a target is listed twice: write one entry for it";

    @ValidationRule(
            value = "self.kind != 'DaemonSet'",
            message = "a DaemonSet runs one pod a node and cannot be scaled: name a Deployment or StatefulSet")
    @ValidationRule(
            value = "self.kind != 'Cluster'",
            message = "a database is not autoscaled: write postgres.instances, or postgres.vertical: Recommend")
    @ValidationRule(
            value = "self.kind in ['Deployment', 'StatefulSet', 'DaemonSet', 'Cluster']",
            message = "write Deployment or StatefulSet as the kind")
    public record Scaled(
            @JsonPropertyDescription("Deployment or StatefulSet.") @Required @Size(max = 16)
            String kind,

            @JsonPropertyDescription("The workload's name.") @Required @Size(max = 63) @Text(Form.OBJECT_NAME)
            String name) {}
}
