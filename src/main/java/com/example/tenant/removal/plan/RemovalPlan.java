package com.example.tenant.removal.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.DeletionSpecBuilder;
import com.example.tenant.api.Operation;
import com.example.tenant.api.PostgresClass;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantStatus;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.naming.MetadataKeys;
import com.example.tenant.naming.RetainedAnnotation;
import com.example.tenant.removal.gate.Removal;
import com.example.tenant.settings.DeletionRules;
import com.example.tenant.settings.EnvironmentSettings;
import com.example.tenant.util.Optionals;
import com.example.tenant.util.Times;
import io.fabric8.kubernetes.api.model.Namespace;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Tenant's spec and state ask to have removed.
 *
 * @param retained what the operator stops managing instead, under {@code policy: Retain}
 * @param records the operation of each namespace in the removals
 */
public record RemovalPlan(List<Removal> removals, List<Removal.Target> retained, Map<String, Operation> records) {

    /**
     * One of the tenant's namespaces.
     *
     * @param environment null once it has left the spec
     * @param hasDisabledDatabase whether it contains a database that was disabled
     * @param hasFailedRestore whether its Cluster never started, and makes way for another try
     */
    public record OwnedNamespace(
            Namespace namespace,
            @Nullable EnvironmentSettings environment,
            @Nullable PostgresClass postgresClass,
            boolean hasDisabledDatabase,
            boolean hasFailedRestore) {}

    /** A terminating Tenant's namespaces are removed together. Other removals are independent of each other. */
    public static RemovalPlan of(Tenant tenant, List<OwnedNamespace> namespaces, Instant now) {
        Map<String, List<Removal.Target>> groups = new LinkedHashMap<>();
        List<Removal.Target> retained = new ArrayList<>();
        Set<String> leaving = new TreeSet<>();
        Map<String, Operation> records = new HashMap<>();
        for (OwnedNamespace owned : namespaces) {
            String namespace = owned.namespace().getMetadata().getName();
            // A record of an earlier namespace of this name says nothing about this one.
            Optional<Operation> stored = Operations.removing(tenant, namespace)
                    .filter(record -> Operations.isAbout(record, owned.namespace()));
            Optional<Operation> frozen = stored.filter(record -> record.committedAt() != null);
            boolean committed = frozen.isPresent();
            Removal.Target target = frozen.map(record -> Operations.target(tenant.name(), record))
                    .or(() -> Optional.ofNullable(wanted(tenant, owned))
                            .map(extent -> target(tenant, owned, extent, requestedAt(stored, extent, now))))
                    .orElse(null);
            if (target == null) {
                continue;
            }
            if (target.rules().retain() && !committed) {
                retained.add(target);
                continue;
            }
            records.put(namespace, frozen.orElseGet(() -> Operations.of(target, owned.namespace())));
            groups.computeIfAbsent(
                            tenant.isMarkedForDeletion() ? String.valueOf(committed) : namespace,
                            key -> new ArrayList<>())
                    .add(target);
            if (target.removesNamespace()) {
                leaving.add(namespace);
            }
        }
        List<Removal> removals = new ArrayList<>();
        for (List<Removal.Target> targets : groups.values()) {
            Operation first = requireNonNull(records.get(targets.get(0).namespace()));
            removals.add(new Removal(targets, Removal.waivedOn(tenant), leaving, first.committedAt() != null));
        }
        return new RemovalPlan(List.copyOf(removals), retained, records);
    }

    public List<Operation> recordsOf(Removal removal) {
        return removal.targets().stream()
                .map(target -> requireNonNull(records.get(target.namespace())))
                .toList();
    }

    /**
     * For {@code status.deletionRules}: each environment's own rules, kept until its removal has ended. If they are
     * taken out of the spec, an empty entry stays, because the namespace may still record the earlier ones.
     */
    public Map<String, DeletionSpec> rulesToKeep(Tenant tenant, List<EnvironmentSettings> environments) {
        Map<String, DeletionSpec> before =
                Optionals.orEmpty(TenantStatus.of(tenant).deletionRules());
        Map<String, DeletionSpec> kept = new HashMap<>(before);
        kept.keySet()
                .retainAll(Stream.concat(
                                retained.stream(), removals.stream().flatMap(removal -> removal.targets().stream()))
                        .map(target -> target.id().environment())
                        .toList());
        environments.stream()
                .filter(environment -> environment.ownDeletion() != null || before.containsKey(environment.name()))
                .forEach(environment -> kept.put(
                        environment.name(),
                        requireNonNullElse(
                                environment.ownDeletion(),
                                DeletionSpecBuilder.builder().build())));
        return kept;
    }

    public boolean removesFrom(String namespace) {
        return removals.stream()
                .flatMap(removal -> removal.targets().stream())
                .anyMatch(target -> target.namespace().equals(namespace));
    }

    /** Builds the target from the spec, for a removal that has no committed record. */
    public static Removal.Target target(
            Tenant tenant, OwnedNamespace owned, TenantStatus.Extent extent, Instant requestedAt) {
        Namespace namespace = owned.namespace();
        String name = namespace.getMetadata().getName();

        EnvironmentSettings environment = owned.environment();
        var id = new EnvironmentId(
                tenant.name(), requireNonNullElse(MetadataKeys.label(namespace, MetadataKeys.ENVIRONMENT), name), name);
        DeletionRules.SavedDeletionRules remembered = DeletionRules.SavedDeletionRules.on(namespace);
        DeletionRules rules = DeletionRules.resolve(
                tenant.getSpec(),
                environment == null
                        ? remembered.updated(tenant, id.environment())
                        : remembered.updated(environment, owned.postgresClass()));
        boolean ephemeral = "true".equals(MetadataKeys.label(namespace, MetadataKeys.EPHEMERAL));
        boolean neverStarted = extent == TenantStatus.Extent.DATABASE && owned.hasFailedRestore();

        return new Removal.Target(
                id,
                extent,
                requireNonNullElse(MetadataKeys.annotation(namespace, MetadataKeys.CLUSTER), "db"),
                ephemeral,
                extent == TenantStatus.Extent.DATABASE && environment != null && environment.hasDatabase(),
                ephemeral || neverStarted ? rules.withoutProtectionOrGrace() : rules,
                requestedAt,
                null);
    }

    /** A dropped, retained environment is never removed. A retained database is removed only with its environment. */
    private static TenantStatus.@Nullable Extent wanted(Tenant tenant, OwnedNamespace owned) {
        TenantStatus.Extent retained = RetainedAnnotation.extentOf(owned.namespace());
        if (owned.environment() == null) {
            return retained == TenantStatus.Extent.ENVIRONMENT ? null : TenantStatus.Extent.ENVIRONMENT;
        }
        if (tenant.isMarkedForDeletion()) {
            return TenantStatus.Extent.ENVIRONMENT;
        }
        return owned.hasFailedRestore() || (owned.hasDisabledDatabase() && retained == null)
                ? TenantStatus.Extent.DATABASE
                : null;
    }

    /** A removal of another extent starts its grace period anew. */
    private static Instant requestedAt(Optional<Operation> stored, TenantStatus.Extent extent, Instant now) {
        return stored.filter(record -> record.subject().extent() == extent)
                .map(record -> Times.instant(record.requestedAt()))
                .orElse(now.truncatedTo(ChronoUnit.MILLIS));
    }
}
