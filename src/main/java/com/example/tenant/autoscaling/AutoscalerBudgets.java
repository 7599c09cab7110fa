package com.example.tenant.autoscaling;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Autoscaler;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.Finding;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Reason;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that the autoscalers, all at their maximum, fit the database's connections and the quota. */
public final class AutoscalerBudgets {
    private static final int SUPERUSER_RESERVED = 3;

    private AutoscalerBudgets() {}

    public static Optional<Finding> connections(EnvironmentSettings environment, DatabaseSettings database) {
        long needed = environment.autoscaling().stream()
                .mapToLong(entry -> (long) requireNonNullElse(entry.maxReplicas(), 0)
                        * requireNonNullElse(entry.connectionsPerReplica(), 0))
                .sum();
        DatabaseSettings.Pooling pooler = database.pooler();
        long usable = pooler != null
                ? pooler.instances() * number(pooler.parameters(), "max_client_conn", 100)
                : number(database.parameters(), "max_connections", 100)
                        - number(database.parameters(), "superuser_reserved_connections", SUPERUSER_RESERVED)
                        - number(database.parameters(), "reserved_connections", 0);
        if (needed <= usable) {
            return Optional.empty();
        }
        String limit = pooler != null
                ? "pooler accepts " + usable + "; raise its max_client_conn"
                : "database has " + usable + " usable; add a pooler, raise max_connections";
        String message = "at maxReplicas the applications open " + needed + " connections, and the " + limit
                + " or lower maxReplicas";
        return Optional.of(Finding.failed(ConditionType.AUTOSCALING, Reason.CONNECTION_BUDGET_EXCEEDED, message));
    }

    private static long number(Map<String, String> parameters, String name, long fallback) {
        String text = parameters.getOrDefault(name, "").strip();
        return text.matches("[0-9]{1,9}") ? Long.parseLong(text) : fallback;
    }

    public static List<Finding> quota(
            EnvironmentSettings environment,
            Map<String, Quantity> hard,
            @Nullable DatabaseSettings database,
            Workloads workloads) {
        Map<String, BigDecimal> applications = new TreeMap<>();
        for (Autoscaler entry : environment.autoscaling()) {
            PodTemplateSpec template = workloads.templates().get(Workloads.key(entry));
            if (entry.maxReplicas() != null && template != null) {
                BigDecimal replicas = BigDecimal.valueOf(entry.maxReplicas());
                applications.merge("pods", replicas, BigDecimal::add);
                for (Container container : containers(template)) {
                    effective(container, environment)
                            .forEach((key, amount) -> applications.merge(
                                    key, Quantities.value(amount).multiply(replicas), BigDecimal::add));
                }
            }
        }
        Map<String, BigDecimal> ofDatabase = database == null ? Map.of() : QuotaUsage.of(database);
        List<Finding> findings = new ArrayList<>();
        applications.forEach((key, amount) -> {
            BigDecimal taken = ofDatabase.getOrDefault(key, BigDecimal.ZERO);
            if (hard.containsKey(key) && amount.add(taken).compareTo(Quantities.value(hard.get(key))) > 0) {
                findings.add(Finding.failed(
                        ConditionType.AUTOSCALING,
                        Reason.QUOTA_BUDGET_EXCEEDED,
                        "at maxReplicas the applications need " + key + " " + Quantities.text(key, amount)
                                + " and the database " + Quantities.text(key, taken) + ", and the quota allows "
                                + hard.get(key) + "; raise the quota or lower maxReplicas"));
            }
        });
        return findings;
    }

    /** The containers that run for the pod's whole life, including native sidecars. */
    static List<Container> containers(PodTemplateSpec template) {
        return Stream.concat(
                        template.getSpec().getContainers().stream(),
                        template.getSpec().getInitContainers().stream()
                                .filter(init -> "Always".equals(init.getRestartPolicy())))
                .toList();
    }

    /** A container's requests and limits by quota key, once the LimitRange has filled them in. */
    private static Map<String, Quantity> effective(Container container, EnvironmentSettings environment) {
        ResourceRequirements own = requireNonNullElse(container.getResources(), new ResourceRequirements());
        Map<String, Quantity> amounts = new TreeMap<>();
        environment.limits().stream()
                .filter(limit -> limit.type().equals("Container"))
                .forEach(limit -> {
                    Optionals.orEmpty(limit.defaultRequest())
                            .forEach((key, amount) -> amounts.put("requests." + key, amount));
                    Optionals.orEmpty(limit.defaultLimit())
                            .forEach((key, amount) -> amounts.put("limits." + key, amount));
                });
        own.getLimits().forEach((key, amount) -> {
            amounts.put("limits." + key, amount);
            amounts.put("requests." + key, amount);
        });
        own.getRequests().forEach((key, amount) -> amounts.put("requests." + key, amount));
        return amounts;
    }
}
