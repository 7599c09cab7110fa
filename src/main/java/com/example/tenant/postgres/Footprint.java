package com.example.tenant.postgres;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.model.Amounts;
import com.example.tenant.model.DatabaseSettings;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Problem;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a database takes of its namespace's quota, and whether it fits that quota and the limits. */
public final class Footprint {
    private Footprint() {}

    /** By quota key. */
    public static Map<String, BigDecimal> of(DatabaseSettings settings) {
        Map<String, BigDecimal> used = new TreeMap<>();
        int poolers = settings.pooler() == null ? 0 : settings.pooler().instances();
        for (Part part : parts(settings)) {
            part.resources()
                    .getRequests()
                    .forEach((key, amount) ->
                            used.merge("requests." + key, times(amount, part.count()), BigDecimal::add));
            part.resources()
                    .getLimits()
                    .forEach(
                            (key, amount) -> used.merge("limits." + key, times(amount, part.count()), BigDecimal::add));
        }
        for (String resource : List.of("cpu", "memory")) {
            used.put(resource, used.getOrDefault("requests." + resource, BigDecimal.ZERO));
        }
        used.put("pods", BigDecimal.valueOf((long) settings.instances() + poolers));
        used.put("services", BigDecimal.valueOf(poolers == 0 ? 3 : 4));
        used.put("persistentvolumeclaims", BigDecimal.valueOf(settings.instances()));
        used.put("requests.storage", times(settings.size(), settings.instances()));
        return used;
    }

    /** Throws a {@link Problem} that names the first thing that does not fit. */
    public static void requireFit(
            DatabaseSettings settings, Map<String, Quantity> quota, List<LimitsSpec.Limit> limits) {
        of(settings).forEach((key, needed) -> {
            if (quota.containsKey(key) && needed.compareTo(Amounts.value(quota.get(key))) > 0) {
                throw new Problem(
                        "DatabaseExceedsQuota",
                        "the database needs " + key + " " + Amounts.text(key, needed) + ", and the quota allows "
                                + quota.get(key) + "; raise resourceQuota.hard or make the database smaller");
            }
        });
        for (LimitsSpec.Limit limit : limits) {
            if (limit.type().equals("PersistentVolumeClaim")) {
                requireWithin("volume", Map.of("storage", settings.size()), limit);
            } else if (limit.type().equals("Container")) {
                for (Part part : parts(settings)) {
                    requireWithin(part.name(), part.resources().getRequests(), limit);
                    requireWithin(part.name(), part.resources().getLimits(), limit);
                }
            }
        }
    }

    private static void requireWithin(String part, Map<String, Quantity> amounts, LimitsSpec.Limit limit) {
        amounts.forEach((key, amount) -> {
            Quantity min = Optionals.orEmpty(limit.min()).getOrDefault(key, amount);
            Quantity max = Optionals.orEmpty(limit.max()).getOrDefault(key, amount);
            boolean large = Amounts.exceeds(amount, max);
            if (large || Amounts.exceeds(min, amount)) {
                throw new Problem(
                        "DatabaseExceedsLimits",
                        "the database's " + part + " has " + key + " " + amount + ", and the limits allow "
                                + (large ? "at most " + max : "at least " + min)
                                + "; change limitRange.limits or the database's size");
            }
        });
    }

    private record Part(String name, int count, ResourceRequirements resources) {}

    private static List<Part> parts(DatabaseSettings settings) {
        List<Part> parts = new ArrayList<>(List.of(new Part("instance", settings.instances(), settings.resources())));
        if (settings.backup() != null && settings.backup().store() != null) {
            parts.add(new Part("backup sidecar", settings.instances(), settings.sidecar()));
        }
        if (settings.pooler() != null) {
            parts.add(new Part(
                    "pooler", settings.pooler().instances(), settings.pooler().resources()));
        }
        return parts;
    }

    private static BigDecimal times(Quantity amount, int count) {
        return Amounts.value(amount).multiply(BigDecimal.valueOf(count));
    }
}
