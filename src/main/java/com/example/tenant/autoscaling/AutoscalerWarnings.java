package com.example.tenant.autoscaling;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Autoscaler;
import com.example.tenant.k8s.Selectors;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds what would keep the autoscalers of one {@code autoscaling} entry from working. */
public final class AutoscalerWarnings {
    private final Autoscaler entry;
    private final Workloads workloads;
    private final String target;
    private final List<Finding> findings = new ArrayList<>();

    private AutoscalerWarnings(Autoscaler entry, Workloads workloads) {
        this.entry = entry;
        this.workloads = workloads;
        this.target = Workloads.key(entry);
    }

    public static List<Finding> of(Autoscaler entry, Workloads workloads) {
        var check = new AutoscalerWarnings(entry, workloads);
        check.conflictingAutoscalers();
        PodTemplateSpec template = workloads.templates().get(check.target);
        if (template == null) {
            check.warn(Reason.TARGET_MISSING, "does not exist");
        } else {
            Map<String, String> labels = template.getMetadata() == null
                    ? Map.of()
                    : template.getMetadata().getLabels();
            check.unschedulable(labels);
            if (entry.maxReplicas() != null) {
                check.requests(template);
                check.disruptionBudgets(labels);
            }
        }
        if (entry.maxReplicas() != null) {
            check.metricsApis();
            check.atMaxReplicas(entry.maxReplicas());
        }
        return check.findings;
    }

    private void warn(Reason reason, String message) {
        findings.add(Finding.failed(ConditionType.AUTOSCALING, reason, target + " " + message));
    }

    private void conflictingAutoscalers() {
        var horizontal = workloads.horizontal().stream().filter(other -> {
            var scaled = other.getSpec().getScaleTargetRef();
            return target.equals(scaled.getKind() + "/" + scaled.getName());
        });
        var vertical = workloads.vertical().stream().filter(other -> {
            var scaled = other.getSpec().getTargetRef();
            return scaled != null && target.equals(scaled.getKind() + "/" + scaled.getName());
        });
        Stream.concat(horizontal, vertical)
                .filter(other -> MetadataKeys.owner(other) == null)
                .forEach(other -> warn(
                        Reason.AUTOSCALER_CONFLICT,
                        "is also scaled by the " + other.getKind() + " "
                                + other.getMetadata().getName() + "; delete one of them"));
    }

    private void requests(PodTemplateSpec template) {
        HorizontalAutoscalers.metrics(entry).stream()
                .flatMap(metric -> Stream.of(metric.resource(), metric.containerResource()))
                .filter(Objects::nonNull)
                .filter(metric -> metric.target().type().equals("Utilization"))
                .forEach(metric -> {
                    for (Container container : AutoscalerBudgets.containers(template)) {
                        ResourceRequirements own =
                                requireNonNullElse(container.getResources(), new ResourceRequirements());
                        boolean measured =
                                metric.container() == null || metric.container().equals(container.getName());
                        if (measured
                                && !own.getRequests().containsKey(metric.name())
                                && !own.getLimits().containsKey(metric.name())) {
                            warn(
                                    Reason.TARGET_HAS_NO_REQUESTS,
                                    "requests no " + metric.name() + " for its container " + container.getName()
                                            + ", so " + metric.target().averageUtilization()
                                            + "% refers to the LimitRange's default, if any; give it a request");
                        }
                    }
                });
    }

    private void metricsApis() {
        HorizontalAutoscalers.metrics(entry).stream()
                .map(metric -> switch (metric.type()) {
                    case "Pods", "Object" -> "custom.metrics.k8s.io";
                    case "External" -> "external.metrics.k8s.io";
                    default -> "metrics.k8s.io";
                })
                .distinct()
                .filter(group -> !workloads.metricsApis().contains(group))
                .forEach(group -> warn(
                        Reason.METRICS_API_MISSING,
                        "needs the API " + group + ", which is not available; install a server for it"));
    }

    private void atMaxReplicas(int maximum) {
        String own =
                HorizontalAutoscalers.name(entry.target().kind(), entry.target().name());
        if (workloads.horizontal().stream()
                .filter(autoscaler -> autoscaler.getMetadata().getName().equals(own) && autoscaler.getStatus() != null)
                .flatMap(autoscaler -> autoscaler.getStatus().getConditions().stream())
                .anyMatch(condition ->
                        "True".equals(condition.getStatus()) && "TooManyReplicas".equals(condition.getReason()))) {
            warn(
                    Reason.PINNED_AT_MAXIMUM,
                    "is at its maximum of " + maximum + " replicas and needs more; raise maxReplicas");
        }
    }

    private void disruptionBudgets(Map<String, String> labels) {
        int replicas = HorizontalAutoscalers.minReplicas(entry);
        for (PodDisruptionBudget budget : workloads.budgets()) {
            IntOrString kept = budget.getSpec().getMinAvailable();
            IntOrString spared = budget.getSpec().getMaxUnavailable();
            boolean none =
                    kept != null ? pods(kept, replicas) >= replicas : spared != null && pods(spared, replicas) == 0;
            if (none
                    && budget.getSpec().getSelector() != null
                    && Selectors.match(budget.getSpec().getSelector(), labels)) {
                warn(
                        Reason.NO_EVICTION_ALLOWED,
                        "cannot be evicted at " + replicas + " replicas under the PodDisruptionBudget "
                                + budget.getMetadata().getName()
                                + ", so no node can be drained; raise minReplicas or loosen the budget");
            }
        }
    }

    /** Kubernetes rounds a budget's percentages up. */
    private static int pods(IntOrString amount, int replicas) {
        return amount.getIntVal() != null
                ? amount.getIntVal()
                : (Integer.parseInt(amount.getStrVal().replace("%", "")) * replicas + 99) / 100;
    }

    private void unschedulable(Map<String, String> labels) {
        long count = workloads.pending().stream()
                .filter(pod -> pod.getMetadata().getLabels().entrySet().containsAll(labels.entrySet())
                        && pod.getStatus() != null
                        && pod.getStatus().getConditions().stream()
                                .anyMatch(condition -> "Unschedulable".equals(condition.getReason())))
                .count();
        if (count > 0) {
            warn(
                    Reason.PODS_UNSCHEDULABLE,
                    "has " + count + " Pending for lack of a node; add nodes, or let the Cluster Autoscaler add them");
        }
    }
}
