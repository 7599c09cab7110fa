package com.example.tenant.deletion;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.model.DeletionRules;
import com.example.tenant.model.EnvironmentSettings;
import com.example.tenant.model.Marks;
import com.example.tenant.model.Optionals;
import com.example.tenant.model.Site;
import com.example.tenant.model.Times;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a Tenant's spec and state ask to have removed.
 *
 * @param retained what the operator lets go of instead, under {@code policy: Retain}
 */
public record RemovalPlan(List<Removal> removals, List<Removal.Target> retained) {

    /** What is to take a running database's place. */
    public enum Replacement {
        NONE,
        /** Its own past. That is how a mistake is undone, so neither protection nor a grace period delays it. */
        REWIND,
        /** Nothing, or another database's rows: as much a removal as any. */
        OTHER_DATA
    }

    /**
     * One of the tenant's namespaces.
     *
     * @param environment null once it has left the spec
     * @param databaseLeaves whether it holds a database that was disabled
     */
    public record Owned(
            Namespace namespace,
            @Nullable EnvironmentSettings environment,
            @Nullable PostgresClass postgresClass,
            boolean databaseLeaves,
            Replacement replacement) {}

    /** A terminating Tenant's namespaces go together. Other removals are independent of each other. */
    public static RemovalPlan of(Tenant tenant, List<Owned> namespaces, Instant now) {
        Map<String, List<Removal.Target>> groups = new LinkedHashMap<>();
        List<Removal.Target> retained = new ArrayList<>();
        Set<String> leaving = new TreeSet<>();
        for (Owned owned : namespaces) {
            Removal.Target target = target(tenant, owned, now);
            if (target == null) {
                continue;
            }
            String namespace = target.site().namespace();
            boolean committed = isCommitted(tenant, namespace);
            if (target.rules().retain() && !committed) {
                retained.add(target);
                continue;
            }
            groups.computeIfAbsent(
                            tenant.isMarkedForDeletion() ? String.valueOf(committed) : namespace,
                            key -> new ArrayList<>())
                    .add(target);
            if (target.takesNamespace()) {
                leaving.add(namespace);
            }
        }
        return new RemovalPlan(
                groups.values().stream()
                        .map(targets -> new Removal(
                                targets,
                                Removal.waivedOn(tenant),
                                leaving,
                                isCommitted(tenant, targets.get(0).site().namespace())))
                        .toList(),
                retained);
    }

    public static boolean isCommitted(Tenant tenant, String namespace) {
        return progress(tenant, namespace)
                .filter(progress -> progress.committedAt() != null)
                .isPresent();
    }

    public static Optional<TenantStatus.Progress> progress(Tenant tenant, String namespace) {
        return Optionals.orEmpty(TenantStatus.of(tenant).removals()).stream()
                .filter(progress -> progress.namespace().equals(namespace))
                .findFirst();
    }

    public boolean takes(String namespace) {
        return removals.stream()
                .flatMap(removal -> removal.targets().stream())
                .anyMatch(target -> target.site().namespace().equals(namespace));
    }

    private static Removal.@Nullable Target target(Tenant tenant, Owned owned, Instant now) {
        Namespace namespace = owned.namespace();
        String name = namespace.getMetadata().getName();
        TenantStatus.Extent extent =
                isCommitted(tenant, name) ? progress(tenant, name).orElseThrow().extent() : wanted(tenant, owned);
        if (extent == null) {
            return null;
        }
        EnvironmentSettings environment = owned.environment();
        DeletionRules.Remembered remembered = DeletionRules.Remembered.on(namespace);
        DeletionRules rules = DeletionRules.resolve(
                tenant.getSpec(),
                environment == null ? remembered : remembered.updated(environment, owned.postgresClass()));
        boolean ephemeral = "true".equals(Marks.label(namespace, Marks.EPHEMERAL));
        boolean rewound = extent == TenantStatus.Extent.DATABASE && owned.replacement() == Replacement.REWIND;
        Instant requestedAt = progress(tenant, name)
                .filter(progress -> progress.extent() == extent)
                .map(progress -> Times.instant(progress.requestedAt()))
                .orElse(now.truncatedTo(ChronoUnit.MILLIS));
        var site = new Site(
                tenant.getMetadata().getName(),
                requireNonNullElse(Marks.label(namespace, Marks.ENVIRONMENT), name),
                name);
        return new Removal.Target(
                site,
                extent,
                requireNonNullElse(Marks.annotation(namespace, Marks.CLUSTER), "db"),
                ephemeral,
                extent == TenantStatus.Extent.DATABASE && environment != null && environment.hasDatabase(),
                ephemeral || rewound ? rules.atOnce() : rules,
                requestedAt);
    }

    /** What was once let go of stays so, whatever the policy becomes, until the spec asks for it again. */
    private static TenantStatus.@Nullable Extent wanted(Tenant tenant, Owned owned) {
        String retained = Marks.annotation(owned.namespace(), Marks.RETAINED);
        if (owned.environment() == null) {
            return TenantStatus.Extent.ENVIRONMENT.name().equals(retained) ? null : TenantStatus.Extent.ENVIRONMENT;
        }
        if (tenant.isMarkedForDeletion()) {
            return TenantStatus.Extent.ENVIRONMENT;
        }
        return owned.replacement() != Replacement.NONE || (owned.databaseLeaves() && retained == null)
                ? TenantStatus.Extent.DATABASE
                : null;
    }
}
