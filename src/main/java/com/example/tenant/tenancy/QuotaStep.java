package com.example.tenant.tenancy;

import com.example.tenant.api.LimitsSpec;
import com.example.tenant.database.QuotaUsage;
import com.example.tenant.k8s.Kube;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.Names;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.settings.Defaults;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.status.ConditionType;
import com.example.tenant.status.ReconcileContext;
import com.example.tenant.status.RefusedEntries;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Reason;
import com.example.tenant.util.Shell;
import io.cnpg.postgresql.v1.Cluster;
import io.fabric8.kubernetes.api.model.LimitRange;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies an environment's ResourceQuota and LimitRange. An entry that the API server refuses is left out. */
@Shell
public record QuotaStep(Kube kube, CapacityLedger capacity) {
    /** A quota or limit that the running database exceeds is not applied, since its pods could not restart. */
    public void run(ReconcileContext context, EnvironmentSettings environment, @Nullable DatabaseSettings database) {
        EnvironmentId id = environment.id();
        ResourceQuota stored = kube.caches().get(ResourceQuota.class, id.namespace(), Names.QUOTA);
        if (stored != null
                && database != null
                && kube.caches().get(Cluster.class, id.namespace(), database.clusterName()) != null) {
            QuotaUsage.requireFit(database, environment.quota(), environment.limits());
        }
        context.attempt(ConditionType.QUOTA, id.namespace(), () -> limits(environment));
        Map<String, Quantity> inForce = stored == null ? null : stored.getSpec().getHard();
        Overcommit.Verdict verdict = capacity.admit(id.namespace(), environment.quota(), inForce);
        Map<String, Quantity> fallback = new TreeMap<>(Defaults.QUOTA);
        fallback.putAll(Optionals.orEmpty(inForce));
        fallback.keySet().retainAll(verdict.hard().keySet());
        Function<List<String>, ResourceQuota> with =
                keys -> Quotas.quota(id, RefusedEntries.overlaid(fallback, verdict.hard(), keys));
        Map<String, String> refused =
                kube.applier().applyAccepted(verdict.hard().keySet(), with, kube.applier()::apply);
        RefusedEntries.report(refused, key -> "the quota " + key);
        if (verdict.refused()) {
            throw new Problem(
                    Reason.INSUFFICIENT_CAPACITY,
                    verdict.shortage() + "; add nodes, lower other quotas, or raise the installation's overcommit");
        }
        if (verdict.shortage() != null) {
            kube.warn(context.tenant(), Reason.OVERCOMMITTED, id.namespace() + ": " + verdict.shortage());
        }
    }

    private void limits(EnvironmentSettings environment) {
        Map<String, LimitsSpec.Limit> wanted = byType(environment.limits());
        Function<List<String>, LimitRange> with = types -> Quotas.limits(
                environment.id(),
                RefusedEntries.overlaid(byType(Defaults.LIMITS), wanted, types).values());
        Map<String, String> refused = kube.applier().applyAccepted(wanted.keySet(), with, kube.applier()::apply);
        RefusedEntries.report(refused, type -> "the limit of type " + type);
    }

    private static Map<String, LimitsSpec.Limit> byType(List<LimitsSpec.Limit> limits) {
        return new TreeMap<>(limits.stream().collect(Collectors.toMap(LimitsSpec.Limit::type, limit -> limit)));
    }
}
