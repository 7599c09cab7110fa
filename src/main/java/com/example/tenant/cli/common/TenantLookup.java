package com.example.tenant.cli.common;

import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Problem;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the Tenant and the databases that a command names. */
public final class TenantLookup {
    private TenantLookup() {}

    public static Tenant tenant(LiveView cluster, String name) {
        return cluster.find(Tenant.class, name)
                .orElseThrow(() ->
                        new Problem("there is no Tenant " + name + "; kubectl tenant archive list shows deleted ones"));
    }

    /** The databases that have backups: of the one environment, or of all. */
    public static List<TenantStatus.DatabaseInfo> databases(Tenant tenant, @Nullable String environment) {
        TenantStatus status = TenantStatus.of(tenant);
        List<TenantStatus.DatabaseInfo> all = Optionals.orEmpty(status.postgres()).stream()
                .filter(database -> database.archive() != null)
                .toList();
        if (all.isEmpty()) {
            throw new Problem(tenant.name() + " has no database with backups");
        }
        return inEnvironment(tenant.name(), environment, all, TenantStatus.DatabaseInfo::environment);
    }

    /** Those of the one environment, or all. Throws if only other environments have any. */
    public static <T> List<T> inEnvironment(
            String tenant, @Nullable String environment, List<T> all, Function<T, String> environmentOf) {
        if (environment == null || all.isEmpty()) {
            return all;
        }
        List<String> withBackups = all.stream().map(environmentOf).toList();
        if (!withBackups.contains(environment)) {
            throw new Problem(tenant + " has no backups of an environment " + environment + "; write one of "
                    + String.join(", ", new TreeSet<>(withBackups)));
        }
        return all.stream()
                .filter(one -> environment.equals(environmentOf.apply(one)))
                .toList();
    }

    /** Throws if that leaves several. */
    public static TenantStatus.DatabaseInfo oneDatabase(Tenant tenant, @Nullable String environment) {
        List<TenantStatus.DatabaseInfo> databases = databases(tenant, environment);
        if (databases.size() > 1) {
            throw new Problem(tenant.name() + " has several databases; name one with --environment");
        }
        return databases.get(0);
    }
}
