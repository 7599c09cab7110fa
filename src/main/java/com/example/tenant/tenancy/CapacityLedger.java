package com.example.tenant.tenancy;

import com.example.tenant.k8s.Caches;
import com.example.tenant.settings.Installation;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Quantities;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Totals node capacity and tenants' quotas. Admits one quota at a time, so two cannot take the same free capacity. */
@Shell
public final class CapacityLedger {
    private final Installation.Capacity settings;
    private final Tally nodes = new Tally();
    private final Tally quotas = new Tally();
    private final Set<String> admitted = new HashSet<>();

    public CapacityLedger(Installation.Capacity settings) {
        this.settings = settings;
    }

    public synchronized void observe(Caches.Change change) {
        if (change.object() instanceof Node node) {
            boolean offers = !change.deleted()
                    && node.getStatus() != null
                    && (node.getSpec() == null
                            || !Optionals.isTrue(node.getSpec().getUnschedulable()));
            nodes.set(node.getMetadata().getName(), offers ? node.getStatus().getAllocatable() : Map.of(), "");
        } else if (change.object() instanceof ResourceQuota quota
                && !admitted.contains(quota.getMetadata().getNamespace())
                && !change.deleted()) {
            // Once this process has admitted a quota, an event about it is either late or drift that gets repaired.
            quotas.set(quota.getMetadata().getNamespace(), quota.getSpec().getHard(), "requests.");
        } else if (change.object() instanceof Namespace && change.deleted()) {
            quotas.set(change.object().getMetadata().getName(), Map.of(), "");
            admitted.remove(change.object().getMetadata().getName());
        }
    }

    /** Adds the resulting quota to the total at once, before it is written. */
    public synchronized Overcommit.Verdict admit(
            String namespace, Map<String, Quantity> wanted, @Nullable Map<String, Quantity> stored) {
        // A quota that was deleted or edited by hand is restored, and that is not treated as a new request.
        Map<String, Quantity> earlier =
                quotas.entries.containsKey(namespace) ? new TreeMap<>(Optionals.orEmpty(stored)) : null;
        if (earlier != null) {
            quotas.entry(namespace).forEach((resource, amount) -> earlier.put("requests." + resource, amount));
        }
        admitted.add(namespace);
        quotas.set(namespace, Map.of(), "");
        Overcommit.Verdict verdict = Overcommit.judge(
                wanted, earlier, quotas.total, nodes.entries.isEmpty() ? Map.of() : nodes.total, settings);
        quotas.set(namespace, verdict.hard(), "requests.");
        return verdict;
    }

    private static final class Tally {
        private final Map<String, Map<String, Quantity>> entries = new HashMap<>();
        private final Map<String, BigDecimal> total = new HashMap<>();

        Map<String, Quantity> entry(String name) {
            return entries.getOrDefault(name, Map.of());
        }

        void set(String name, Map<String, Quantity> amounts, String prefix) {
            entry(name)
                    .forEach((resource, amount) ->
                            total.merge(resource, Quantities.value(amount).negate(), BigDecimal::add));
            entries.remove(name);
            for (String resource : Overcommit.RESOURCES) {
                Quantity amount = amounts.get(prefix + resource);
                if (amount != null) {
                    entries.computeIfAbsent(name, key -> new HashMap<>(4)).put(resource, amount);
                    total.merge(resource, Quantities.value(amount), BigDecimal::add);
                }
            }
        }
    }
}
