package com.example.tenant.status;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.TenantArchive;
import com.example.tenant.k8s.Caches;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Problem;
import com.example.tenant.util.Shell;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads objects that tenants share, and records the readers so that a change reconciles only those tenants. */
@Shell
public final class SharedObjects {
    /** With a namespace as the name, this type stands for all its workloads, autoscalers and disruption budgets. */
    public static final Class<?> WORKLOADS = Deployment.class;

    private final Caches caches;
    private final Map<String, Set<String>> interested = new ConcurrentHashMap<>();

    public SharedObjects(Caches caches) {
        this.caches = caches;
    }

    /** Call this before reading the object, so that a change in between is not missed. */
    public void follow(String tenant, Class<?> type, String name) {
        interested.compute(key(type, name), (key, tenants) -> {
            Set<String> all = tenants == null ? ConcurrentHashMap.newKeySet(1) : tenants;
            all.add(tenant);
            return all;
        });
    }

    public Set<String> followers(Class<?> type, String name) {
        return interested.getOrDefault(key(type, name), Set.of());
    }

    public void forget(String tenant) {
        interested
                .keySet()
                .forEach(key -> interested.computeIfPresent(
                        key, (same, tenants) -> tenants.remove(tenant) && tenants.isEmpty() ? null : tenants));
    }

    /** Null if the class is missing, or the environment has no database. */
    @Nullable
    public PostgresClass postgresClass(EnvironmentSettings environment) {
        if (!environment.hasDatabase()) {
            return null;
        }
        follow(environment.id().tenant(), PostgresClass.class, environment.className());
        return caches.get(PostgresClass.class, environment.className());
    }

    /** For the deletion rules: an unreadable class is treated as deleted, so the saved rules still apply. */
    @Nullable
    public PostgresClass readableClass(EnvironmentSettings environment) {
        try {
            return postgresClass(environment);
        } catch (Problem unreadable) {
            return null;
        }
    }

    public Function<String, @Nullable Secret> secrets(String tenant) {
        return name -> {
            follow(tenant, Secret.class, name);
            return caches.sourceSecret(name);
        };
    }

    public Function<String, @Nullable TenantArchive> archives(String tenant) {
        return name -> {
            follow(tenant, TenantArchive.class, name);
            return caches.get(TenantArchive.class, name);
        };
    }

    private static String key(Class<?> type, String name) {
        return type.getSimpleName() + "/" + name;
    }
}
