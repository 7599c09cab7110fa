package com.example.tenant.database;

import com.example.tenant.cnpg.Cnpg;
import com.example.tenant.settings.ClusterOverlay;
import com.example.tenant.settings.Component;
import com.example.tenant.settings.DatabaseSettings;
import com.example.tenant.util.Json;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cnpg.postgresql.v1.ClusterSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** The queries through which CloudNativePG's metrics show what none of its statuses does. */
final class HealthQueries {
    private static final String KEY = "queries";

    /** Each runs in the database postgres, since any other may have been dropped. */
    private static final String QUERIES = """
            tenant_database:
              target_databases: [postgres]
              query: select datname as name, (datallowconn and datconnlimit <> -2)::int as open from pg_catalog.pg_database
              metrics: [{name: {usage: LABEL, description: The database}}, {open: {usage: GAUGE, description: 1 if it takes connections}}]
            tenant_role:
              target_databases: [postgres]
              query: >-
                select rolname as name, (rolconnlimit <> 0 and coalesce(rolvaliduntil > now(), true))::int as login
                from pg_catalog.pg_roles where rolcanlogin
              metrics: [{name: {usage: LABEL, description: The role}}, {login: {usage: GAUGE, description: 1 if it can log in}}]
            tenant_subscription:
              target_databases: [postgres]
              query: >-
                select subname as name, max((pid is not null and relid is null)::int) as running
                from pg_catalog.pg_stat_subscription group by subname
              metrics: [{name: {usage: LABEL, description: The subscription}}, {running: {usage: GAUGE, description: 1 while its worker runs}}]
            tenant_subscription_stats:
              target_databases: [postgres]
              runonserver: ">=15.0.0"
              query: >-
                select subname as name, sum(apply_error_count + sync_error_count)::bigint as errors
                from pg_catalog.pg_stat_subscription_stats group by subname
              metrics: [{name: {usage: LABEL, description: The subscription}}, {errors: {usage: COUNTER, description: Errors of its workers}}]
            """;

    private HealthQueries() {}

    private static String name(String cluster) {
        return cluster + "-health.queries";
    }

    static Secret secret(DatabaseSettings settings) {
        ObjectMeta metadata = settings.id().metadata(name(settings.clusterName()), Component.DATABASE);
        metadata.getLabels().put(Cnpg.RELOAD, "true");
        return new SecretBuilder()
                .withMetadata(metadata)
                .withType("Opaque")
                .addToData(KEY, Base64.getEncoder().encodeToString(QUERIES.getBytes(StandardCharsets.UTF_8)))
                .build();
    }

    /** After the overlay's own. */
    static void addTo(ClusterSpec spec, String cluster, ClusterOverlay overlay) {
        ObjectNode monitoring = Json.object();
        ArrayNode secrets = monitoring.putArray("customQueriesSecret");
        overlay.tree()
                .at("/monitoring/customQueriesSecret")
                .valueStream()
                .filter(entry -> !entry.path("name").asText().equals(name(cluster)))
                .forEach(secrets::add);
        secrets.addObject().put("name", name(cluster)).put("key", KEY);
        spec.setAdditionalProperty("monitoring", Json.as(monitoring, Object.class));
    }
}
