package com.example.tenant.k8s;

import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.Map;

/** Evaluates Kubernetes label selectors. */
public final class Selectors {
    private Selectors() {}

    public static boolean match(LabelSelector selector, Map<String, String> labels) {
        return labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
                && selector.getMatchExpressions().stream().allMatch(rule -> {
                    String value = labels.get(rule.getKey());
                    boolean listed = value != null && rule.getValues().contains(value);
                    return switch (rule.getOperator()) {
                        case "In" -> listed;
                        case "NotIn" -> !listed;
                        case "Exists" -> value != null;
                        default -> value == null;
                    };
                });
    }
}
