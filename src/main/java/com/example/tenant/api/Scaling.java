package com.example.tenant.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The metrics and behaviour of autoscaling/v2, with the bounds that a CRD needs. */
public final class Scaling {
    private Scaling() {}

    public record Metric(
            @JsonPropertyDescription("Which of the other fields is set.")
            @Required
            @OneOf({"Resource", "ContainerResource", "Pods", "Object", "External"})
            String type,

            @JsonPropertyDescription("A resource of the pods.") @Nullable
            ResourceMetric resource,

            @JsonPropertyDescription("A resource of one container.") @Nullable
            ResourceMetric containerResource,

            @JsonPropertyDescription("A custom metric of each pod.") @Nullable
            NamedMetric pods,

            @JsonPropertyDescription("A custom metric of another object.") @Nullable
            NamedMetric object,

            @JsonPropertyDescription("A metric from outside the cluster.") @Nullable
            NamedMetric external) {}

    public record ResourceMetric(
            @JsonPropertyDescription("cpu or memory.") @Required
            String name,

            @JsonPropertyDescription("The container, for containerResource.") @Nullable
            String container,

            @JsonPropertyDescription("The target value.") @Required
            Aim target) {}

    public record NamedMetric(
            @JsonPropertyDescription("The metric.") @Required
            Series metric,

            @JsonPropertyDescription("The object that it describes, for object.") @Nullable
            Described describedObject,

            @JsonPropertyDescription("The target value.") @Required
            Aim target) {}

    public record Series(
            @JsonPropertyDescription("The metric's name.") @Required
            String name,

            @JsonPropertyDescription("Narrows it by labels.") @Nullable
            Selector selector) {}

    public record Described(
            @JsonPropertyDescription("The object's API version.") @Nullable
            String apiVersion,

            @JsonPropertyDescription("Its kind.") @Required String kind,
            @JsonPropertyDescription("Its name.") @Required String name) {}

    public record Aim(
            @JsonPropertyDescription("Which of the other fields is set.")
            @Required
            @OneOf({"Utilization", "Value", "AverageValue"})
            String type,

            @JsonPropertyDescription("Percent of requests, averaged over pods.") @Min(1) @Nullable
            Integer averageUtilization,

            @JsonPropertyDescription("The value, averaged over pods.") @Nullable
            Quantity averageValue,

            @JsonPropertyDescription("The value itself.") @Nullable
            Quantity value) {}

    public record Behavior(
            @JsonPropertyDescription("By default at once, by at most 100% a minute.") @Nullable
            Direction scaleUp,

            @JsonPropertyDescription("By default after 300 s, by one pod a minute.") @Nullable
            Direction scaleDown) {}

    public record Direction(
            @JsonPropertyDescription("How long earlier recommendations are considered before scaling.")
            @Min(0)
            @Max(3600)
            @Nullable
            Integer stabilizationWindowSeconds,

            @JsonPropertyDescription("Which policy wins. Max by default.") @OneOf({"Max", "Min", "Disabled"}) @Nullable
            String selectPolicy,

            @JsonPropertyDescription("Limits on the rate of change.") @Size(min = 1, max = 8) @Nullable
            List<Rate> policies,

            @JsonPropertyDescription("How far a metric may stray before replicas change.") @Nullable
            Quantity tolerance) {}

    public record Rate(
            @JsonPropertyDescription("The unit of value.") @Required @OneOf({"Pods", "Percent"})
            String type,

            @JsonPropertyDescription("The largest change in one period.") @Required @Min(1)
            int value,

            @JsonPropertyDescription("The period's length.") @Required @Min(1) @Max(1800)
            int periodSeconds) {}
}
