package com.example.tenant.settings;

import static java.util.Objects.requireNonNullElse;

import com.example.tenant.api.Access;
import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Autoscaler;
import com.example.tenant.api.DeletionSpec;
import com.example.tenant.api.Environment;
import com.example.tenant.api.EnvironmentBuilder;
import com.example.tenant.api.LimitsSpec;
import com.example.tenant.api.NetworkSpec;
import com.example.tenant.api.NetworkSpecBuilder;
import com.example.tenant.api.PostgresSpec;
import com.example.tenant.api.PostgresSpecBuilder;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.naming.EnvironmentId;
import com.example.tenant.util.Json;
import com.example.tenant.util.Optionals;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One environment, merged over its Tenant and the built-in defaults.
 *
 * @param adoptsNamespace whether it uses a namespace that someone else created. Built-in defaults then do not apply
 * @param postgres not yet merged over its class, which may be missing
 * @param ownDeletion the rules set on the environment itself, with nothing inherited
 */
@RecordBuilder
public record EnvironmentSettings(
        EnvironmentId id,
        String displayName,
        boolean ephemeral,
        boolean adoptsNamespace,
        Map<String, String> labels,
        List<Access> access,
        Map<String, Quantity> quota,
        List<LimitsSpec.Limit> limits,
        NetworkSpec network,
        @Nullable String nodePool,
        PostgresSpec postgres,
        List<Autoscaler> autoscaling,
        @Nullable DeletionSpec ownDeletion)
        implements EnvironmentSettingsBuilder.With {

    public static List<EnvironmentSettings> of(Tenant tenant) {
        List<Environment> environments = requireNonNullElse(tenant.getSpec().environments(), List.of(named("default")));
        ObjectNode shared = shared(tenant);
        return environments.stream()
                .map(environment -> {
                    String namespace = requireNonNullElse(
                            environment.namespace(), tenant.getSpec().namespacePrefix() + "-" + environment.name());
                    var id = new EnvironmentId(tenant.name(), environment.name(), namespace);
                    return resolve(tenant, shared, environment, id);
                })
                .toList();
    }

    public static Optional<EnvironmentSettings> byName(Tenant tenant, String name) {
        return of(tenant).stream()
                .filter(environment -> environment.name().equals(name))
                .findFirst();
    }

    /** The archive's environment, as its Tenant had it last. */
    public static Optional<EnvironmentSettings> recordedIn(ArchiveSpec archive) {
        var tenant = new Tenant();
        tenant.getMetadata().setName(archive.tenant());
        tenant.setSpec(Json.as(archive.tenantSpec(), TenantSpec.class));
        return byName(tenant, archive.environment());
    }

    public static Optional<EnvironmentSettings> find(List<EnvironmentSettings> among, String namespace) {
        return among.stream().filter(one -> one.namespace().equals(namespace)).findFirst();
    }

    /** For an environment that was dropped from the spec: only the Tenant-wide settings. */
    public static EnvironmentSettings ofDropped(Tenant tenant, EnvironmentId id) {
        return resolve(tenant, shared(tenant), named(id.environment()), id);
    }

    private static Environment named(String name) {
        return EnvironmentBuilder.builder().name(name).build();
    }

    private static ObjectNode shared(Tenant tenant) {
        return Json.tree(tenant.getSpec()).without("environments");
    }

    private static EnvironmentSettings resolve(Tenant tenant, ObjectNode shared, Environment own, EnvironmentId id) {
        TenantSpec spec = tenant.getSpec();
        ObjectNode tree = Json.merge(shared, own);
        if (own.postgres() != null) {
            keepOneImage(tree.withObjectProperty("postgres"), own.postgres());
        }
        Environment merged = Json.as(tree, Environment.class);

        List<Access> access = new ArrayList<>(Optionals.orEmpty(merged.access()));
        Optionals.orEmpty(spec.adminUsers()).forEach(user -> access.add(new Access("User", user, null, "admin")));
        boolean adopted = own.namespace() != null;
        Map<String, Quantity> quota = new TreeMap<>(adopted ? Map.of() : Defaults.QUOTA);
        if (merged.resourceQuota() != null) {
            quota.putAll(Optionals.orEmpty(merged.resourceQuota().hard()));
        }
        Map<String, LimitsSpec.Limit> limits = new TreeMap<>();
        Stream.of(new LimitsSpec(adopted ? List.of() : Defaults.LIMITS), spec.limitRange(), own.limitRange())
                .filter(Objects::nonNull)
                .flatMap(layer -> Optionals.orEmpty(layer.limits()).stream())
                .forEach(limit -> limits.put(limit.type(), limit));

        return EnvironmentSettingsBuilder.builder()
                .id(id)
                .displayName(spec.displayName())
                .ephemeral(Optionals.isTrue(own.ephemeral()))
                .adoptsNamespace(adopted)
                .labels(Optionals.orEmpty(merged.labels()))
                .access(access)
                .quota(quota)
                .limits(List.copyOf(limits.values()))
                .network(requireNonNullElse(
                        merged.networkPolicy(), NetworkSpecBuilder.builder().build()))
                .nodePool(merged.nodePool())
                .postgres(requireNonNullElse(
                        merged.postgres(), PostgresSpecBuilder.builder().build()))
                .autoscaling(Optionals.orEmpty(merged.autoscaling()))
                .ownDeletion(own.deletion())
                .build();
    }

    /** An imageName overrides an inherited imageCatalogRef, and the reverse. */
    static void keepOneImage(ObjectNode merged, PostgresSpec top) {
        if (top.imageName() != null) {
            merged.remove("imageCatalogRef");
        } else if (top.imageCatalogRef() != null) {
            merged.remove("imageName");
        }
    }

    public EnvironmentSettings withClusterName(String name) {
        return withPostgres(postgres.withClusterName(name).withAdopt(null));
    }

    public boolean hasDatabase() {
        return requireNonNullElse(postgres.enabled(), true);
    }

    public String className() {
        return requireNonNullElse(postgres.className(), "default");
    }

    public String clusterName() {
        return postgres.adopt() != null ? postgres.adopt().name() : requireNonNullElse(postgres.clusterName(), "db");
    }

    /** NetworkPolicies are additive: in an adopted namespace, even an allow-all would override the existing ones. */
    public boolean hasNetworkPolicies() {
        return !adoptsNamespace || !Json.tree(network).isEmpty();
    }

    public String namespace() {
        return id.namespace();
    }

    public String name() {
        return id.environment();
    }
}
