package com.example.tenant.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides whether the cluster has room for a new or raised quota. */
public final class Overcommit {
    public static final List<String> RESOURCES = List.of("cpu", "memory");

    private Overcommit() {}

    /** The quota to apply, and any shortage: an error if {@code refused}, otherwise a warning. */
    public record Verdict(
            Map<String, Quantity> hard, @Nullable String shortage, boolean refused) {}

    /**
     * Judges one namespace's quota.
     *
     * @param earlier the quota in force; null for a new namespace
     * @param others what all other namespaces' quotas request, by resource
     * @param allocatable the total of the schedulable nodes, by resource; empty while no node is known
     */
    public static Verdict judge(
            Map<String, Quantity> wanted,
            @Nullable Map<String, Quantity> earlier,
            Map<String, BigDecimal> others,
            Map<String, BigDecimal> allocatable,
            Installation.Capacity settings) {
        List<String> shortages = new ArrayList<>();
        boolean refused = false;
        for (String resource : RESOURCES) {
            String key = "requests." + resource;
            BigDecimal requested = Quantities.value(wanted.get(key));
            BigDecimal before = Quantities.value(Optionals.orEmpty(earlier).get(key));
            boolean raised = requested.compareTo(before) > 0;
            if (settings.mode() == Installation.Enforcement.OFF || !raised) {
                continue;
            }
            boolean large = requested.compareTo(Quantities.value(Defaults.QUOTA.get(key))) > 0;
            BigDecimal capacity = settings.ceiling().containsKey(resource)
                    ? Quantities.value(settings.ceiling().get(resource))
                    : allocatable.get(resource);
            if (capacity == null) {
                if (large) {
                    shortages.add(key + " " + Quantities.text(key, requested) + " is requested, and no node is known");
                }
                continue;
            }
            BigDecimal free =
                    capacity.multiply(settings.overcommit()).subtract(others.getOrDefault(resource, BigDecimal.ZERO));
            if (requested.compareTo(free) > 0) {
                shortages.add(key + " " + Quantities.text(key, requested) + " is requested, and "
                        + Quantities.text(key, free.max(BigDecimal.ZERO)) + " is free");
                refused |= large && settings.mode() == Installation.Enforcement.ENFORCE;
            }
        }
        Map<String, Quantity> hard = new TreeMap<>(wanted);
        if (refused) {
            Map<String, Quantity> fallback = requireNonNullElse(earlier, Defaults.QUOTA);
            hard.replaceAll((key, amount) ->
                    Quantities.smaller(amount, fallback.getOrDefault(key, Defaults.QUOTA.getOrDefault(key, amount))));
        }
        return new Verdict(hard, shortages.isEmpty() ? null : String.join("; ", shortages), refused);
    }
}
