package com.example.tenant.settings;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.api.Sizing;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The built-in defaults, which class, Tenant and environment override. */
public final class Defaults {
    public static final Map<String, Quantity> QUOTA = Quantities.of(
            "requests.cpu", "10",
            "requests.memory", "20Gi",
            "limits.cpu", "20",
            "limits.memory", "40Gi",
            "persistentvolumeclaims", "10",
            "pods", "50",
            "services", "20",
            "secrets", "100",
            "configmaps", "100");
    public static final List<LimitsSpec.Limit> LIMITS = List.of(
            new LimitsSpec.Limit(
                    "Container",
                    compute("500m", "512Mi"),
                    compute("100m", "128Mi"),
                    compute("10m", "32Mi"),
                    compute("4", "8Gi"),
                    null),
            new LimitsSpec.Limit(
                    "PersistentVolumeClaim",
                    null,
                    null,
                    Quantities.of("storage", "1Gi"),
                    Quantities.of("storage", "100Gi"),
                    null));
    public static final Sizing.Resources INSTANCE = new Sizing.Resources(compute("100m", "256Mi"), compute("1", "1Gi"));
    public static final Sizing.Resources SIDECAR = new Sizing.Resources(compute("50m", "128Mi"), compute("1", "512Mi"));
    public static final Sizing.Resources POOLER =
            new Sizing.Resources(compute("50m", "64Mi"), compute("500m", "256Mi"));
    public static final Quantity STORAGE = new Quantity("10Gi");

    private Defaults() {}

    private static Map<String, Quantity> compute(String cpu, String memory) {
        return Quantities.of("cpu", cpu, "memory", memory);
    }

    /** Fills in missing requests and limits, adjusting a default so that no request exceeds its limit. */
    public static ResourceRequirements resources(Sizing.@Nullable Resources given, Sizing.Resources defaults) {
        Map<String, Quantity> requests = new TreeMap<>(Optionals.orEmpty(given == null ? null : given.requests()));
        Map<String, Quantity> limits = new TreeMap<>(Optionals.orEmpty(given == null ? null : given.limits()));
        Optionals.orEmpty(defaults.requests())
                .forEach((key, usual) ->
                        requests.putIfAbsent(key, Quantities.smaller(usual, limits.getOrDefault(key, usual))));
        Optionals.orEmpty(defaults.limits())
                .forEach((key, usual) ->
                        limits.putIfAbsent(key, Quantities.larger(usual, requests.getOrDefault(key, usual))));
        var resources = new ResourceRequirements();
        resources.setRequests(requests);
        resources.setLimits(limits);
        return resources;
    }
}
