package com.example.tenant.cli.common;

import com.example.tenant.api.ArchiveSpec;
import com.example.tenant.api.Tenant;
import com.example.tenant.api.TenantSpec;
import com.example.tenant.k8s.LiveView;
import com.example.tenant.k8s.Unreadable;
import com.example.tenant.util.Json;
import com.example.tenant.util.Problem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Edits a Tenant's spec as a JSON tree, and retries on a conflict with the operator's status writes. */
public final class TenantEdits {

    private TenantEdits() {}

    public static Tenant edit(LiveView cluster, String name, BiConsumer<Tenant, ObjectNode> change) {
        return ClusterCommand.retryOnConflict(() -> {
            Tenant tenant = TenantLookup.tenant(cluster, name);
            Unreadable.problem(tenant).ifPresent(problem -> {
                throw problem;
            });
            ObjectNode spec = Json.tree(tenant.getSpec());
            change.accept(tenant, spec);
            tenant.setSpec(Json.as(spec, TenantSpec.class));
            return cluster.client().resource(tenant).update();
        });
    }

    public static Optional<ObjectNode> environment(JsonNode spec, String name) {
        return spec.path("environments")
                .valueStream()
                .filter(environment -> environment.path("name").asText().equals(name))
                .map(ObjectNode.class::cast)
                .findFirst();
    }

    /** Adds the archive's environment with its last recorded settings, if it is missing, and enables its database. */
    public static void ensureEnvironmentWithDatabase(ObjectNode spec, ArchiveSpec archive) {
        ObjectNode environment = withEnvironment(spec, archive);
        if (!hasDatabase(spec, environment)) {
            environment.withObjectProperty("postgres").put("enabled", true);
        }
    }

    public static void ensureEnvironmentWithoutDatabase(ObjectNode spec, ArchiveSpec archive) {
        if (environment(spec, archive.environment()).isEmpty()) {
            withEnvironment(spec, archive).withObjectProperty("postgres").put("enabled", false);
        }
    }

    private static ObjectNode withEnvironment(ObjectNode spec, ArchiveSpec archive) {
        return environment(spec, archive.environment()).orElseGet(() -> {
            ObjectNode earlier = environment(archive.tenantSpec(), archive.environment())
                    .map(ObjectNode::deepCopy)
                    .orElseGet(() -> Json.object().put("name", archive.environment()));
            spec.withArrayProperty("environments").add(earlier);
            return earlier;
        });
    }

    public static boolean hasDatabase(JsonNode spec, JsonNode environment) {
        return environment
                .at("/postgres/enabled")
                .asBoolean(spec.at("/postgres/enabled").asBoolean(true));
    }

    /** The environment's own postgres settings, to edit. */
    public static ObjectNode postgresOf(JsonNode spec, String environment) {
        return environment(spec, environment)
                .orElseThrow(() -> new Problem("the environment " + environment + " is being removed"))
                .withObjectProperty("postgres");
    }
}
