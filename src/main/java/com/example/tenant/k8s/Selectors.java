package com.example.tenant.k8s;

import com.example.tenant.util.Problem;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and evaluates Kubernetes label selectors. */
public final class Selectors {
    private static final Pattern COMMA_OUTSIDE_PARENTHESES = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern REQUIREMENT = Pattern.compile(
            "!\\s*(?<absent>[\\w./-]+)|(?<key>[\\w./-]+)(?:\\s*(?<sign>==?|!=)\\s*(?<value>[\\w.-]*)|\\s+(?<word>in|notin)\\s*\\((?<values>[\\w.,\\s-]+)\\))?");

    private Selectors() {}

    /** Reads a selector as kubectl takes it. Throws a {@link Problem} if it is none. */
    public static LabelSelector parse(String text) {
        return new LabelSelectorBuilder()
                .withMatchExpressions(Stream.of(COMMA_OUTSIDE_PARENTHESES.split(text, -1))
                        .map(Selectors::requirement)
                        .toList())
                .build();
    }

    private static LabelSelectorRequirement requirement(String text) {
        Matcher parts = REQUIREMENT.matcher(text.strip());
        if (!parts.matches()) {
            throw new Problem(
                    "\"" + text
                            + "\" is not a label selector: write one such as tier=gold, tier!=free or 'tier in (gold, silver)'");
        }
        if (parts.group("absent") != null) {
            return new LabelSelectorRequirement(parts.group("absent"), "DoesNotExist", List.of());
        }
        String values = parts.group(parts.group("word") == null ? "value" : "values");
        if (values == null) {
            return new LabelSelectorRequirement(parts.group("key"), "Exists", List.of());
        }
        boolean negated = "!=".equals(parts.group("sign")) || "notin".equals(parts.group("word"));
        return new LabelSelectorRequirement(
                parts.group("key"),
                negated ? "NotIn" : "In",
                Stream.of(values.split(",", -1)).map(String::strip).toList());
    }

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
