package com.example.tenant.database;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.ExtraVolumes;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Reason;
import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How much of its namespace's quota a database uses, and whether it fits that quota and the LimitRange. */
public final class QuotaUsage {
    private QuotaUsage() {}

    /** The whole database's usage, by quota key. */
    public static Map<String, BigDecimal> of(DatabaseSettings settings) {
        int poolers = settings.pooler() == null ? 0 : settings.pooler().instances();
        Map<String, BigDecimal> used = ofPods(parts(settings), settings.instances() + poolers);
        used.putAll(ofVolumes(settings, settings.instances()));
        JsonNode services = settings.overlay().accepted().get("managed.services");
        used.put(
                "services",
                BigDecimal.valueOf((poolers == 0 ? 3L : 4L)
                        + services.path("additional").size()
                        - services.path("disabledDefaultServices").size()));
        return used;
    }

    /** The usage of the pods of {@code count} instances. */
    public static Map<String, BigDecimal> ofInstances(DatabaseSettings settings, int count) {
        return ofPods(instanceParts(settings, count), count);
    }

    /** The usage of the pooler's pods that are not running yet. */
    public static Map<String, BigDecimal> ofMissingPoolers(DatabaseSettings settings, int running) {
        DatabaseSettings.Pooling pooler = settings.pooler();
        if (pooler == null || running >= pooler.instances()) {
            return Map.of();
        }
        int missing = pooler.instances() - running;
        return ofPods(List.of(new Part("pooler", missing, pooler.resources())), missing);
    }

    /** The usage of the volumes of that many instances. */
    public static Map<String, BigDecimal> ofVolumes(DatabaseSettings settings, int instances) {
        Collection<Quantity> volumes = volumes(settings).values();
        return Map.of(
                "persistentvolumeclaims", BigDecimal.valueOf((long) instances * volumes.size()),
                "requests.storage",
                        volumes.stream().map(size -> times(size, instances)).reduce(BigDecimal.ZERO, BigDecimal::add));
    }

    private static Map<String, BigDecimal> ofPods(List<Part> parts, int pods) {
        Map<String, BigDecimal> used = new TreeMap<>(Map.of("pods", BigDecimal.valueOf(pods)));
        for (Part part : parts) {
            var requests = part.resources().getRequests();
            var limits = part.resources().getLimits();
            requests.forEach((key, each) -> used.merge("requests." + key, times(each, part.count()), BigDecimal::add));
            limits.forEach((key, each) -> used.merge("limits." + key, times(each, part.count()), BigDecimal::add));
        }
        for (String resource : List.of("cpu", "memory")) {
            used.put(resource, used.getOrDefault("requests." + resource, BigDecimal.ZERO));
        }
        return used;
    }

    /** Throws a {@link Problem} that names the first thing that does not fit. */
    public static void requireFit(
            DatabaseSettings settings, Map<String, Quantity> quota, List<LimitsSpec.Limit> limits) {
        of(settings).forEach((key, needed) -> {
            if (quota.containsKey(key) && needed.compareTo(Quantities.value(quota.get(key))) > 0) {
                throw new Problem(
                        Reason.DATABASE_EXCEEDS_QUOTA,
                        "the database needs " + key + " " + Quantities.text(key, needed) + ", and the quota allows "
                                + quota.get(key) + "; raise resourceQuota.hard or make the database smaller");
            }
        });
        for (LimitsSpec.Limit limit : limits) {
            if (limit.type().equals("PersistentVolumeClaim")) {
                volumes(settings).forEach((volume, size) -> requireWithin(volume, Map.of("storage", size), limit));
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
            boolean large = Quantities.exceeds(amount, max);
            if (large || Quantities.exceeds(min, amount)) {
                throw new Problem(
                        Reason.DATABASE_EXCEEDS_LIMITS,
                        "the database's " + part + " has " + key + " " + amount + ", and the limits allow "
                                + (large ? "at most " + max : "at least " + min)
                                + "; change limitRange.limits or the database's size");
            }
        });
    }

    /** The volume sizes of one instance. */
    private static Map<String, Quantity> volumes(DatabaseSettings settings) {
        Map<String, Quantity> volumes =
                new TreeMap<>(ExtraVolumes.sizes(settings.overlay().accepted()));
        volumes.put("volume", settings.size());
        return volumes;
    }

    private record Part(String name, int count, ResourceRequirements resources) {}

    private static List<Part> instanceParts(DatabaseSettings settings, int count) {
        List<Part> parts = new ArrayList<>(List.of(new Part("instance", count, settings.resources())));
        if (settings.backup() != null && settings.backup().store() != null) {
            parts.add(new Part("backup sidecar", count, settings.sidecar()));
        }
        return parts;
    }

    private static List<Part> parts(DatabaseSettings settings) {
        List<Part> parts = instanceParts(settings, settings.instances());
        if (settings.pooler() != null) {
            parts.add(new Part(
                    "pooler", settings.pooler().instances(), settings.pooler().resources()));
        }
        return parts;
    }

    private static BigDecimal times(Quantity amount, int count) {
        return Quantities.value(amount).multiply(BigDecimal.valueOf(count));
    }
}
